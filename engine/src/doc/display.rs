//! What a layer can show.

use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::{DisplayId, Extra, LayerId, SymbolId, TextureId, Transform};

/// The value of a layer's image channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shown {
    /// A texture, with its untrimmed top-left corner at the layer's (0, 0).
    Texture(TextureId),
    /// One of the layer's own displays.
    Display(DisplayId),
}

/// Something that one layer can show, with a place of its own inside the layer.
#[derive(Clone, Debug, PartialEq)]
pub struct Display {
    /// Its id.
    pub id: DisplayId,
    /// Unique in its layer.
    pub name: String,
    /// Its place in the layer. A weighted mesh ignores it.
    pub transform: Transform,
    /// Its point that lands on the transform's position; for an image, from the untrimmed top-left corner.
    pub origin: DVec2,
    /// What it is.
    pub kind: DisplayKind,
    /// Unknown keys.
    pub extra: Extra,
}

impl Display {
    /// A display at the layer's origin.
    pub fn new(id: DisplayId, name: impl Into<String>, kind: DisplayKind) -> Self {
        Self { id, name: name.into(), transform: Transform::IDENTITY, origin: DVec2::ZERO, kind, extra: Extra::new() }
    }

    /// Its place in the layer, as a matrix.
    pub fn layer_from_display(&self) -> DAffine2 {
        self.transform.matrix() * DAffine2::from_translation(-self.origin)
    }

    /// The texture that it draws.
    pub fn texture(&self) -> Option<TextureId> {
        match self.kind {
            DisplayKind::Image { texture }
            | DisplayKind::Mesh { texture, .. }
            | DisplayKind::SharedMesh { texture, .. } => Some(texture),
            DisplayKind::Symbol { .. } | DisplayKind::HitArea(_) | DisplayKind::Empty => None,
        }
    }
}

/// The kinds of [`Display`].
#[derive(Clone, Debug, PartialEq)]
pub enum DisplayKind {
    /// A texture.
    Image {
        /// What it draws.
        texture: TextureId,
    },
    /// A texture on triangles.
    Mesh {
        /// What it draws.
        texture: TextureId,
        /// Its shape.
        mesh: Arc<Mesh>,
    },
    /// Another texture on the triangles of a mesh of the same layer.
    SharedMesh {
        /// What it draws.
        texture: TextureId,
        /// A [`DisplayKind::Mesh`] of the same layer.
        source: DisplayId,
        /// Whether the source's deform keys move it too.
        deform: bool,
    },
    /// A symbol, playing on its own clock.
    Symbol {
        /// What it places.
        symbol: SymbolId,
        /// The action that starts when it appears; `None` is the symbol's first. A name that the
        /// symbol lacks leaves it in its setup pose.
        action: Option<String>,
        /// The frame of that action at which it starts.
        offset: f64,
    },
    /// A shape that answers hit tests and draws nothing.
    HitArea(HitShape),
    /// Nothing: a place for skins to fill.
    Empty,
}

/// The outline of a hit area.
#[derive(Clone, Debug, PartialEq)]
pub enum HitShape {
    /// Width and height, centred on (0, 0).
    Rectangle(DVec2),
    /// Width and height, centred on (0, 0).
    Ellipse(DVec2),
    /// Corners in order.
    Polygon(Vec<DVec2>),
}

impl HitShape {
    /// Its edge as a polygon, which for an ellipse has corners enough to pass for round.
    pub fn outline(&self) -> Vec<DVec2> {
        const ELLIPSE_CORNERS: u32 = 48;
        let on_circle = |step| DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / f64::from(ELLIPSE_CORNERS));
        match self {
            Self::Rectangle(size) => [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|at| (at - 0.5) * size).into(),
            Self::Ellipse(size) => (0..ELLIPSE_CORNERS).map(|step| on_circle(step) * size / 2.0).collect(),
            Self::Polygon(corners) => corners.clone(),
        }
    }

    /// Whether a point of the display's space is inside.
    pub fn contains(&self, point: DVec2) -> bool {
        match self {
            Self::Rectangle(size) => point.abs().cmple(size.abs() / 2.0).all(),
            Self::Ellipse(size) => (point * 2.0 / *size).length_squared() <= 1.0,
            Self::Polygon(corners) => {
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let crosses = |(a, b): &(&DVec2, &DVec2)| {
                    (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
                };
                edges.filter(crosses).count() % 2 == 1
            }
        }
    }
}

/// Textured triangles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// In the mesh's own space, which deform offsets share.
    pub vertices: Vec<DVec2>,
    /// One a vertex, from 0 to 1 across the texture's upright, trimmed region.
    pub uvs: Vec<DVec2>,
    /// Indices of vertices.
    pub triangles: Vec<[u32; 3]>,
    /// Pairs of vertices that the editor keeps joined when it makes the triangles again. Drawing ignores them.
    pub edges: Vec<[u32; 2]>,
    /// Present when bones move the vertices in place of the layer.
    pub skinning: Option<Skinning>,
}

/// A vertex lands on the sum of `weight × world(bone) × bone_from_mesh × (vertex + deform)`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skinning {
    /// The layers that pull on the mesh.
    pub bones: Vec<Binding>,
    /// One list a vertex. Weights need not add up to 1.
    pub weights: Vec<Vec<Influence>>,
}

/// A bone as it stood when the mesh was bound to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    /// A layer of the same symbol.
    pub layer: LayerId,
    /// Takes the mesh's vertices into the bone's space.
    pub bone_from_mesh: DAffine2,
}

/// One bone's pull on one vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Influence {
    /// An index into [`Skinning::bones`].
    pub bone: u32,
    /// Its share.
    pub weight: f64,
}

impl Mesh {
    /// Why the parts of this mesh do not fit together, if they do not.
    pub fn fault(&self) -> Option<String> {
        let count = self.vertices.len();
        if self.uvs.len() != count {
            return Some(format!("it has {count} vertices and {} texture coordinates", self.uvs.len()));
        }
        if let Some(index) = self.triangles.iter().flatten().find(|index| **index as usize >= count) {
            return Some(format!("a triangle uses vertex {index}, and there are {count}"));
        }
        if let Some(index) = self.edges.iter().flatten().find(|index| **index as usize >= count) {
            return Some(format!("an edge uses vertex {index}, and there are {count}"));
        }
        let skinning = self.skinning.as_ref()?;
        if skinning.weights.len() != count {
            return Some(format!("it has {count} vertices and weights for {}", skinning.weights.len()));
        }
        let bones = skinning.bones.len();
        let stray = skinning.weights.iter().flatten().find(|influence| influence.bone as usize >= bones)?;
        Some(format!("a weight uses bone {}, and there are {bones}", stray.bone))
    }
}
