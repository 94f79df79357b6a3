//! What the flat targets share: every part's place on the stage, taken from the engine's poses.
//!
//! CSS, Flash and classic Tahiti have no skeleton. A [`Film`] gives them pictures, and for each moment a list of
//! where those are; [`Stack`] sorts these into slots that never change order; [`thin`] drops the keys that a
//! straight line replaces.

mod buttons;
mod keys;
mod lettering;
mod masks;
mod prerender;
mod puppet;
mod scenery;
mod stack;
mod states;
mod triangles;
mod weigh;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine2, DVec2};
use image::RgbaImage;
use indexmap::{IndexMap, IndexSet};
use moorea_engine::unstable::{Action, ActionId, Draw, Geometry, Mesh, TextureId, TimedEvent};
use moorea_engine::{Blend, DrawList, Part};

use crate::bake::TOLERANCE_PIXELS;
use crate::excerpt::Excerpt;
use crate::prepare::{Prepared, Source};
use crate::{ExportError, Note, Progress};
pub(crate) use buttons::{Area, Button, Buttons, Entry, Staging};
pub(crate) use keys::{Placing, round_to, thin};
pub(crate) use lettering::Lettering;
use masks::Cast;
pub(crate) use prerender::Lack;
use puppet::Puppet;
pub(crate) use scenery::{Place, Scenery, interleave};
pub(crate) use stack::Stack;
pub(crate) use states::Carry;
pub(crate) use triangles::{cut_triangle, folded_share, from_unit_triangle, thickened};

/// How far a dropped key may leave a corner on a whole frame. People stop on those and compare them, and the full
/// tolerance shows on a sharp edge.
pub(crate) const ON_FRAME_PIXELS: f64 = TOLERANCE_PIXELS / 2.0;
pub(crate) const ALPHA_TOLERANCE: f64 = 1.0 / 255.0;
/// How long before a moment its arrival is posed: too short to see, and longer than the engine's own rounding.
pub(crate) const INSTANT_FRAMES: f64 = 1e-4;
const MOST_POINTS: usize = 50_000_000;

/// One of the chosen actions, or the setup pose of a project that has none.
pub(crate) struct Clip {
    id: Option<ActionId>,
    pub name: String,
    /// 0 is a still pose.
    pub length: u32,
    /// 0 loops.
    pub plays: u32,
    pub speed: f64,
    pub events: Vec<TimedEvent>,
    /// For a button's state.
    setting: Option<states::Setting>,
}

impl Clip {
    pub fn all(source: &Source) -> Vec<Self> {
        if source.actions.is_empty() {
            return vec![Self::setup()];
        }
        let clip =
            |action: &Arc<Action>| Self { events: source.rig.events(action.id, &source.skins), ..Self::of(action) };
        source.actions.iter().map(clip).collect()
    }

    fn setup() -> Self {
        Self { id: None, name: "setup".into(), length: 0, plays: 1, speed: 1.0, events: Vec::new(), setting: None }
    }

    fn of(action: &Action) -> Self {
        Self {
            id: Some(action.id),
            name: action.name.clone(),
            length: action.length,
            plays: if action.length == 0 { 1 } else { action.plays },
            speed: action.speed,
            ..Self::setup()
        }
    }

    /// From 0 to its length, both included, with `steps` to a frame.
    pub fn moments(&self, steps: u32) -> Vec<f64> {
        (0..=self.length * steps).map(|step| f64::from(step) / f64::from(steps)).collect()
    }
}

/// What stays the same while a piece moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    /// The node of the rig that shows it.
    pub node: usize,
    /// An index into [`Film::pictures`].
    pub picture: usize,
    /// An index into [`Film::meshes`].
    pub mesh: Option<usize>,
    pub blend: Blend,
}

