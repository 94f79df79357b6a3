//! Writes the big project that the benchmarks use: `big_project FILE.json [KEYS] [FRAMES]`.
//!
//! It has 500 layers and one action, of 100,000 keys in 600 frames unless the arguments say otherwise.

mod crowd;

use std::error::Error;

use moorea_engine::Project;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next().ok_or("usage: big_project FILE.json [KEYS] [FRAMES]")?;
    let keys = arguments.next().map_or(Ok(100_000), |keys| keys.parse())?;
    let frames = arguments.next().map_or(Ok(600), |frames| frames.parse())?;
    let document = crowd::document(keys, frames)?;
    Project::from_document("crowd", &document)?.save(&file)?;

    let tracks = || document.root().actions.iter().flat_map(|action| action.all_tracks());
    let keys: usize = tracks().map(|(_, _, track)| track.keys().len()).sum();
    let layers = document.root().layers.len();
    println!("{}", serde_json::json!({ "layers": layers, "tracks": tracks().count(), "keys": keys, "frames": frames }));
    Ok(())
}
