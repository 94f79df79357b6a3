//! What each slot shows: an image, a mesh's triangles or live text.

use std::rc::Rc;

use glam::DVec2;
use image::RgbaImage;
use moorea_engine::unstable::limits;

use super::SCOPE;
use super::keyframes::Track;
use super::keying::{Keying, Reach};
use super::motion::{self, Body};
use super::mount::{Mount, blend_class};
use super::order::Slot;
use super::states;
use super::take::Take;
use super::text::LiveText;
use crate::ExportError;
use crate::flat::{Buttons, Film, PictureMesh, cut_triangle, size_of, thickened};

pub(super) struct Picture<'a> {
    slot: &'a Slot<'a>,
    mount: Mount,
    content: Content,
}

enum Content {
    Image(Sprite),
    /// A group, which takes the mesh's alpha, tint and blend, of a sprite for each triangle.
    Mesh(Vec<Sprite>),
    Text(LiveText),
}

/// An element with a background from the atlas.
pub(super) struct Sprite {
    pub class: String,
    pub pixels: Rc<RgbaImage>,
    /// The index of the film's picture that it is, or was cut from.
    pub origin: usize,
    pub body: Body,
}

/// One for each slot.
pub(super) fn pictures<'a>(film: &Film, buttons: &Buttons, slots: &'a [Slot]) -> Result<Vec<Picture<'a>>, ExportError> {
    let meshes = slots.iter().filter_map(|slot| slot.look.mesh).map(|mesh| boxed_area(film.mesh(mesh)));
    limits::check_pixels("the meshes' triangles", meshes.sum()).map_err(ExportError::Limit)?;
    let shared: Vec<_> = film.pictures.iter().cloned().map(Rc::new).collect();
    let picture = |(index, slot): (usize, &'a Slot)| {
        let (class, origin) = (format!("{SCOPE}-{index}"), slot.look.picture);
        let (pixels, size) = (Rc::clone(&shared[origin]), size_of(&shared[origin]));
        let steps = slot.tracks.values().chain(slot.roles.values().map(|role| &role.track)).flatten();
        let body = Body::of_picture(size, steps.map(|(_, step)| &step.from));
        let content = match (slot.look.mesh.map(|mesh| film.mesh(mesh)), film.live_text(&slot.look)) {
            (Some(mesh), _) => {
                let triangle = |index| Sprite::triangle(format!("{class}-{index}"), (origin, &pixels), mesh, index);
                Content::Mesh((0..mesh.triangles.len()).filter_map(triangle).collect())
            }
            (None, Some(lettering)) => Content::Text(LiveText::new(&class, &lettering)?),
            (None, None) => Content::Image(Sprite { class: class.clone(), pixels, origin, body: body.clone() }),
        };
        let mount = Mount::new(class, body, !slot.tracks.is_empty());
        Ok(Picture { slot, mount: mount.in_states(film, buttons, slot.look.node, slot.roles.keys().copied()), content })
    };
    slots.iter().enumerate().map(picture).collect()
}

/// About how many pixels a mesh's triangles take, each cut out in its own box.
fn boxed_area(mesh: &PictureMesh) -> f64 {
    let boxed = |[a, b, c]: [DVec2; 3]| (a.max(b).max(c) - a.min(b).min(c) + 1.0).element_product();
    mesh.triangles.iter().map(|triangle| boxed(triangle.map(|vertex| mesh.texels[vertex]))).sum()
}

impl Sprite {
    fn triangle(
        class: String,
        (origin, picture): (usize, &RgbaImage),
        mesh: &PictureMesh,
        index: usize,
    ) -> Option<Self> {
        let corners_of = |triangle: &[usize; 3]| triangle.map(|vertex| mesh.texels[vertex]);
        let (&vertices, later) = mesh.triangles[index..].split_first()?;
        let neighbours = later.iter().filter(|other| other.iter().any(|vertex| vertices.contains(vertex)));
        let corners = corners_of(&vertices);
        let (pixels, low) = cut_triangle(picture, corners, &neighbours.map(corners_of).collect::<Vec<_>>())?;
        let body = Body::triangle(vertices, thickened(corners).map(|corner| corner - low), size_of(&pixels) / 2.0);
        Some(Self { class, pixels: Rc::new(pixels), origin, body })
    }
}

