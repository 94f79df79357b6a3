//! Turns what a moment shows into things to place: pictures, clip layers, buttons, and the sprites of their states.

use std::collections::HashMap;

use glam::DAffine2;
use indexmap::IndexSet;
use swf::{CharacterId, Matrix};

use super::library::Library;
use super::switches;
use super::timeline::{Frame, Item, Placed};
use crate::ExportError;
use crate::flat::{Area, Buttons, Carry, Entry, Piece, Staging, Step};

/// One frame of the main timeline.
#[derive(Default)]
pub(super) struct Moment {
    pub shot: Vec<Step>,
    pub staging: Staging,
    /// Every mask, where a state moves one or is cut by one.
    pub masks: Vec<Step>,
    pub label: Option<String>,
    pub script: Vec<u8>,
}

pub(super) struct Dresser<'a, 'b> {
    library: &'b mut Library<'a>,
    buttons: &'b Buttons,
    /// For each of [`Buttons::layers`]: its sprite, and the masks that cut it from outside its state.
    players: Vec<(CharacterId, IndexSet<usize>)>,
    /// By what they hold, and the states that empty them.
    gates: HashMap<(CharacterId, Vec<usize>), CharacterId>,
    /// By button and shape.
    areas: HashMap<(usize, usize), (CharacterId, DAffine2)>,
    /// By mask, the sprite that it was last given, and what that holds.
    switching_clips: HashMap<usize, (CharacterId, Vec<(CharacterId, Matrix)>)>,
}

impl<'a, 'b> Dresser<'a, 'b> {
    pub fn new(library: &'b mut Library<'a>, buttons: &'b Buttons) -> Result<Self, ExportError> {
        let (players, gates, areas, switching_clips) = Default::default();
        let mut dresser = Self { library, buttons, players, gates, areas, switching_clips };
        dresser.players = (0..buttons.layers.len()).map(|layer| dresser.player(layer)).collect::<Result<_, _>>()?;
        Ok(dresser)
    }

    pub fn frame(&mut self, moment: Moment) -> Result<Frame, ExportError> {
        let (mut steps, mut items) = (moment.shot.iter(), Vec::new());
        for &entry in &moment.staging.entries {
            items.extend(match entry {
                Entry::Piece(_) => steps.next().map(|step| self.piece(&step.from, &moment.staging)).transpose()?,
                Entry::State(layer) => self.state_layer(layer, &moment)?,
                Entry::Area(button) => moment.staging.areas[button].map(|area| self.area(button, area)).transpose()?,
            });
        }
        Ok(Frame { items, label: moment.label, script: moment.script })
    }

    pub fn piece(&mut self, piece: &Piece, staging: &Staging) -> Result<Item, ExportError> {
        let mut placed = self.picture(piece, piece.masks.iter())?;
        placed.character = self.gate(placed.character, piece, staging)?;
        let clips = piece.masks.iter().map(|mask| self.clip(mask, staging));
        Ok(Item::new(Entry::Piece(piece.look), placed, clips.collect::<Result<Vec<_>, _>>()?))
    }

