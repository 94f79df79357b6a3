//! Finding a rig's files, however they are laid out and spelled.

use std::io::Write;

use serde_json::json;

use crate::oracle;
use crate::rigs::{Export, assert_is_the_plain_rig, assert_warns, atlas, drawn, png, skeleton, skeleton_with};

#[test]
fn the_skeleton_the_atlas_the_folder_and_a_zip_all_open() {
    let export = Export::of(&skeleton()).json("game.json", &json!({ "armature": "hero" }));
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in ["hero_ske.json", "hero_tex.json", "hero_tex.png"] {
        zip.start_file(format!("我的 export/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&std::fs::read(export.path(name)).unwrap()).unwrap();
    }
    let zipped = Export::empty().file("hero.zip", zip.finish().unwrap().into_inner());
    for project in
        [export.open("hero_ske.json"), export.open("hero_tex.json"), export.open(""), zipped.open("hero.zip")]
    {
        let project = project.unwrap();
        assert_is_the_plain_rig(&project);
        assert_eq!((project.name(), &project.details().save_path), ("hero", &None));
    }
}

#[test]
fn each_rig_in_a_folder_gets_its_own_atlas() {
    let mut other = skeleton();
    other["name"] = json!("Foe");
    let export = Export::of(&skeleton())
        .json("foe_ske.json", &other)
        .json("foe_tex.json", &atlas("Foe", 8))
        .file("foe_tex.png", png(8, 10));
    let width = |file| export.open(file).unwrap().document().textures.values().next().unwrap().size().x;
    assert_eq!(["hero_ske.json", "hero_tex.json", "foe_ske.json", "foe_tex.json"].map(width), [20.0, 20.0, 8.0, 8.0]);
    assert_warns(&export.open("").unwrap(), &["several skeletons", "hero_ske.json"]);

    std::fs::remove_file(export.path("hero_tex.json")).unwrap();
    assert_warns(&export.open("hero_ske.json").unwrap(), &["placeholders", "parts/hand"]);
}

#[test]
fn renamed_files_are_paired_by_the_name_inside() {
    let export = Export::empty()
        .json("rig.json", &skeleton())
        .json("a.json", &atlas("Foe", 8))
        .json("art/b.json", &atlas("Hero", 20))
        .file("art/TEXTURE.PNG", png(32, 16));
    assert_is_the_plain_rig(&export.open("rig.json").unwrap());
}

#[test]
fn loose_images_and_an_atlas_inside_the_skeleton_serve_too() {
    let loose = Export::empty()
        .json("hero_ske.json", &skeleton())
        .file("foe_texture/parts/hand.png", png(8, 8))
        .file("hero_texture/hand.png", png(9, 9))
        .file("hero_texture/Parts/Hand.png", png(20, 10));
    assert_is_the_plain_rig(&loose.open("hero_ske.json").unwrap());

    let mut merged = skeleton();
    merged["textureAtlas"] = json!([atlas("Hero", 20)]);
    assert_is_the_plain_rig(
        &Export::empty().json("hero.json", &merged).file("texture.png", png(32, 16)).open("").unwrap(),
    );
}

#[test]
fn a_missing_page_gives_placeholders_and_a_missing_region_nothing() {
    let foot = skeleton_with("/skin/0/slot/0/display", json!([{ "name": "foot" }, { "name": "parts/hand" }]));
    let whole = Export::of(&foot).open("hero_ske.json").unwrap();
    assert_warns(&whole, &["lacks", "foot"]);
    assert!(drawn(&whole, 0).is_empty());

    let torn = Export::of(&foot).file("hero_tex_1.png", png(4, 4)).open("hero_ske.json").unwrap();
    assert_warns(&torn, &["hero_tex_1.png", "placeholders", "foot"]);
    assert_eq!(drawn(&oracle::saved_and_reopened(&torn), 0)[0]["image"], "foot");
}

#[test]
fn ordinary_spellings_open_like_clean_files() {
    let plain = serde_json::to_string_pretty(&skeleton()).unwrap();
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let (before, after) = plain.split_once('手').unwrap();
    let gbk = [before.as_bytes(), &[0xca, 0xd6], after.replacen('手', "\\u624b", 1).as_bytes()].concat();
    let loose = plain.replace(": 10,", ": \"10\",").replace(": 24", ": 24.0").replace("\"5.5\"", "5.5");
    let nulls =
        plain.replace("\"name\": \"root\"", "\"name\": \"root\", \"parent\": null, \"transform\": null, // none\n");
    let spellings = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into_bytes(),
        format!("var skeletonData = {plain};").into_bytes(),
        format!("module.exports = {loose}").into_bytes(),
        format!("export default {nulls}").into_bytes(),
        utf16(&plain),
        gbk,
    ];
    for bytes in spellings {
        let export = Export::of(&json!({}))
            .file("hero_ske.json", bytes)
            .file("hero_tex.json", utf16(&atlas("Hero", 20).to_string()));
        assert_is_the_plain_rig(&export.open("").unwrap());
    }
}

#[test]
fn the_default_armature_is_the_first_that_no_other_nests() {
    let mut file = skeleton();
    let rider = json!({ "name": "rider", "bone": [{ "name": "b" }], "slot": [{ "name": "seat", "parent": "b" }],
        "skin": [{ "slot": [{ "name": "seat", "display": [{ "type": "armature", "name": "hero" }] }] }] });
    file["armature"].as_array_mut().unwrap().push(rider);
    let export = Export::of(&file);
    let project = export.open("hero_ske.json").unwrap();
    assert_eq!(project.document().root().layers[0].name, "seat");
    assert_eq!(project.details().armatures, ["hero", "rider"]);
    assert_is_the_plain_rig(&oracle::open(&export.path("hero_ske.json"), "hero"));
}

#[test]
fn fade_times_and_other_armatures_outlast_a_save_and_reach_the_export() {
    use moorea_exporters::unstable::{Progress, export_document};

    let mut file = skeleton_with("/animation/0/fadeInTime", json!(0.3));
    file["armature"].as_array_mut().unwrap().push(json!({ "name": "foe", "bone": [{ "name": "b" }] }));
    let project = oracle::saved_and_reopened(&crate::rigs::open(&file));
    assert_eq!(project.document().extra["dragonbones"]["leftOut"], json!(["foe"]));

    let mut options = moorea_exporters::ExportOptions::default();
    options.targets = [moorea_exporters::Target::DragonBones].into();
    let out = Export::empty();
    let report = export_document(project.document(), "my-英雄", &options, &out.path(""), &Progress::default()).unwrap();
    let notes = Vec::from_iter(report.packages[0].notes.iter().map(ToString::to_string));
    assert_eq!(notes, ["other armatures of the imported rig are left out (open one with --armature): \"foe\""]);
    let read = |name: &str| std::fs::read_to_string(out.path("dragonbones").join(name)).unwrap();
    let written: serde_json::Value = serde_json::from_str(&read("my-英雄_ske.json")).unwrap();
    assert_eq!(written["armature"][0]["animation"][0]["fadeInTime"], 0.3);
    assert!(read("README.md").contains("Assets.load(\"my-英雄_ske.json\")"));
}
