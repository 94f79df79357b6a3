//! What the tests of the css, flash and tahiti targets share.

use std::sync::Arc;

use image::RgbaImage;
use moorea_engine::Project;
use moorea_engine::unstable::{Action, Channel, Document, Ease, Event, Key, Subject, Value};
use moorea_exporters::unstable::{Browser, Difference};
use moorea_exporters::{ExportOptions, Note, Target};
use serde_json::json;

use crate::fixture::showcase;
use crate::harness::*;
use crate::rigs::{RealRig, rigs};

pub const HOSTILE_NAMES: [&str; 9] = [
    "</script></style><img src=x onerror=alert(1)>",
    "a\"b'c\\`${x}\\\"",
    "../x",
    "x",
    "走路 &amp;\u{2028}",
    "1 up",
    "__proto__",
    "{{scripts}}",
    "a\0b\u{1}",
];

/// A project with the frames of it to compare.
pub struct Case {
    pub name: String,
    pub document: Document,
    pub skins: Vec<String>,
    pub frames: Vec<(String, u32)>,
}

impl Case {
    /// The first, middle and last frames of its first and last actions, going forward and back.
    fn new(name: &str, document: Document, skins: Vec<String>) -> Self {
        let actions = &document.root().actions;
        let (first, last) = (actions.first().unwrap(), actions.last().unwrap());
        let [first_end, last_end] = [first, last].map(|action| action.frame_count() - 1);
        let frames = [(first, first_end / 2), (last, last_end), (last, last_end / 3), (first, first_end), (first, 0)];
        let frames = frames.map(|(action, frame)| (action.name.clone(), frame)).into();
        Self { name: name.into(), document, skins, frames }
    }

    /// The project's own: between them they use every feature.
    pub fn own() -> Vec<Self> {
        let mut plain = Self::new("showcase", timed_showcase(), Vec::new());
        let more = [("main", 5), ("main", 10), ("main", 15), ("main", 18), ("once", 11), ("fast", 7), ("slow", 3)];
        plain.frames.extend(more.map(|(action, frame)| (action.to_owned(), frame)));
        vec![
            plain,
            Self::new("showcase armed", showcase(), vec!["night".into(), "armed".into()]),
            Self::new("gecko", gecko(), vec!["beach".into()]),
            Self::new("scenery", crate::scenery::sandwich(), Vec::new()),
        ]
    }

    pub fn real() -> Vec<Self> {
        rigs().into_iter().map(|RealRig { name, document, skins }| Self::new(&name, document, skins)).collect()
    }

    pub fn export(&self, mut options: ExportOptions) -> Export {
        options.skins.clone_from(&self.skins);
        Export::new(&self.document, &options)
    }

    /// Compares each frame with what `show` gives for it, and describes those that differ.
    pub fn misses(&self, target: Target, mut show: impl FnMut(&str, u32) -> RgbaImage) -> Vec<String> {
        let skins: Vec<&str> = self.skins.iter().map(String::as_str).collect();
        let miss = |(action, frame): &(String, u32)| {
            let (expected, actual) =
                (engine_picture(&self.document, action, (*frame).into(), &skins), show(action, *frame));
            let label = format!("{} {target} {action} {frame}", self.name);
            let difference = Difference::between(&expected, &actual, GREY);
            println!("{label}: {difference}");
            (!difference.is_match()).then(|| describe_miss(&label, &expected, &actual, &difference))
        };
        self.frames.iter().filter_map(miss).collect()
    }
}

/// Opens each case's package by its address at one frame, and seeks to the others.
pub fn check_in_browser(cases: Vec<Case>, options: &ExportOptions, address: impl Fn(&Export) -> String) {
    let (mut browser, mut misses) = (Browser::launch().unwrap(), Vec::new());
    for case in cases {
        let (export, mut is_open) = (case.export(options.clone()), false);
        let package = &export.report.packages[0];
        println!(
            "{}: {} bytes, {} gzipped; {:?}",
            case.name,
            package.bytes,
            package.gzipped_bytes,
            prerendered(&export)
        );
        misses.extend(case.misses(package.target, |action, frame| {
            match std::mem::replace(&mut is_open, true) {
                false => browser.open_frame(&address(&export), action, frame.into()).unwrap(),
                true => _ = browser.evaluate(&format!("demo.show({}, {frame})", json!(action))).unwrap(),
            }
            browser.screenshot_stage().unwrap()
        }));
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

/// The layers that the report says are pre-rendered.
pub fn prerendered(export: &Export) -> Vec<&str> {
    let notes = export.report.packages[0].notes.iter();
    notes
        .filter_map(|note| if let Note::PreRendered { layer, bytes: 1.., .. } = note { Some(&**layer) } else { None })
        .collect()
}

pub fn gecko() -> Document {
    Project::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/gecko/gecko.json")).unwrap().document().clone()
}

/// The lines of a README's first block of code in a language.
pub fn readme_block(export: &Export, target: Target, language: &str) -> String {
    let readme = std::fs::read_to_string(export.file(target, "README.md")).unwrap();
    readme.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0.to_owned()
}

/// The showcase with more copies of `main`: `fast` plays twice at speed 3, `slow` loops at 0.8, `still` has no length.
pub fn timed_showcase() -> Document {
    let mut document = showcase();
    copy_main(&mut document, "fast", |action| (action.speed, action.plays) = (3.0, 2));
    copy_main(&mut document, "slow", |action| action.speed = 0.8);
    copy_main(&mut document, "still", |action| action.length = 0);
    document
}

/// The showcase with an action, a layer and an event on its second frame for each hostile name.
pub fn hostile_showcase() -> Document {
    let mut document = showcase();
    for (index, name) in HOSTILE_NAMES.into_iter().enumerate() {
        let layer = Arc::make_mut(&mut document.root_mut().layers[index]);
        layer.name = name.into();
        let event = Event { name: name.into(), layer: Some(layer.id), data: json!([name]), ..Event::default() };
        copy_main(&mut document, name, |action| {
            (action.length, action.plays) = (3, 1);
            let key = Key::new(1.0, Value::Events([event].into()), Ease::Hold);
            action.edit_track(Subject::Action, Channel::Events, |track| *track = [key].into_iter().collect());
        });
    }
    document
}

fn copy_main(document: &mut Document, name: &str, change: impl FnOnce(&mut Action)) {
    let mut action = Action { id: document.new_id(), name: name.into(), ..(*document.root().actions[0]).clone() };
    change(&mut action);
    document.root_mut().actions.push(Arc::new(action));
}
