//! Moorea's side of the `pose` benchmark: a game's `Player`, a sixtieth of a second at a time.
//!
//! `pose_speed points FILE TICKS` prints what each action draws at each tick.
//! `pose_speed time FILE TICKS` prints the microseconds that a tick takes, in the mean over the actions. Each counts
//! with the fastest of several passes, which is the one that the rest of the machine disturbed least.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use moorea_engine::{Play, Player, Project};
use serde_json::{Map, Value, json};

const TICK_SECS: f64 = 1.0 / 60.0;
const PASSES: usize = 60;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [mode, file, ticks] = &arguments[..] else { return Err("usage: pose_speed points|time FILE TICKS".into()) };
    let (project, ticks) = (Project::open(file)?, ticks.parse()?);
    let mut player = Player::new(&project);
    let report: Value = match mode.as_str() {
        "points" => points(&project, &mut player, ticks)?.into(),
        "time" => tick_micros(&project, &mut player, ticks)?.into(),
        _ => return Err(format!("no mode is called \"{mode}\"").into()),
    };
    println!("{report}");
    Ok(())
}

fn tick_micros(project: &Project, player: &mut Player, ticks: usize) -> Result<f64, Box<dyn Error>> {
    let mut fastest_secs = vec![f64::INFINITY; project.actions().count()];
    for _ in 0..PASSES {
        for (action, fastest) in project.actions().zip(&mut fastest_secs) {
            player.play(action, Play::looping())?;
            let start = Instant::now();
            for _ in 0..ticks {
                black_box(player.advance(TICK_SECS).count());
                black_box(player.draw_list());
            }
            *fastest = start.elapsed().as_secs_f64().min(*fastest);
        }
    }
    Ok(fastest_secs.iter().sum::<f64>() * 1e6 / (ticks * fastest_secs.len()) as f64)
}

fn points(project: &Project, player: &mut Player, ticks: usize) -> Result<Map<String, Value>, Box<dyn Error>> {
    let mut actions = Map::new();
    for action in project.actions() {
        player.play(action, Play::looping())?;
        let tick = |_| {
            player.advance(TICK_SECS).for_each(drop);
            let parts = player.draw_list().parts().map(|part| {
                let points: Vec<f64> = part.points().flat_map(|point| point.to_array()).collect();
                json!({"image": part.draw().texture.name, "alpha": part.draw().alpha, "points": points})
            });
            parts.collect::<Value>()
        };
        actions.insert(action.to_owned(), (0..ticks).map(tick).collect());
    }
    Ok(actions)
}
