//! Thousands of small shapes in one mesh. Each kind is tessellated once, and then copied.

use eframe::egui::epaint::{Mesh, Tessellator};
use eframe::egui::{Painter, Pos2, Shape};

pub struct Stamps<Kind> {
    tessellator: Tessellator,
    /// The first of each kind, with its place.
    originals: Vec<(Kind, Pos2, Mesh)>,
    all: Mesh,
}

impl<Kind: PartialEq> Stamps<Kind> {
    pub fn new(painter: &Painter) -> Self {
        let options = painter.ctx().tessellation_options(|options| *options);
        let tessellator = Tessellator::new(painter.pixels_per_point(), options, [1, 1], Vec::new());
        Self { tessellator, originals: Vec::new(), all: Mesh::default() }
    }

    /// `shape` is asked for only if this is the first of its kind. It must need no texture.
    pub fn add(&mut self, kind: Kind, place: Pos2, shape: impl FnOnce() -> Shape) {
        let index = self.originals.iter().position(|(known, ..)| *known == kind).unwrap_or_else(|| {
            let mut mesh = Mesh::default();
            self.tessellator.tessellate_shape(shape(), &mut mesh);
            self.originals.push((kind, place, mesh));
            self.originals.len() - 1
        });
        let ((_, first_place, original), start) = (&self.originals[index], self.all.vertices.len());
        self.all.append_ref(original);
        self.all.vertices[start..].iter_mut().for_each(|vertex| vertex.pos += place - *first_place);
    }

    pub fn into_shape(self) -> Shape {
        self.all.into()
    }
}
