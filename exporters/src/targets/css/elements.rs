//! The elements of a movie, and the rules that give each its picture.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DAffine2, DVec2};
use image::RgbaImage;
use moorea_engine::Blend;
use moorea_engine::unstable::limits;

use super::SCOPE;
use crate::ExportError;
use crate::atlas::Atlas;
use crate::flat::{Film, Look, PictureMesh, Piece, Stack, Step, cut_triangle, from_unit_triangle, size_of, thickened};

/// One for each slot of the stack.
pub(super) struct Elements(Vec<Element>);

/// An image is one sprite. A mesh is a group, which takes its alpha, tint and blend, of a sprite for each triangle.
pub(super) struct Element {
    look: Look,
    pub class: String,
    pub sprites: Vec<Sprite>,
}

/// An element with a picture and a transform.
pub(super) struct Sprite {
    pub class: String,
    pixels: Rc<RgbaImage>,
    /// Its `transform-origin`.
    pub pivot: DVec2,
    /// The corners of what it paints, from the pivot.
    pub outline: Vec<DVec2>,
    /// The mesh's vertices that carry it, and the unit triangle from its pixels.
    triangle: Option<([usize; 3], DAffine2)>,
}

impl Sprite {
    fn image(class: String, pixels: &Rc<RgbaImage>, pivot: DVec2) -> Self {
        let size = size_of(pixels);
        let pivot = pivot.clamp(DVec2::ZERO, size).round();
        let outline = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| corner * size - pivot).into();
        Self { class, pixels: Rc::clone(pixels), pivot, outline, triangle: None }
    }

    fn triangle(class: String, picture: &RgbaImage, mesh: &PictureMesh, index: usize) -> Option<Self> {
        let corners_of = |triangle: &[usize; 3]| triangle.map(|vertex| mesh.texels[vertex]);
        let (&vertices, later) = mesh.triangles[index..].split_first()?;
        let neighbours = later.iter().filter(|other| other.iter().any(|vertex| vertices.contains(vertex)));
        let corners = corners_of(&vertices);
        let (pixels, low) = cut_triangle(picture, corners, &neighbours.map(corners_of).collect::<Vec<_>>())?;
        let corners = thickened(corners).map(|corner| corner - low);
        let pivot = size_of(&pixels) / 2.0;
        let triangle = Some((vertices, from_unit_triangle(corners).inverse()));
        Some(Self {
            class,
            pixels: Rc::new(pixels),
            pivot,
            outline: corners.map(|corner| corner - pivot).into(),
            triangle,
        })
    }

    pub fn stage_from_pixels(&self, piece: &Piece) -> DAffine2 {
        self.triangle.map_or(piece.stage_from_picture, |(vertices, unit_from_pixels)| {
            from_unit_triangle(vertices.map(|vertex| piece.points[vertex])) * unit_from_pixels
        })
    }
}

impl Element {
    pub fn is_mesh(&self) -> bool {
        self.look.mesh.is_some()
    }
}

/// About how many pixels a mesh's triangles take, each cut out in its own box.
fn boxed_area(mesh: &PictureMesh) -> f64 {
    let boxed = |[a, b, c]: [DVec2; 3]| (a.max(b).max(c) - a.min(b).min(c) + 1.0).element_product();
    mesh.triangles.iter().map(|triangle| boxed(triangle.map(|vertex| mesh.texels[vertex]))).sum()
}

impl Elements {
    pub fn new(film: &Film, stack: &Stack, shots: &[Vec<Vec<Step>>]) -> Result<Self, ExportError> {
        let meshes = stack.slots().iter().filter_map(|look| look.mesh).map(|mesh| boxed_area(film.mesh(mesh)));
        limits::check_pixels("the meshes' triangles", meshes.sum()).map_err(ExportError::Limit)?;
        let pictures: Vec<_> = film.pictures.iter().cloned().map(Rc::new).collect();
        let pieces = shots.iter().flatten().flatten().rev().map(|step| (step.from.look, step.from.pivot));
        let first_pivots: HashMap<_, _> = pieces.collect();
        let element = |(slot, look): (usize, &Look)| {
            let (class, picture) = (format!("{SCOPE}-{slot}"), &pictures[look.picture]);
            let sprites = match look.mesh.map(|mesh| film.mesh(mesh)) {
                None => {
                    vec![Sprite::image(class.clone(), picture, first_pivots.get(look).copied().unwrap_or_default())]
                }
                Some(mesh) => (0..mesh.triangles.len())
                    .filter_map(|index| Sprite::triangle(format!("{class}-{index}"), picture, mesh, index))
                    .collect(),
            };
            Element { look: *look, class, sprites }
        };
        Ok(Self(stack.slots().iter().enumerate().map(element).collect()))
    }

    pub fn of_slot(&self, slot: usize) -> &Element {
        &self.0[slot]
    }

    pub fn pictures(&self) -> impl Iterator<Item = &RgbaImage> {
        self.sprites().map(|sprite| &*sprite.pixels)
    }

    /// For each of [`Self::pictures`], the film's picture that it is or was cut from.
    pub fn origins(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|element| element.sprites.iter().map(|_| element.look.picture))
    }

    fn sprites(&self) -> impl Iterator<Item = &Sprite> {
        self.0.iter().flat_map(|element| &element.sprites)
    }

    pub fn html(&self) -> String {
        let tag = |element: &Element| {
            let sprites = element.sprites.iter().map(|sprite| format!("<i class={}></i>", sprite.class)).collect();
            if element.is_mesh() { format!("<b class={}>{sprites}</b>", element.class) } else { sprites }
        };
        self.0.iter().map(tag).collect()
    }

    /// `atlas` holds [`Self::pictures`].
    pub fn rules(&self, atlas: &Atlas, page_files: &[String]) -> String {
        let mut css = String::new();
        css.extend(page_files.first().map(|file| format!(":where(.{SCOPE} i){{background:url({file}) no-repeat}}\n")));
        for (sprite, cell) in self.sprites().zip(&atlas.cells) {
            let (class, pivot, [x, y]) = (&sprite.class, sprite.pivot, [cell.x, cell.y].map(|at| -i64::from(at)));
            css +=
                &format!(".{class}{{width:{}px;height:{}px;background-position:{x}px {y}px", cell.width, cell.height);
            if cell.page > 0 {
                css += &format!(";background-image:url({})", page_files[cell.page]);
            }
            if pivot != size_of(&sprite.pixels) / 2.0 {
                css += &format!(";transform-origin:{}px {}px", pivot.x + 0.0, pivot.y + 0.0);
            }
            css += "}\n";
        }
        for Element { class, look, .. } in self.0.iter().filter(|element| element.look.blend != Blend::Normal) {
            let mode = if look.blend == Blend::Add { "plus-lighter" } else { look.blend.name() };
            css += &format!(".{class}{{mix-blend-mode:{mode}}}\n");
        }
        css
    }
}
