//! The characters of a SWF file: atlas pages, a shape for each image, mask and triangle, and a sprite for each mesh pose.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use flate2::write::ZlibEncoder;
use glam::{DAffine2, DVec2};
use image::RgbaImage;
use moorea_engine::unstable::HitShape;
use swf::{
    BitmapFormat, ButtonActionCondition, CharacterId, Color, DefineBitsLossless, FillStyle, Fixed16, Matrix,
    PlaceObject, PlaceObjectAction, Point, PointDelta, Rectangle, Shape, ShapeFlag, ShapeRecord, ShapeStyles, Sprite,
    StyleChangeData, Tag, Twips,
};

use super::avm::Code;
use super::outline::trace;
use super::scripted::Scripted;
use super::timeline::Frame;
use crate::ExportError;
use crate::atlas::{Atlas, Cell};
use crate::flat::{Film, Piece, from_unit_triangle, size_of, thickened};

const TWIPS_PER_PIXEL: f64 = 20.0;
/// Every triangle is this right triangle. A matrix puts its corners on whole twips, so neighbours meet exactly.
const TRIANGLE_SIDE_PIXELS: f64 = 100.0;
/// A hit area is drawn to reach this far from its middle, whatever its own size.
const AREA_REACH_PIXELS: f64 = 100.0;
/// An edge's record holds 17 bits.
const LONGEST_EDGE_TWIPS: i32 = 60_000;

pub(super) struct Library<'a> {
    film: &'a Film<'a>,
    atlas: Atlas,
    /// By picture.
    cells: HashMap<usize, Cell>,
    /// Ids are counted from 1, over these and `scripted`. The pages come first.
    tags: Vec<Tag<'static>>,
    scripted: Vec<(CharacterId, Scripted)>,
    silhouettes: HashMap<usize, CharacterId>,
    images: HashMap<usize, CharacterId>,
    triangles: HashMap<usize, Vec<CharacterId>>,
    mesh_poses: HashMap<(usize, Vec<[i32; 2]>), CharacterId>,
    pub most_triangles: usize,
}

impl<'a> Library<'a> {
    /// A picture that only masks needs no bitmap, and is not among the `drawn`.
    pub fn new(film: &'a Film<'a>, drawn: &BTreeSet<usize>) -> Result<Self, ExportError> {
        let atlas = Atlas::pack(drawn.iter().map(|picture| &film.pictures[*picture]), Atlas::PAGE_SIDE);
        let cells = drawn.iter().copied().zip(atlas.cells.iter().copied()).collect();
        let tags = atlas.pages.iter().zip(1..=u16::MAX).map(|(page, id)| bitmap(id, page)).collect::<Result<_, _>>()?;
        let (scripted, silhouettes, images, triangles, mesh_poses) = Default::default();
        Ok(Self { film, atlas, cells, tags, scripted, silhouettes, images, triangles, mesh_poses, most_triangles: 0 })
    }

    pub fn page_sizes(&self) -> impl Iterator<Item = (usize, usize)> {
        self.atlas.pages.iter().map(|page| (page.width() as usize, page.height() as usize))
    }

    /// In the order in which the file must define them.
    pub fn into_characters(self) -> (Vec<Tag<'static>>, Vec<(CharacterId, Scripted)>) {
        (self.tags, self.scripted)
    }

    /// The shape of a hard-edged picture, for a clip layer.
    pub fn silhouette(&mut self, picture: usize) -> Result<CharacterId, ExportError> {
        if let Some(id) = self.silhouettes.get(&picture) {
            return Ok(*id);
        }
        let id = self.filled(&trace(&self.film.pictures[picture]), FillStyle::Color(Color::BLACK))?;
        self.silhouettes.insert(picture, id);
        Ok(id)
    }

    pub fn sprite(&mut self, frames: Vec<Frame>) -> Result<CharacterId, ExportError> {
        self.define_scripted(Scripted::Sprite(frames))
    }

    /// A button that draws nothing, and the matrix that takes it onto its shape.
    pub fn button(
        &mut self,
        shape: &HitShape,
        reactions: impl IntoIterator<Item = (ButtonActionCondition, Code)>,
    ) -> Result<(CharacterId, DAffine2), ExportError> {
        let corners = shape.outline();
        let unit = corners.iter().map(|corner| corner.abs()).fold(DVec2::ONE, DVec2::max) / AREA_REACH_PIXELS;
        let polygon = corners.into_iter().map(|corner| corner / unit).collect();
        let area = self.filled(&[polygon], FillStyle::Color(Color::BLACK))?;
        Ok((self.define_scripted(Scripted::button(area, reactions)?)?, DAffine2::from_scale(unit)))
    }