    /// A clip layer has no alpha, so the piece takes that of its masks.
    fn picture<'m>(&mut self, piece: &Piece, masks: impl Iterator<Item = &'m Piece>) -> Result<Placed, ExportError> {
        let alpha = masks.fold(piece.alpha, |alpha, mask| alpha * mask.alpha);
        let placed = Placed::new(self.library.character(piece)?, &piece.stage_from_picture).coloured(piece.tint, alpha);
        Ok(Placed { blend: piece.look.blend, ..placed })
    }

    fn outline(&mut self, mask: &Piece) -> Result<Placed, ExportError> {
        Ok(Placed::new(self.library.silhouette(mask.look.picture)?, &mask.stage_from_picture))
    }

    /// A piece's character, inside a sprite that hides it if some state replaces it.
    fn gate(&mut self, character: CharacterId, piece: &Piece, staging: &Staging) -> Result<CharacterId, ExportError> {
        let offered = self.buttons.replacing(piece.look.node).iter().copied().filter(|state| staging.offers(*state));
        let key = (character, offered.collect::<Vec<_>>());
        if let Some(id) = key.1.is_empty().then_some(&character).or_else(|| self.gates.get(&key)) {
            return Ok(*id);
        }
        let items = vec![Item::new(Entry::Piece(piece.look), Placed::new(character, &DAffine2::IDENTITY), [])];
        let open = Frame { items, label: None, script: switches::gate(&key.1).finish()? };
        let id = self.library.sprite(vec![open, Frame::default()])?;
        self.gates.insert(key, id);
        Ok(id)
    }

    /// A clip layer has one depth. Where a state moves its mask, that holds a sprite of the mask's every form.
    fn clip(&mut self, mask: &Piece, staging: &Staging) -> Result<(usize, Placed), ExportError> {
        let (node, own) = (mask.look.node, self.outline(mask)?);
        let carried = self.buttons.layers.iter().zip(&staging.carries).enumerate();
        let carried = carried.filter(|(_, (layer, _))| layer.is_mask && layer.node == node);
        let form = |(index, (_, carry)): (usize, (_, &Option<Carry>))| {
            Some((Entry::State(index), Placed::new(self.players[index].0, &carry.as_ref()?.stage_from_setting)))
        };
        let mut forms: Vec<_> = carried.filter_map(form).collect();
        if forms.is_empty() {
            return Ok((node, own));
        }
        forms.push((Entry::Piece(mask.look), Placed { character: self.gate(own.character, mask, staging)?, ..own }));
        let held: Vec<_> = forms.iter().map(|(_, form)| (form.character, form.matrix)).collect();
        let id = match self.switching_clips.get(&node) {
            Some((id, last)) if *last == held => *id,
            _ => {
                let items = forms.into_iter().map(|(entry, form)| Item::new(entry, form, [])).collect();
                self.library.sprite(vec![Frame { items, ..Frame::default() }])?
            }
        };
        self.switching_clips.insert(node, (id, held));
        Ok((node, Placed::new(id, &DAffine2::IDENTITY)))
    }

    /// `None` while one of its masks shows nothing.
    fn state_layer(&mut self, index: usize, moment: &Moment) -> Result<Option<Item>, ExportError> {
        let (sprite, outer_masks) = &self.players[index];
        let find = |node: &usize| moment.masks.iter().map(|step| &step.from).find(|mask| mask.look.node == *node);
        let masks: Option<Vec<&Piece>> = outer_masks.iter().map(find).collect();
        let Some((masks, carry)) = masks.zip(moment.staging.carries[index]) else { return Ok(None) };
        let alpha = masks.iter().fold(carry.alpha, |alpha, mask| alpha * mask.alpha);
        let placed = Placed::new(*sprite, &carry.stage_from_setting).coloured(carry.tint, alpha);
        let clips = masks.into_iter().map(|mask| self.clip(mask, &moment.staging));
        Ok(Some(Item::new(Entry::State(index), placed, clips.collect::<Result<Vec<_>, _>>()?)))
    }

    /// The sprite that plays a state's layer.
    fn player(&mut self, index: usize) -> Result<(CharacterId, IndexSet<usize>), ExportError> {
        let layer = &self.buttons.layers[index];
        let state = &self.buttons.states[layer.state];
        let count = layer.shots.len().saturating_sub(1) as f64;
        let script = switches::player(layer.state, count, state.clip.plays).finish()?;
        let (mut frames, mut outer_masks) = (vec![Frame { script, ..Frame::default() }], IndexSet::new());
        for shot in &layer.shots {
            let mut items = Vec::new();
            for piece in shot.iter().map(|step| &step.from) {
                let (inner, outer): (Vec<_>, Vec<_>) = piece.masks.iter().partition(|it| state.replaces(it.look.node));
                outer_masks.extend(outer.iter().map(|mask| mask.look.node));
                let placed =
                    if layer.is_mask { self.outline(piece)? } else { self.picture(piece, inner.iter().copied())? };
                let clips = inner.into_iter().map(|mask| self.outline(mask).map(|clip| (mask.look.node, clip)));
                items.push(Item::new(Entry::Piece(piece.look), placed, clips.collect::<Result<Vec<_>, _>>()?));
            }
            frames.push(Frame { items, ..Frame::default() });
        }
        Ok((self.library.sprite(frames)?, outer_masks))
    }

    fn area(&mut self, index: usize, area: Area) -> Result<Item, ExportError> {
        let button = &self.buttons.all[index];
        let (id, shape_from_character) = match self.areas.get(&(index, area.shape)) {
            Some(known) => *known,
            None => self.library.button(&button.shapes[area.shape], switches::reactions(index, button))?,
        };
        self.areas.insert((index, area.shape), (id, shape_from_character));
        let placed = Placed::new(id, &(area.stage_from_shape * shape_from_character));
        Ok(Item::new(Entry::Area(index), Placed { name: Some(switches::instance_name(index)), ..placed }, []))
    }
}
