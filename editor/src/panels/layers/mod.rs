//! The layers, as a tree of parents or in the order that they are drawn.

mod drop;
mod rows;

use std::collections::HashSet;

use eframe::egui::{Modifiers, Response, Ui};
use moorea_engine::unstable::{Document, LayerId};

use super::{SelectionFollower, layer_icon, library, mask_marks};
use crate::command::Command::{self, *};
use crate::edit::pose::Target;
use crate::edit::rig::ik;
use crate::edit::{layers, order};
use crate::state::{Editor, OutlineRow, Selection};
use crate::theme::{color, icon, size};
use crate::widgets::{self, Fold, InlineRename, Row, RowResponse, Switch};

const HIDE_SWITCH: usize = 0;
const LOCK_SWITCH: usize = 1;
const SOLO_SWITCH: usize = 2;

const CONTEXT_MENU: &[&[Command]] = &[
    &[Cut, Copy, Paste],
    &[RenameLayer, DuplicateLayers, Delete],
    &[GroupLayers, Unparent, SelectChildren],
    &[MaskLayers, ClipLayers],
    &[AttachToBone, CreateIk, MirrorLimb],
    &[MakeSymbol, BreakApart, EditInPlace, UseAsVariant, MakeButton],
    &[BringToFront, BringForward, SendBackward, SendToBack],
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Listing {
    #[default]
    Tree,
    DrawOrder,
}

#[derive(Default)]
pub struct Layers {
    listing: Listing,
    search: String,
    folded: HashSet<LayerId>,
    follower: SelectionFollower,
    rename: InlineRename<LayerId>,
    wants_search: bool,
    /// As last shown.
    hovered: Option<LayerId>,
}

impl Layers {
    pub(super) fn run(&mut self, command: Command, editor: &Editor) {
        let primary = editor.selection.primary().and_then(|layer| editor.document().root().layer(layer));
        match (command, primary) {
            (FindLayer, _) => self.wants_search = true,
            (RenameLayer, Some(layer)) => {
                if !widgets::matches_search(&layer.name, &self.search) {
                    self.search.clear();
                }
                self.rename.begin(layer.id, &layer.name);
            }
            _ => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let document = editor.document().clone();
        widgets::toolbar(ui, |ui| self.toolbar(ui));
        self.footer(ui, editor);
        if document.root().layers.is_empty() {
            return widgets::empty_note(ui, "Each picture that you add becomes a layer.");
        }
        let wanted = self.follower.newly_selected(editor).or(self.rename.beginning());
        for above in wanted.into_iter().flat_map(|layer| document.root().ancestors(layer)) {
            self.folded.remove(&above);
        }
        let rows = match self.listing {
            Listing::Tree => rows::tree(document.root(), &self.folded, &self.search),
            Listing::DrawOrder => rows::draw_order(document.root(), editor.target(), &self.search),
        };
        if rows.is_empty() {
            return widgets::empty_note(ui, "No layer has that name.");
        }
        let reveal = wanted.and_then(|layer| rows.iter().position(|row| row.layer.id == layer));
        self.list(ui, editor, &document, &rows, reveal);
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        for (listing, icon, name, hint) in [
            (Listing::Tree, icon::TREE_STRUCTURE, "Tree", "Tree: drag a layer onto another to make it its child"),
            (Listing::DrawOrder, icon::STACK, "Order of drawing", "Order of drawing, front to back: drag to change it"),
        ] {
            if widgets::icon_button(ui, icon, name, self.listing == listing).on_hover_text(hint).clicked() {
                (self.listing, self.follower) = (listing, SelectionFollower::default());
            }
        }
        ui.add_space(size::GAP_SMALL);
        let search = widgets::search_field(ui, "Search layers", &mut self.search);
        if std::mem::take(&mut self.wants_search) {
            search.request_focus();
        }
        if search.changed() {
            self.follower = SelectionFollower::default();
        }
    }

    fn footer(&self, ui: &mut Ui, editor: &mut Editor) {
        widgets::footer(ui, "layer buttons", |ui| {
            for command in [ImportImages, NewLayer, GroupLayers, DuplicateLayers, MaskLayers] {
                command.button(ui, editor);
            }
            widgets::right_aligned(ui, |ui| {
                Delete.button(ui, editor);
                if !editor.solo().is_empty() && widgets::toggle_button(ui, icon::CROSSHAIR, "End solo", true).clicked()
                {
                    editor.set_solo(Vec::new());
                }
            });
        });
        if self.listing == Listing::DrawOrder {
            let meaning = match order::destination(editor.document(), editor.target()) {
                Target::Setup => "Dragging changes the setup order".to_owned(),
                Target::Key { frame, .. } => format!("Dragging keys the order at frame {frame}"),
            };
            widgets::footer(ui, "meaning of a drag", |ui| widgets::side_note(ui, &meaning));
        }
    }

    fn list(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        document: &Document,
        rows: &[OutlineRow],
        reveal: Option<usize>,
    ) {
        let area = ui.available_rect_before_wrap();
        let (mut landing, mut has_scrolled, mut hovered) = (None, false, None);
        let dragged = drop::dragged(ui);
        widgets::list(ui, rows.len(), reveal, |ui, index| {
            let Some(row) = rows.get(index) else { return };
            let shown = mask_marks::marked(self.row(editor, row), editor, row.layer, self.hovered).show(ui);
            hovered = hovered.or(shown.response.contains_pointer().then_some(row.layer.id));
            self.follow_pointer(ui, editor, rows, index, &shown.response);
            self.apply_buttons(ui, editor, row, &shown);
            library::accept_drop_on_layer(ui, editor, &shown.response, row.layer.id);
            if dragged.is_some() {
                if !std::mem::replace(&mut has_scrolled, true) {
                    widgets::scroll_while_dragging(ui);
                }
                landing = drop::landing(ui, self.listing, rows, index, shown.response.rect).or(landing);
            }
        });
        if std::mem::replace(&mut self.hovered, hovered) != hovered {
            ui.request_repaint();
        }
        if let Some(dragged) = dragged {
            drop::offer(
                ui,
                editor,
                document.root(),
                &dragged.0,
                landing.filter(|_| ui.rect_contains_pointer(area)),
                area,
            );
        }
    }

    fn row<'a>(&self, editor: &Editor, row: &OutlineRow<'a>) -> Row<'a> {
        let layer = row.layer;
        let fold = match (row.has_children, self.folded.contains(&layer.id)) {
            _ if self.listing == Listing::DrawOrder => Fold::None,
            (true, true) if self.search.is_empty() => Fold::Closed,
            (true, false) if self.search.is_empty() => Fold::Open,
            _ => Fold::Leaf,
        };
        let (eye, hide) = if layer.hidden { (icon::EYE_SLASH, "Show") } else { (icon::EYE, "Hide") };
        let (padlock, lock) =
            if layer.locked { (icon::LOCK_SIMPLE, "Unlock") } else { (icon::LOCK_SIMPLE_OPEN, "Lock") };
        let is_unseen = editor.posed_scene().is_ok_and(|scene| scene.layer_pose(layer.id).is_some_and(|it| it.hidden));
        let is_target = ik::all(editor.document().root()).any(|(_, ik)| ik.target == layer.id);
        Row::new(&layer.name)
            .accessible_name(format!("Layer {}", layer.name))
            .icon(layer_icon(editor.document(), layer))
            .icon_tint(if is_target { Some(color::IK_TARGET) } else { layer.bone_colour.map(color::of_user) })
            .tree(row.depth, fold)
            .switch(Switch { icon: eye, name: hide, on: layer.hidden })
            .switch(Switch { icon: padlock, name: lock, on: layer.locked })
            .switch(Switch { icon: icon::CROSSHAIR, name: "Solo", on: editor.solo().contains(&layer.id) })
            .selected(editor.selection.contains(layer.id))
            .dimmed(is_unseen || !widgets::matches_search(&layer.name, &self.search))
            .draggable()
    }

    fn follow_pointer(&mut self, ui: &Ui, editor: &mut Editor, rows: &[OutlineRow], index: usize, row: &Response) {
        let Some(layer) = rows.get(index).map(|row| row.layer) else { return };
        let modifiers = ui.input(|input| input.modifiers);
        if row.double_clicked() && modifiers.is_none() && editor.selection.layers() == [layer.id] {
            self.rename.begin(layer.id, &layer.name);
        } else if row.clicked() {
            select(&mut editor.selection, rows, index, modifiers);
        } else if row.secondary_clicked() || row.drag_started() {
            if !editor.selection.contains(layer.id) {
                editor.selection.set_layers([layer.id]);
            }
            // The menu's Cut, Copy and Delete must take the layers, not the keys.
            editor.selection.keys.clear();
            editor.selection.add(layer.id);
        }
        drop::begin(row, editor.selection.layers());
        row.context_menu(|ui| Command::long_menu(ui, editor, CONTEXT_MENU));
    }

    fn apply_buttons(&mut self, ui: &mut Ui, editor: &mut Editor, row: &OutlineRow, shown: &RowResponse) {
        let id = row.layer.id;
        let modifiers = ui.input(|input| input.modifiers);
        if shown.fold_clicked {
            let family =
                if modifiers.alt { layers::with_descendants(editor.document().root(), &[id]) } else { [id].into() };
            if self.folded.contains(&id) {
                self.folded.retain(|layer| !family.contains(layer));
            } else {
                self.folded.extend(family);
            }
        }
        let chosen = || if editor.selection.contains(id) { editor.selection.layers().to_vec() } else { vec![id] };
        match shown.switch_clicked {
            Some(HIDE_SWITCH) => editor.set_hidden(&chosen(), !row.layer.hidden),
            Some(LOCK_SWITCH) => editor.set_locked(&chosen(), !row.layer.locked),
            Some(SOLO_SWITCH) => {
                let mut solo = editor.solo().to_vec();
                if solo.extract_if(.., |layer| *layer == id).count() == 0 {
                    solo.push(id);
                }
                editor.set_solo(solo);
            }
            _ => {}
        }
        let label = shown.label_rect.with_max_x(shown.response.rect.right() - size::GAP_SMALL);
        if let Some(name) = self.rename.show(ui, id, label) {
            editor.edit("Rename layer", |document| layers::change(document, id, |layer| layer.name = name));
        }
    }
}

/// A click on row `index`. Shift adds the rows between it and the primary layer; Ctrl toggles it.
fn select(selection: &mut Selection, rows: &[OutlineRow], index: usize, modifiers: Modifiers) {
    let Some(clicked) = rows.get(index).map(|row| row.layer.id) else { return };
    let anchor = rows.iter().position(|row| Some(row.layer.id) == selection.primary());
    match anchor.filter(|_| modifiers.shift) {
        Some(anchor) => {
            for row in rows.iter().take(anchor.max(index) + 1).skip(anchor.min(index)) {
                selection.add(row.layer.id);
            }
            selection.add(clicked);
        }
        None => selection.click(clicked, modifiers.command),
    }
}
