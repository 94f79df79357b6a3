//! Runs the DragonBones runtime, and holds a project to the poses that it draws.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use moorea_engine::unstable::pose_report;
use moorea_engine::{OpenOptions, Project};
use serde_json::Value;

const POINT_TOLERANCE_PX: f64 = 0.25;
const COLOUR_TOLERANCE: f64 = 0.01;

/// Runs a script of `oracle/` and returns what it prints.
pub fn run(script: &str, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<u8> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/dragonbones/oracle").join(script);
    let output = Command::new("node").arg(script).args(arguments).output().expect("Node is needed; see tests/run");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

pub fn open(path: &Path, armature: &str) -> Project {
    let mut options = OpenOptions::default();
    options.armature = Some(armature.to_owned());
    Project::open_with(path, &options).unwrap_or_else(|error| panic!("{error}"))
}

/// Every whole frame of every action.
pub fn poses(project: &Project, skin: &str) -> Value {
    let document = project.document();
    pose_report(project.rig(), &document.skins_named(&[skin]).unwrap(), &document.root().actions, None)
}

pub fn saved_and_reopened(project: &Project) -> Project {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.json");
    project.save(&path).unwrap();
    Project::open(&path).unwrap_or_else(|error| panic!("{error}"))
}

/// The largest distance from `expected`, directly and after saving, or the first difference that is too large.
pub fn check(project: &Project, skin: &str, expected: &Value) -> Result<f64, String> {
    let direct = compare(&poses(project, skin), expected)?;
    let reopened = compare(&poses(&saved_and_reopened(project), skin), expected);
    Ok(direct.max(reopened.map_err(|difference| format!("after saving: {difference}"))?))
}

fn compare(found: &Value, expected: &Value) -> Result<f64, String> {
    let names = |report: &Value| {
        let mut names: Vec<String> = report["actions"].as_object().unwrap().keys().cloned().collect();
        names.sort();
        names
    };
    same("fps", found["fps"].as_f64(), expected["fps"].as_f64())?;
    same("actions", names(found), names(expected))?;
    let mut worst = 0.0_f64;
    for (name, action) in expected["actions"].as_object().unwrap() {
        same(&format!("length of {name}"), &found["actions"][name]["frames"], &action["frames"])?;
        for (frame, items) in action["samples"].as_object().unwrap() {
            let distance = compare_frame(&found["actions"][name]["samples"][frame], items);
            worst = worst.max(distance.map_err(|difference| format!("{name} at {frame}: {difference}"))?);
        }
    }
    Ok(worst)
}

fn compare_frame(found: &Value, expected: &Value) -> Result<f64, String> {
    let (found, expected) = (found.as_array().unwrap(), expected.as_array().unwrap());
    // A part within the tolerance of nothing may be in one list alone.
    let counts = |item: &Value, other: &[Value]| {
        item["alpha"].as_f64().unwrap() > COLOUR_TOLERANCE || other.iter().any(|it| it["layer"] == item["layer"])
    };
    let ours: Vec<&Value> = found.iter().filter(|item| counts(item, expected)).collect();
    let theirs: Vec<&Value> = expected.iter().filter(|item| counts(item, found)).collect();
    let layers =
        |items: &[&Value]| items.iter().map(|item| item["layer"].as_str().unwrap().to_owned()).collect::<Vec<_>>();
    same("layers", layers(&ours), layers(&theirs))?;
    ours.iter().zip(theirs).try_fold(0.0_f64, |worst, (ours, theirs)| {
        Ok(worst.max(compare_item(ours, theirs).map_err(|difference| format!("{}: {difference}", ours["layer"]))?))
    })
}

fn compare_item(found: &Value, expected: &Value) -> Result<f64, String> {
    same("image", &found["image"], &expected["image"])?;
    same("blend", &found["blend"], &expected["blend"])?;
    let numbers =
        |list: &Value| list.as_array().map(|list| list.iter().map(|it| it.as_f64().unwrap()).collect::<Vec<_>>());
    let colour =
        |item: &Value| [numbers(&item["tint"]).unwrap_or(vec![1.0; 3]), vec![item["alpha"].as_f64().unwrap()]].concat();
    if colour(found).iter().zip(colour(expected)).any(|(a, b)| (a - b).abs() > COLOUR_TOLERANCE) {
        return Err(format!("tint and alpha are {:?}, not {:?}", colour(found), colour(expected)));
    }
    let (found, expected) = (numbers(&found["points"]).unwrap(), numbers(&expected["points"]).unwrap());
    same("count of points", found.len(), expected.len())?;
    let distances = found.chunks(2).zip(expected.chunks(2)).map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]));
    let worst = distances.fold(0.0, f64::max);
    if worst > POINT_TOLERANCE_PX { Err(format!("a point is off by {worst:.2} px")) } else { Ok(worst) }
}

fn same<T: PartialEq + std::fmt::Debug>(what: &str, found: T, expected: T) -> Result<(), String> {
    if found == expected { Ok(()) } else { Err(format!("{what}: {found:?}, not {expected:?}")) }
}