    /// What to place to show a piece.
    pub fn character(&mut self, piece: &Piece) -> Result<CharacterId, ExportError> {
        match piece.look.mesh {
            None => self.image(piece.look.picture),
            Some(mesh) => self.mesh_pose(mesh, piece),
        }
    }

    fn image(&mut self, picture: usize) -> Result<CharacterId, ExportError> {
        if let Some(id) = self.images.get(&picture) {
            return Ok(*id);
        }
        // The shape stops inside the clear border, so that filtering never reaches a neighbour.
        let inner = size_of(&self.film.pictures[picture]) - 1.0;
        let corners = [DVec2::ONE, DVec2::new(inner.x, 1.0), inner, DVec2::new(1.0, inner.y)];
        let id = self.shape(picture, &corners, DAffine2::IDENTITY)?;
        self.images.insert(picture, id);
        Ok(id)
    }

    /// A sprite of one frame. On the main timeline, every jump would replay each triangle of each earlier frame.
    fn mesh_pose(&mut self, mesh: usize, piece: &Piece) -> Result<CharacterId, ExportError> {
        let pose = (mesh, piece.points.iter().map(|point| in_twips(*point)).collect::<Vec<_>>());
        if let Some(id) = self.mesh_poses.get(&pose) {
            return Ok(*id);
        }
        let shapes = self.triangle_shapes(mesh, piece.look.picture)?;
        let placed = |((triangle, shape), depth): ((&[usize; 3], CharacterId), u16)| {
            let corners = triangle.map(|vertex| DVec2::from(pose.1[vertex].map(f64::from)) / TWIPS_PER_PIXEL);
            let stage_from_shape =
                from_unit_triangle(corners) * DAffine2::from_scale(DVec2::ONE / TRIANGLE_SIDE_PIXELS);
            let matrix = Some(matrix(&stage_from_shape));
            Tag::PlaceObject(Box::new(PlaceObject { matrix, ..place(PlaceObjectAction::Place(shape), depth) }))
        };
        let triangles = self.film.mesh(mesh).triangles.iter().zip(shapes).zip(1..=u16::MAX);
        let tags = triangles.map(placed).chain([Tag::ShowFrame]).collect();
        let id = self.define(|id| Tag::DefineSprite(Sprite { id, num_frames: 1, tags }))?;
        self.mesh_poses.insert(pose, id);
        Ok(id)
    }

    fn triangle_shapes(&mut self, index: usize, picture: usize) -> Result<Vec<CharacterId>, ExportError> {
        if let Some(shapes) = self.triangles.get(&index) {
            return Ok(shapes.clone());
        }
        let mesh = self.film.mesh(index);
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y].map(|corner| corner * TRIANGLE_SIDE_PIXELS);
        let shape = |triangle: &[usize; 3]| {
            let picture_from_unit = from_unit_triangle(thickened(triangle.map(|vertex| mesh.texels[vertex])));
            self.shape(picture, &corners, from_unit_triangle(corners) * picture_from_unit.inverse())
        };
        let shapes: Vec<_> = mesh.triangles.iter().map(shape).collect::<Result<_, _>>()?;
        self.most_triangles = self.most_triangles.max(shapes.len());
        self.triangles.insert(index, shapes.clone());
        Ok(shapes)
    }

    /// A polygon, clockwise, filled with a picture.
    fn shape(
        &mut self,
        picture: usize,
        corners: &[DVec2],
        shape_from_picture: DAffine2,
    ) -> Result<CharacterId, ExportError> {
        let cell = self.cells[&picture];
        let mut fill = shape_from_picture * DAffine2::from_translation(-DVec2::new(cell.x.into(), cell.y.into()));
        fill.matrix2 *= TWIPS_PER_PIXEL;
        let id = cell.page as CharacterId + 1;
        let fill = FillStyle::Bitmap { id, matrix: matrix(&fill), is_smoothed: true, is_repeating: false };
        self.filled(&[corners.to_vec()], fill)
    }

    fn filled(&mut self, polygons: &[Vec<DVec2>], fill: FillStyle) -> Result<CharacterId, ExportError> {
        let corners = || polygons.iter().flatten().copied();
        let [x_min, y_min] = in_twips(corners().fold(DVec2::ZERO, DVec2::min)).map(Twips::new);
        let bounds = Rectangle { x_min, y_min, ..rectangle(corners().fold(DVec2::ZERO, DVec2::max)) };
        self.define(|id| {
            Tag::DefineShape(Box::new(Shape {
                version: 3,
                id,
                shape_bounds: bounds,
                edge_bounds: bounds,
                flags: ShapeFlag::empty(),
                styles: ShapeStyles { fill_styles: vec![fill], line_styles: Vec::new() },
                shape: polygons.iter().flat_map(|corners| outline(corners)).collect(),
            }))
        })
    }

    fn define(&mut self, tag: impl FnOnce(CharacterId) -> Tag<'static>) -> Result<CharacterId, ExportError> {
        let id = self.next_id()?;
        self.tags.push(tag(id));
        Ok(id)
    }

    fn define_scripted(&mut self, character: Scripted) -> Result<CharacterId, ExportError> {
        let id = self.next_id()?;
        self.scripted.push((id, character));
        Ok(id)
    }

    fn next_id(&self) -> Result<CharacterId, ExportError> {
        CharacterId::try_from(self.tags.len() + self.scripted.len() + 1).map_err(|_| {
            let most = CharacterId::MAX;
            ExportError::Limit(format!(
                "a SWF file holds {most} images, triangles and mesh poses; export fewer actions"
            ))
        })
    }
}