/// An image or a mesh at one moment.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Piece {
    pub look: Look,
    pub alpha: f64,
    pub tint: [f64; 3],
    /// For an image.
    pub stage_from_picture: DAffine2,
    /// For an image: the point of the picture that its layer turns about.
    pub pivot: DVec2,
    /// For a mesh: its vertices on the stage.
    pub points: Vec<DVec2>,
    /// The pieces whose alphas cut it. It is empty where they are pre-rendered into its picture.
    pub masks: Vec<Piece>,
}

impl Piece {
    /// Whether `next` is in the same place, as far as a mesh's vertices or some points of an image show.
    pub fn joins(&self, next: &Self, corners: impl IntoIterator<Item = DVec2>) -> bool {
        let on_stage = |at| [self, next].map(|piece| piece.stage_from_picture.transform_point2(at));
        let vertices = self.points.iter().zip(&next.points).map(|(a, b)| [*a, *b]);
        corners.into_iter().map(on_stage).chain(vertices).all(|[a, b]| a.distance(b) < ON_FRAME_PIXELS)
    }
}

/// A mesh's triangles on its picture.
pub(crate) struct PictureMesh {
    /// One a vertex, in the picture's pixels.
    pub texels: Vec<DVec2>,
    pub triangles: Vec<[usize; 3]>,
}

/// A piece from one moment until the next.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub from: Piece,
    /// Where it has got to an instant before the next moment. It differs from that moment's piece at a jump.
    pub to: Piece,
}

type LackOf<'a> = dyn Fn(&Part) -> Option<Lack> + 'a;

/// Poses clips, and gathers the pictures that they show.
pub(crate) struct Film<'a> {
    prepared: &'a Prepared,
    progress: &'a Progress,
    /// Why the target cannot draw a part as it is.
    lack_of: Box<LackOf<'a>>,
    /// What is being filmed: the whole rig, all but its scenery, or one button.
    puppet: Puppet,
    /// Pixels of a pre-rendered picture to one of the stage.
    pub prerender_scale: f64,
    /// Whether pieces are recorded with no masks, and even while a mask hides them.
    pub is_uncut: bool,
    /// With straight alpha, and two clear pixels on each side.
    pub pictures: IndexSet<RgbaImage>,
    picture_of: HashMap<TextureId, usize>,
    /// By the mesh's address and its texture.
    meshes: IndexMap<(*const Mesh, TextureId), PictureMesh>,
    /// The pictures that were made for each node, and why.
    prerendered: IndexMap<(usize, Lack), IndexSet<usize>>,
    prerendered_pixels: usize,
    points_recorded: usize,
}

impl<'a> Film<'a> {
    pub fn new(
        prepared: &'a Prepared,
        lack_of: impl Fn(&Part) -> Option<Lack> + 'a,
        progress: &'a Progress,
    ) -> Result<Self, ExportError> {
        let Source { rig, skins, .. } = &prepared.source;
        Ok(Self {
            prepared,
            progress,
            lack_of: Box::new(lack_of),
            puppet: Puppet::new(Excerpt::around(rig, 0..rig.nodes().len())?, skins),
            prerender_scale: prepared.source.options.scale,
            is_uncut: false,
            pictures: IndexSet::new(),
            picture_of: HashMap::new(),
            meshes: IndexMap::new(),
            prerendered: IndexMap::new(),
            prerendered_pixels: 0,
            points_recorded: 0,
        })
    }

    pub fn mesh(&self, index: usize) -> &PictureMesh {
        &self.meshes[index]
    }

    /// What shows at each of the rising `moments` of a clip, back to front. A pre-rendered piece is held for
    /// `hold` moments.
    pub fn record(&mut self, clip: &Clip, moments: &[f64], hold: usize) -> Result<Vec<Vec<Step>>, ExportError> {
        self.record_cast(Cast::Drawn, clip, moments, hold)
    }

