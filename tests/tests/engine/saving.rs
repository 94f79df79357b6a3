use std::fs;
use std::path::Path;

use moorea_engine::Project;
use serde_json::{Value, json};

use crate::support::*;

fn saved(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn pictures_from_outside_are_copied_in_and_missing_ones_keep_their_names() {
    let root = tempfile::tempdir().unwrap();
    let path = root.path().join("project/p.json");
    fs::create_dir(root.path().join("project")).unwrap();
    fs::write(root.path().join("art.png"), ramp()).unwrap();
    let texture = json!({"a": {"file": "..\\ART.png"}, "b": {"file": "gone/b.png", "w": 5, "h": 5}});
    fs::write(&path, version2(json!({"texture": texture, "layers": []})).to_string()).unwrap();

    let project = Project::open(&path).unwrap();
    assert_eq!(project.warnings(), ["picture \"gone/b.png\" shows as placeholders: it is missing"]);
    project.save(&path).unwrap();
    let texture = &saved(&path)["texture"];
    assert_eq!([&texture["a"]["file"], &texture["b"]["file"]], ["images/art.png", "gone/b.png"]);
    assert_eq!(fs::read(root.path().join("project/images/art.png")).unwrap(), ramp());
}

#[test]
fn a_different_picture_of_the_same_name_is_never_overwritten() {
    let classic =
        json!({"layers": [], "texture": {"a": {"w": 4, "h": 4}}, "stage": {"width": 9, "height": 9, "fps": 9}});
    for file in [version2(json!({"layers": []})), classic] {
        let folder = tempfile::tempdir().unwrap();
        let (path, other) = (folder.path().join("test.json"), png(|_, _| [1, 2, 3, 4]));
        fs::write(folder.path().join("test.png"), &other).unwrap();
        let project = try_open(&file).unwrap();
        project.save(&path).unwrap();
        project.save(&path).unwrap();

        assert_eq!(fs::read(folder.path().join("test.png")).unwrap(), other);
        let reopened = Project::open(&path).unwrap();
        assert_eq!(reopened.document().textures.values().next().unwrap().picture().bytes().unwrap(), ramp());
        assert_eq!((folder.path().read_dir().unwrap().count(), saved(&path).get("version")), (3, file.get("version")));
    }
}

#[test]
fn a_picture_that_cannot_be_written_leaves_the_old_project() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gecko.json");
    fs::write(&path, "the old project").unwrap();
    fs::write(folder.path().join("images"), "a file where the folder should be").unwrap();
    let gecko = Project::from_files(moorea_samples::GECKO.file, moorea_samples::GECKO.files).unwrap();
    let error = gecko.save(&path).unwrap_err().to_string();
    assert!(error.contains("head.svg: cannot be written"), "{error}");
    assert_eq!(fs::read_to_string(&path).unwrap(), "the old project");
}

#[test]
fn rigs_and_pictures_are_never_saved_over() {
    let folder = tempfile::tempdir().unwrap();
    let project = open(json!({"layers": []}));
    let sources: [&[u8]; 4] = [b"var rig = {armature: []};", br#"{"SubTexture": []}"#, b"DBDT....", &ramp()];
    for source in sources {
        let path = folder.path().join("source.json");
        fs::write(&path, source).unwrap();
        assert!(project.save(&path).unwrap_err().to_string().contains("never overwrites"));
        assert_eq!((fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (source.to_vec(), 1));
    }
}

#[test]
fn a_size_left_to_the_picture_stays_so_even_while_the_picture_is_missing() {
    let texture = json!({"here": {"file": "test.png"}, "away": {"file": "away.png"}});
    let (_, file) = round_trip(&open(json!({"texture": texture, "layers": []})));
    assert_eq!(file["texture"], json!({"here": {"file": "images/test.png"}, "away": {"file": "away.png"}}));
}

#[test]
fn a_classic_file_that_names_its_picture_goes_on_naming_it() {
    let file = json!({"layers": [], "texture": {"a": {"w": 4, "h": 4}}, "picture": "art/away.png"});
    let (_, saved) = round_trip(&try_open(&file).unwrap());
    assert_eq!((&saved["picture"], saved.get("version")), (&file["picture"], None));
}

#[test]
fn a_project_too_large_to_open_again_leaves_the_saved_one() {
    let folder = tempfile::tempdir().unwrap();
    let (path, small) = (folder.path().join("test.json"), try_open(&version2(json!({"layers": []}))).unwrap());
    small.save(&path).unwrap();
    let before = fs::read(&path).unwrap();
    let deep = (0..100).fold(json!(0), |inner, _| json!([inner]));
    for (notes, cause) in [(deep, "nested deeper"), (json!("a".repeat(64 << 20)), "64 MiB")] {
        let mut document = small.document().clone();
        std::sync::Arc::make_mut(&mut document.extra).insert("notes".to_owned(), notes);
        let error = Project::from_document("test", &document).unwrap().save(&path).unwrap_err().to_string();
        assert!(error.contains("would not open again") && error.contains(cause), "{error}");
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

#[test]
fn new_pictures_get_names_that_windows_accepts() {
    let names = [
        ("art/fine é.png", "art/fine é.png"),
        ("art/what?.png", "images/what_.png"),
        ("a<b>|\"c\"*.png", "images/a_b___c__.png"),
        ("art/Aux.old.png", "images/_Aux.old.png"),
        ("com1/a.png", "images/a.png"),
        ("art./com10.png", "images/com10.png"),
    ];
    for (written, expected) in names {
        let file = version2(json!({"texture": {"a": {"file": written}}, "layers": []})).to_string();
        let project = Project::from_files("p.json", &[("p.json", file.as_bytes()), (written, &ramp())]).unwrap();
        let folder = tempfile::tempdir().unwrap();
        project.save(folder.path().join("p.json")).unwrap();
        assert_eq!(saved(&folder.path().join("p.json"))["texture"]["a"]["file"], expected);
        assert_eq!(fs::read(folder.path().join(expected)).unwrap(), ramp());
    }
}
