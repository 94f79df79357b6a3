//! Dragging rows: where they would land, and what that does.

use std::sync::Arc;

use eframe::egui::{CursorIcon, DragAndDrop, PointerButton, Rect, Response, Ui};
use moorea_engine::unstable::{LayerId, Symbol};

use super::Listing;
use crate::edit::layers::name_of;
use crate::edit::order::{self, Restack};
use crate::edit::pose::Target;
use crate::edit::{layers, reparent};
use crate::state::{Editor, Notice, OutlineRow};
use crate::theme::{color, size};
use crate::widgets;

/// In the tree, the share of a row at its top and at its bottom that means "beside" and not "into".
const EDGE: f32 = 0.25;

pub struct DraggedLayers(pub Vec<LayerId>);

/// Where the pointer would drop layers.
#[derive(Clone, Copy)]
pub struct Landing {
    listing: Listing,
    side: Side,
    layer: LayerId,
    /// The row, from its indent on.
    rect: Rect,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    Into,
    After,
}

pub fn begin(row: &Response, layers: &[LayerId]) {
    if row.drag_started_by(PointerButton::Primary) {
        DragAndDrop::set_payload(&row.ctx, DraggedLayers(layers.to_vec()));
    }
}

pub fn dragged(ui: &Ui) -> Option<Arc<DraggedLayers>> {
    DragAndDrop::payload(ui.ctx())
}

/// The landing at row `index`, if the pointer is on it, or below it and it is the last.
pub fn landing(ui: &Ui, listing: Listing, rows: &[OutlineRow], index: usize, rect: Rect) -> Option<Landing> {
    let height = (ui.pointer_latest_pos()?.y - rect.top()) / rect.height();
    let (row, next) = (rows.get(index)?, rows.get(index + 1));
    let edge = if listing == Listing::Tree { EDGE } else { 0.5 };
    let (side, row) = match height {
        ..0.0 => return None,
        // Below the list is the top level.
        1.0.. if next.is_none() => (Side::After, rows.iter().rfind(|row| row.depth == 0)?),
        1.0.. => return None,
        _ if height < edge => (Side::Before, row),
        _ if height < 1.0 - edge || next.is_some_and(|next| next.depth > row.depth) => (Side::Into, row),
        _ => (Side::After, row),
    };
    let indent = if side == Side::Into { 0.0 } else { size::GAP + row.depth as f32 * size::PADDING };
    Some(Landing { listing, side, layer: row.layer.id, rect: rect.with_min_x(rect.left() + indent) })
}

/// Shows where `dragged` would land, and lands them there when the button is released.
pub fn offer(ui: &Ui, editor: &mut Editor, symbol: &Symbol, dragged: &[LayerId], landing: Option<Landing>, area: Rect) {
    match dragged {
        [only] => widgets::drag_label(ui, name_of(symbol, *only)),
        several => widgets::drag_label(ui, &format!("{} layers", several.len())),
    }
    let is_allowed = |at: &Landing| at.listing == Listing::DrawOrder || reparent::can_adopt(symbol, at.layer, dragged);
    let Some(landing) = landing.filter(is_allowed) else {
        let is_on_child = landing.is_some_and(|at| !dragged.contains(&at.layer));
        if is_on_child && ui.input(|input| input.pointer.primary_released()) {
            editor.notice = Some(Notice::Problem(reparent::CYCLE.to_owned()));
        }
        return ui.set_cursor_icon(CursorIcon::NoDrop);
    };
    let line = |y: f32| ui.painter_at(area).hline(landing.rect.x_range(), y, (2.0, color::ACCENT_BRIGHT));
    match landing.side {
        Side::Before => drop(line(landing.rect.top().max(area.top() + 1.0))),
        Side::After => drop(line(landing.rect.bottom())),
        Side::Into => widgets::paint_drop_target(ui, landing.rect),
    }
    if !ui.input(|input| input.pointer.primary_released()) {
        return;
    }
    match landing.listing {
        Listing::Tree => land_in_tree(editor, symbol, dragged, landing),
        Listing::DrawOrder => {
            let order = order::at(symbol, editor.target());
            editor.restack(dragged, gap_beside(&order, |layer| layer == landing.layer, landing.side));
        }
    }
}

/// A new parent leaves the drawing alone, since a rig's parts overlap in an order of their own. A drop among the
/// layers' own siblings can only mean a new place in the setup order.
fn land_in_tree(editor: &mut Editor, symbol: &Symbol, dragged: &[LayerId], landing: Landing) {
    let parent_of = |layer| symbol.layer(layer).and_then(|layer| layer.parent);
    let parent = if landing.side == Side::Into { Some(landing.layer) } else { parent_of(landing.layer) };
    if reparent::outermost(symbol, dragged).into_iter().any(|layer| parent_of(layer) != parent) {
        let moment = editor.target();
        editor.try_edit("Change parent", |document| reparent::set_parent(document, dragged, parent, moment));
    } else if landing.side != Side::Into {
        let family = layers::with_descendants(symbol, &[landing.layer]);
        let how = gap_beside(&order::at(symbol, Target::Setup), |layer| family.contains(&layer), landing.side);
        let moved = Vec::from_iter(layers::with_descendants(symbol, dragged));
        editor.edit("Change draw order", |document| order::restack(document, &moved, how, Target::Setup));
    }
}

fn gap_beside(order: &[LayerId], is_neighbour: impl Fn(LayerId) -> bool, side: Side) -> Restack {
    let mut layers = order.iter().copied();
    let gap = if side == Side::Before {
        layers.position(is_neighbour)
    } else {
        layers.rposition(is_neighbour).map(|at| at + 1)
    };
    Restack::ToGap(gap.unwrap_or(0))
}