    fn record_cast(
        &mut self,
        cast: Cast,
        clip: &Clip,
        moments: &[f64],
        hold: usize,
    ) -> Result<Vec<Vec<Step>>, ExportError> {
        let lacks = self.lacks(cast, clip, moments.iter().copied().step_by(hold))?;
        let lack_at = |part: &Part| lacks.get(&(part.draw().node, part.draw().texture_id)).copied();
        let (mut shots, mut list) = (Vec::<Vec<Step>>::new(), DrawList::default());
        let mut stand_ins: HashMap<usize, Option<Piece>> = HashMap::new();
        for (index, &moment) in moments.iter().enumerate() {
            if index.is_multiple_of(hold) {
                stand_ins.clear();
            }
            let mut arrivals = HashMap::new();
            if let Some(next) = moments.get(index + 1) {
                self.draw(cast, clip, next - INSTANT_FRAMES, &mut list)?;
                let pieces = list.parts().filter(|part| lack_at(part).is_none()).filter_map(|part| self.piece(&part));
                arrivals.extend(pieces.map(|piece| (piece.look, piece)));
            }
            self.draw(cast, clip, moment, &mut list)?;
            let (mut shot, mut backdrop) = (Vec::new(), prerender::Backdrop::default());
            let parts: Vec<Part> = list.parts().collect();
            for (span, lack) in masks::spans(&list, lack_at) {
                let first = &parts[span.start];
                let piece = match (lack, stand_ins.get(&first.draw().node)) {
                    (None, _) => self.piece(first),
                    (Some(_), Some(stand_in)) => stand_in.clone(),
                    (Some(lack), None) => {
                        let stand_in = self.prerender(&parts, span, lack, &mut backdrop)?;
                        stand_ins.entry(first.draw().node).or_insert(stand_in).clone()
                    }
                };
                let arrival = |from: &Piece| arrivals.remove(&from.look).filter(|_| lack.is_none());
                let to = piece.as_ref().and_then(arrival);
                shot.extend(piece.map(|from| Step { to: to.unwrap_or_else(|| from.clone()), from }));
            }
            self.count(&shot, clip)?;
            shots.push(shot);
        }
        Ok(shots)
    }

    /// One for each pre-rendered layer. `bytes_of` says what a picture costs.
    pub fn notes(&self, bytes_of: impl Fn(&RgbaImage) -> Result<usize, ExportError>) -> Result<Vec<Note>, ExportError> {
        let note = |((node, lack), pictures): (&(usize, Lack), &IndexSet<usize>)| {
            self.progress.check()?;
            let bytes = pictures.iter().map(|picture| bytes_of(&self.pictures[*picture])).sum::<Result<_, _>>()?;
            Ok(Note::PreRendered { layer: self.prepared.source.rig.path(*node), reason: lack.reason().into(), bytes })
        };
        self.prerendered.iter().map(note).collect()
    }

    /// A part that is pre-rendered on one frame of a clip is so on all, or its sharpness would flicker.
    fn lacks(
        &mut self,
        cast: Cast,
        clip: &Clip,
        moments: impl Iterator<Item = f64>,
    ) -> Result<HashMap<(usize, TextureId), Lack>, ExportError> {
        let (mut lacks, mut list) = (HashMap::new(), DrawList::default());
        for moment in moments {
            self.draw(cast, clip, moment, &mut list)?;
            for part in list.parts() {
                let lack = if cast == Cast::Masks { masks::lack_of_mask(&part) } else { (self.lack_of)(&part) };
                if let Some(lack) = lack {
                    let worst = lacks.entry((part.draw().node, part.draw().texture_id)).or_insert(lack);
                    *worst = lack.max(*worst);
                }
            }
        }
        Ok(lacks)
    }

    fn draw(&mut self, cast: Cast, clip: &Clip, frame: f64, list: &mut DrawList) -> Result<(), ExportError> {
        if let Some(setting) = &clip.setting {
            setting.draw(frame, &mut self.puppet, list);
        } else {
            self.puppet.set(clip.id, frame);
            self.puppet.draw(list);
        }
        if cast == Cast::Masks {
            masks::list_masks(&self.puppet, list);
        } else if self.is_uncut {
            masks::list_uncut(&self.puppet, |node| clip.setting.as_ref().is_none_or(|it| it.takes(node)), list);
        }
        self.sharpen(list);
        self.progress.check()
    }