impl Picture<'_> {
    pub fn sprites(&self) -> &[Sprite] {
        match &self.content {
            Content::Image(sprite) => std::slice::from_ref(sprite),
            Content::Mesh(triangles) => triangles,
            Content::Text(_) => &[],
        }
    }

    /// The name of its layer, if it is live text.
    pub fn live_layer(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(&text.layer) } else { None }
    }

    pub fn html(&self) -> String {
        let movers = self.mount.movers();
        let (tag, inside) = match &self.content {
            Content::Image(_) => ("i", String::new()),
            Content::Mesh(triangles) => ("b", triangles.iter().map(|sprite| self.triangle_html(sprite)).collect()),
            Content::Text(text) => ("s", text.html.clone()),
        };
        let tag_at = |depth: usize| if depth + 1 == movers.len() { tag } else { "s" };
        let blend = |depth: usize| Vec::from_iter(blend_class(self.slot.look.blend).filter(|_| depth == 0));
        let opening = movers.iter().enumerate().map(|(depth, mover)| mover.open(tag_at(depth), "", &blend(depth)));
        opening.chain([inside]).chain((0..movers.len()).rev().map(|depth| format!("</{}>", tag_at(depth)))).collect()
    }

    fn triangle_html(&self, Sprite { class, .. }: &Sprite) -> String {
        match self.mount.has_states() {
            true => format!("<i class=\"{class} {}\"></i>", states::played()),
            false => format!("<i class={class}></i>"),
        }
    }

    /// All that is the same in every action, but for its sprites' rules.
    pub fn rules(&self) -> String {
        let text = if let Content::Text(text) = &self.content { Some(&text.rule) } else { None };
        let movers = self.mount.movers().into_iter().filter(|it| text.is_some() || it.class != self.mount.class);
        let origins = movers.map(|mover| format!(".{}{{{}}}\n", mover.class, mover.body.origin_declaration()));
        origins.chain(text.cloned()).collect()
    }

    /// Returns whether the take, or a state over it, can show the picture.
    pub fn key_take(&self, keying: &mut Keying, index: usize, take: &Take) -> bool {
        let track = self.slot.tracks.get(&index).map_or(&[][..], Vec::as_slice);
        let is_offered =
            self.slot.roles.values().any(|role| role.offered.range((index, 0)..(index + 1, 0)).next().is_some());
        if track.is_empty() && !is_offered {
            return false;
        }
        if self.mount.has_states() {
            let is_offered =
                |layer, step| self.slot.roles.get(&layer).is_some_and(|it| it.offered.contains(&(index, step)));
            self.mount.key_around(keying, (take, track), is_offered, |keying, class, body, track| {
                keying.fade(class, track);
                keying.tint(class, track, Reach::Anywhere);
                keying.transform(class, body, track);
            });
        } else if self.slot.is_scenery {
            keying.hold(|still| self.key_content(still, track));
        } else {
            self.key_content(keying, track);
        }
        true
    }

    pub fn key_state(&self, keying: &mut Keying, state: usize) {
        if let Some(role) = self.mount.layer_in(state).and_then(|layer| self.slot.roles.get(&layer)) {
            self.key_content(keying, &role.track);
        }
    }

    fn key_content(&self, keying: &mut Keying, track: &Track) {
        let Mount { class, body, .. } = &self.mount;
        keying.fade(class, track);
        keying.tint(
            class,
            track,
            if matches!(self.content, Content::Text(_)) { Reach::Anywhere } else { Reach::OwnBox },
        );
        let Content::Mesh(triangles) = &self.content else { return keying.transform(class, body, track) };
        let bodies: Vec<_> = triangles.iter().map(|sprite| &sprite.body).collect();
        for (sprite, keys) in triangles.iter().zip(motion::transforms(&bodies, track, keying.last_step)) {
            keying.set(&sprite.class, "transform", keys);
        }
    }
}
