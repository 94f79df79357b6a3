//! The same squares, cut by CSS `mask` in a page that is opened from disk.

use moorea_exporters::{Note, Target};

use super::assert_shows;
use super::fixture::masked_squares;
use crate::harness::*;

#[test]
fn css_masks_natively() {
    let document = masked_squares();
    for (skins, frames) in [(&[][..], &[0, 6, 11, 12, 13, 17, 18, 19, 23][..]), (&["ringed"], &[6])] {
        let mut options = options(&[Target::Css]);
        options.skins = skins.iter().map(|skin: &&str| skin.to_string()).collect();
        let export = Export::new(&document, &options);
        let mut browser = export.open(Target::Css, "main");
        for &frame in frames {
            let expected = engine_picture(&document, "main", frame.into(), skins);
            assert_shows(&mut browser, &format!("css {frame}"), &format!("demo.show('main', {frame})"), &expected);
        }

        let reasons = export.report.packages[0].notes.iter().filter_map(|note| match note {
            Note::PreRendered { reason, .. } => Some(reason.as_str()),
            _ => None,
        });
        let about_masks: Vec<_> = reasons.filter(|reason| reason.contains("mask")).collect();
        assert_eq!(about_masks, ["the format cannot mask with a mesh"]);
        assert!(!std::fs::read_to_string(export.file(Target::Css, "movie.css")).unwrap().contains("data:image"));
    }
}
