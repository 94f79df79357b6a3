//! The manual's pictures of the window. They are drawn only with `UPDATE_SNAPSHOTS=1`, and never compared.

use std::path::{Path, PathBuf};

use eframe::egui::{Event, vec2};
use egui_kittest::Harness;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbaImage};

use crate::driver::Driver;

pub fn repository_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn is_updating() -> bool {
    std::env::var_os("UPDATE_SNAPSHOTS").is_some_and(|value| value == "1")
}

/// Writes `docs/NAME.png`.
pub fn illustrate(name: &str, draw: impl FnOnce() -> RgbaImage) {
    if is_updating() {
        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Best, FilterType::Adaptive);
        DynamicImage::from(draw()).into_rgb8().write_with_encoder(encoder).unwrap();
        std::fs::write(repository_file(&format!("docs/{name}.png")), png).unwrap();
    }
}

impl Driver {
    /// At the start screen, with a renderer if pictures are wanted.
    pub fn for_illustrations() -> Self {
        Self::with(if is_updating() { Harness::builder().wgpu() } else { Harness::builder() })
    }

    pub fn illustrate(&mut self, name: &str) {
        self.harness.event(Event::PointerGone);
        self.settle();
        illustrate(name, || self.harness.render().unwrap());
    }
}

#[test]
fn the_readme_shows_the_fox_in_mid_stride() {
    let mut driver = Driver::for_illustrations();
    driver.harness.set_size(vec2(1440.0, 900.0));
    driver.settle();
    for control in ["Fox", "Action walk", "Layer shin-near target"] {
        driver.click(control);
    }
    driver.enter("Frame", "2");
    assert!(driver.shows("IK weight") && driver.shows("Key of Events at frame 12"));
    driver.illustrate("editor");
}
