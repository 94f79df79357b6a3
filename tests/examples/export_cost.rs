//! Opens a project and exports it, for the benchmarks: `export_cost FILE FOLDER TARGET...`.
//!
//! It prints the seconds that the export took, and the most memory that the process ever held where the system says.

use std::error::Error;
use std::time::Instant;

use moorea_engine::Project;
use moorea_exporters::{ExportOptions, export};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, folder, targets @ ..] = &arguments[..] else {
        return Err("usage: export_cost FILE FOLDER TARGET...".into());
    };
    let (project, mut options) = (Project::open(file)?, ExportOptions::default());
    options.targets = targets.iter().map(|target| target.parse()).collect::<Result<_, _>>()?;

    let start = Instant::now();
    let report = export(&project, &options, folder)?;
    let seconds = start.elapsed().as_secs_f64();
    let notes: Vec<String> = report.notes.iter().map(ToString::to_string).collect();
    println!("{}", serde_json::json!({ "seconds": seconds, "peakBytes": peak_resident_bytes(), "notes": notes }));
    Ok(())
}

fn peak_resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    kibibytes.parse::<u64>().ok().map(|kibibytes| kibibytes * 1024)
}