/// Premultiplied alpha, red, green and blue, compressed.
pub(super) fn compressed(page: &RgbaImage) -> Result<Vec<u8>, ExportError> {
    let premultiplied = |&image::Rgba([red, green, blue, alpha]): &image::Rgba<u8>| {
        [u8::MAX, red, green, blue].map(|level| ((u32::from(level) * u32::from(alpha) + 127) / 255) as u8)
    };
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    let data =
        encoder.write_all(&page.pixels().flat_map(premultiplied).collect::<Vec<_>>()).and_then(|()| encoder.finish());
    data.map_err(|cause| ExportError::Encode(format!("cannot compress a picture: {cause}")))
}

fn bitmap(id: CharacterId, page: &RgbaImage) -> Result<Tag<'static>, ExportError> {
    let (width, height, data) = (page.width() as u16, page.height() as u16, compressed(page)?.into());
    Ok(Tag::DefineBitsLossless(DefineBitsLossless { version: 2, id, format: BitmapFormat::Rgb32, width, height, data }))
}

fn outline(corners: &[DVec2]) -> Vec<ShapeRecord> {
    let corners: Vec<_> = corners.iter().map(|corner| in_twips(*corner)).collect();
    let mut records = vec![ShapeRecord::StyleChange(Box::new(StyleChangeData {
        move_to: corners.first().map(|&[x, y]| Point::new(Twips::new(x), Twips::new(y))),
        fill_style_0: None,
        fill_style_1: Some(1),
        line_style: None,
        new_styles: None,
    }))];
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let edge = [to[0] - from[0], to[1] - from[1]];
        let pieces = edge[0].abs().max(edge[1].abs()) / LONGEST_EDGE_TWIPS + 1;
        let delta = |piece| edge.map(|side| Twips::new(side * (piece + 1) / pieces - side * piece / pieces));
        records.extend((0..pieces).map(delta).map(|[x, y]| ShapeRecord::StraightEdge { delta: PointDelta::new(x, y) }));
    }
    records
}

fn in_twips(point: DVec2) -> [i32; 2] {
    (point * TWIPS_PER_PIXEL).round().to_array().map(|twips| twips as i32)
}

/// From (0, 0) to a corner.
pub(super) fn rectangle(corner: DVec2) -> Rectangle<Twips> {
    let [x_max, y_max] = in_twips(corner).map(Twips::new);
    Rectangle { x_min: Twips::ZERO, x_max, y_min: Twips::ZERO, y_max }
}

/// Rounded, where the `swf` crate would truncate.
pub(super) fn matrix(matrix: &DAffine2) -> Matrix {
    let [a, b, c, d] = matrix.matrix2.to_cols_array().map(|term| Fixed16::from_bits((term * 65_536.0).round() as i32));
    let [tx, ty] = in_twips(matrix.translation).map(Twips::new);
    Matrix { a, b, c, d, tx, ty }
}

/// A placing that sets nothing else.
pub(super) fn place(action: PlaceObjectAction, depth: u16) -> PlaceObject<'static> {
    PlaceObject {
        version: 2,
        action,
        depth,
        matrix: None,
        color_transform: None,
        ratio: None,
        name: None,
        clip_depth: None,
        class_name: None,
        filters: None,
        background_color: None,
        blend_mode: None,
        clip_actions: None,
        has_image: false,
        is_bitmap_cached: None,
        is_visible: None,
        amf_data: None,
    }
}
