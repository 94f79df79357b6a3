//! The sample projects that come with Moorea, embedded as their files.
//!
//! Open one with `moorea_engine::Project::from_files(sample.file, sample.files)`.

/// A sample project.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// What the start screen calls it.
    pub title: &'static str,
    /// What it shows, in one line.
    pub description: &'static str,
    /// The project file among [`Self::files`].
    pub file: &'static str,
    /// Every file, by its path in the sample's folder.
    pub files: &'static [(&'static str, &'static [u8])],
}

macro_rules! embed {
    ($folder:literal: $($path:literal),* $(,)?) => {
        &[$(($path, include_bytes!(concat!("../", $folder, "/", $path)))),*]
    };
}

/// A character with IK legs, a weighted tail, events, a hit area and a second skin.
pub const GECKO: Sample = Sample {
    title: "Gecko",
    description: "A character with IK legs, a mesh tail, events and a second skin",
    file: "gecko.json",
    files: embed!("gecko":
        "gecko.json",
        "images/body.svg",
        "images/eyes-shut.svg",
        "images/eyes.svg",
        "images/flower.svg",
        "images/foot.svg",
        "images/forearm.svg",
        "images/hat.svg",
        "images/head.svg",
        "images/shadow.svg",
        "images/shin.svg",
        "images/sparkle.svg",
        "images/tail.svg",
        "images/thigh.svg",
        "images/upper-arm.svg",
    ),
};

/// A character rigged from layered art, with weighted meshes, springs and a second skin.
pub const FOX: Sample = Sample {
    title: "Fox",
    description: "A character rigged from layered art, with weighted meshes, springs and a winter skin",
    file: "fox.json",
    files: embed!("fox":
        "fox.json",
        "images/arm-far-winter.svg",
        "images/arm-far.svg",
        "images/arm-near-winter.svg",
        "images/arm-near.svg",
        "images/ear-far.svg",
        "images/ear-near.svg",
        "images/eyes-closed.svg",
        "images/eyes-open.svg",
        "images/face.svg",
        "images/foot-far.svg",
        "images/foot-near.svg",
        "images/hips.svg",
        "images/satchel.svg",
        "images/scarf-end-winter.svg",
        "images/scarf-end.svg",
        "images/scarf-winter.svg",
        "images/scarf.svg",
        "images/shadow.svg",
        "images/shin-far.svg",
        "images/shin-near.svg",
        "images/tail.svg",
        "images/thigh-far.svg",
        "images/thigh-near.svg",
        "images/torso-winter.svg",
        "images/torso.svg",
    ),
};

/// A map of fourteen phone screens, with 112 shops that are buttons and an interface fixed to the screen.
pub const CARNIVAL: Sample = Sample {
    title: "Carnival",
    description: "A scrolling map with 112 shops to click, and an interface fixed to the screen",
    file: "carnival.json",
    files: embed!("carnival":
        "carnival.json",
        "images/big-top.svg",
        "images/books-1.svg",
        "images/books-2.svg",
        "images/books-3.svg",
        "images/cakes-1.svg",
        "images/cakes-2.svg",
        "images/cakes-3.svg",
        "images/car-blue.svg",
        "images/car-red.svg",
        "images/carousel.svg",
        "images/castle.svg",
        "images/fish-1.svg",
        "images/fish-2.svg",
        "images/fish-3.svg",
        "images/flowers-1.svg",
        "images/flowers-2.svg",
        "images/flowers-3.svg",
        "images/fountain.svg",
        "images/games-1.svg",
        "images/games-2.svg",
        "images/games-3.svg",
        "images/gifts-1.svg",
        "images/gifts-2.svg",
        "images/gifts-3.svg",
        "images/ices-1.svg",
        "images/ices-2.svg",
        "images/ices-3.svg",
        "images/lot-garden.svg",
        "images/lot-lawn.svg",
        "images/lot-pines.svg",
        "images/lot-square.svg",
        "images/lot-terrace.svg",
        "images/magic-tent.svg",
        "images/market.svg",
        "images/music-1.svg",
        "images/music-2.svg",
        "images/music-3.svg",
        "images/noodles-1.svg",
        "images/noodles-2.svg",
        "images/noodles-3.svg",
        "images/pond.svg",
        "images/ribbon.svg",
        "images/shop-books.svg",
        "images/shop-cakes.svg",
        "images/shop-fish.svg",
        "images/shop-flowers.svg",
        "images/shop-games.svg",
        "images/shop-gifts.svg",
        "images/shop-ices.svg",
        "images/shop-music.svg",
        "images/shop-noodles.svg",
        "images/shop-sweets.svg",
        "images/shop-tea.svg",
        "images/shop-toys.svg",
        "images/star.svg",
        "images/sweets-1.svg",
        "images/sweets-2.svg",
        "images/sweets-3.svg",
        "images/tea-1.svg",
        "images/tea-2.svg",
        "images/tea-3.svg",
        "images/toys-1.svg",
        "images/toys-2.svg",
        "images/toys-3.svg",
        "images/wheel-base.svg",
        "images/wheel.svg",
        "images/woods.svg",
    ),
};

/// A campaign banner: an intro that runs into a loop, a masked shine, a live price and a button.
pub const BANNER: Sample = Sample {
    title: "Banner",
    description: "A campaign banner with an intro, a loop, a masked shine, a live price and a button",
    file: "banner.json",
    files: embed!("banner":
        "banner.json",
        "images/cloud.svg",
        "images/ear.svg",
        "images/lantern.svg",
        "images/moon.svg",
        "images/mooncake.svg",
        "images/night.svg",
        "images/rabbit.svg",
        "images/sparkle.svg",
    ),
};

/// Every sample.
pub const ALL: &[Sample] = &[GECKO, FOX, BANNER, CARNIVAL];