    /// Gives shapes and text the textures that were drawn at the export's scale.
    fn sharpen(&self, list: &mut DrawList) {
        let sharpen = |draw: &mut Draw| {
            let packed = self.prepared.textures.by_id.get(&draw.texture_id);
            if let Some(redrawn) = packed.and_then(|packed| packed.cutout.redrawn.as_ref()) {
                draw.texture = Arc::clone(redrawn);
            }
        };
        list.pictures_mut().for_each(sharpen);
    }

    fn stage_origin(&self) -> DVec2 {
        self.prepared.source.rig.document().stage.origin.map(f64::from).into()
    }

    /// A part of the current pose, as it is. `None` if its numbers have overflowed, when the engine draws nothing.
    fn piece(&mut self, part: &Part) -> Option<Piece> {
        let (draw, origin, masks) = (part.draw(), self.stage_origin(), self.mask_pieces(part)?);
        let cutout = &self.prepared.textures.by_id.get(&draw.texture_id)?.cutout;
        let add_picture = || self.pictures.insert_full(cutout.pixels.clone()).0;
        let picture = *self.picture_of.entry(draw.texture_id).or_insert_with(add_picture);
        let region_from_picture =
            DAffine2::from_scale_angle_translation(cutout.texel, 0.0, cutout.corner - draw.texture.offset());
        let mut piece = Piece {
            look: Look { node: draw.node, picture, mesh: None, blend: draw.blend },
            alpha: draw.alpha,
            tint: draw.tint,
            stage_from_picture: DAffine2::IDENTITY,
            pivot: DVec2::ZERO,
            points: Vec::new(),
            masks,
        };
        match &draw.geometry {
            Geometry::Quad(document_from_region) => {
                let document_from_picture = document_from_region * region_from_picture;
                let pivot =
                    document_from_picture.inverse().transform_point2(self.puppet.node(draw.node).world.translation);
                piece.stage_from_picture = DAffine2::from_translation(origin) * document_from_picture;
                piece.pivot = if pivot.is_finite() { pivot } else { DVec2::ZERO };
            }
            Geometry::Mesh { mesh, .. } => {
                let entry = self.meshes.entry((Arc::as_ptr(mesh), draw.texture_id));
                piece.look.mesh = Some(entry.index());
                let texel = |uv: &DVec2| region_from_picture.inverse().transform_point2(uv * draw.texture.size());
                entry.or_insert_with(|| PictureMesh {
                    texels: mesh.uvs.iter().map(texel).collect(),
                    triangles: mesh.triangles.iter().map(|triangle| triangle.map(|index| index as usize)).collect(),
                });
                piece.points = part.points().map(|point| point + origin).collect();
            }
        }
        (piece.stage_from_picture.is_finite() && piece.points.iter().all(|point| point.is_finite())).then_some(piece)
    }

    fn count(&mut self, shot: &[Step], clip: &Clip) -> Result<(), ExportError> {
        const POINTS_IN_A_PIECE: usize = 10;
        let pieces = shot.iter().flat_map(|step| step.from.masks.iter().chain([&step.from]));
        self.points_recorded += pieces.map(|piece| piece.points.len() + POINTS_IN_A_PIECE).sum::<usize>();
        if self.points_recorded > MOST_POINTS {
            let cause = "there are too many frames of too many parts to flatten; export fewer or shorter actions";
            return Err(ExportError::Limit(format!("action {:?}: {cause}", clip.name)));
        }
        Ok(())
    }
}

/// A picture's width and height.
pub(crate) fn size_of(picture: &RgbaImage) -> DVec2 {
    DVec2::new(picture.width().into(), picture.height().into())
}
