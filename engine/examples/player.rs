//! Plays a project as a game would, printing its events, and draws the last frame.
//!
//! `cargo run -p moorea-engine --example player -- samples/gecko/gecko.json walk jump`

use moorea_engine::{CpuRenderer, Event, Play, Player, Project, Renderer};

fn main() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let mut arguments = std::env::args().skip(1);
    let project = Project::open(arguments.next().ok_or("usage: player FILE ACTION...")?)?;
    let mut player = Player::new(&project);
    for action in arguments {
        player.queue(&action, Play::once().fade(0.2))?;
    }

    let mut tick = 0;
    while player.action().is_some() && !player.is_finished() {
        tick += 1;
        for event in player.advance(1.0 / 60.0) {
            match event {
                Event::Keyed { name, data, .. } => println!("tick {tick}: {name} {data}"),
                Event::Finished(action) => println!("tick {tick}: {action} is over"),
                _ => {}
            }
        }
    }

    let triangles: usize = player.draw_list().parts().map(|part| part.triangles().len()).sum();
    let image = CpuRenderer::default().render(player.draw_list(), &project.view())?;
    println!("{triangles} triangles on {} × {} pixels", image.width(), image.height());
    Ok(())
}
