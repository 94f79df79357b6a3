//! Docking: where the panels are, and their tabs.

use std::collections::HashSet;

use eframe::egui::{
    Align2, Color32, CursorIcon, Id, Response, Role, Sense, Stroke, Style, Ui, Visuals, WidgetInfo, WidgetText, vec2,
};
use egui_tiles::{
    Behavior, Linear, LinearDir, ResizeState, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree, UiResponse,
};
use serde::Deserialize;

use super::{Panel, Panels};
use crate::state::{Editor, Mode};
use crate::theme::{self, color, size};

/// The arrangement of the panels, which the user changes by dragging tabs and borders.
pub struct Dock(Tree<Panel>);

impl Default for Dock {
    fn default() -> Self {
        let mut tiles = Tiles::default();
        let mut tabs = |panels: &[Panel]| {
            let panes = panels.iter().map(|&panel| tiles.insert_pane(panel)).collect();
            tiles.insert_tab_tile(panes)
        };
        let layers = tabs(&[Panel::Layers, Panel::Library]);
        let viewport = tabs(&[Panel::Viewport, Panel::Targets]);
        let inspector = tabs(&[Panel::Inspector, Panel::History, Panel::Problems]);
        let actions = tabs(&[Panel::Actions, Panel::Skins]);
        let timeline = tabs(&[Panel::Timeline, Panel::Curves]);
        let left = split(&mut tiles, LinearDir::Vertical, &[(layers, 0.6), (actions, 0.4)]);
        let top = split(&mut tiles, LinearDir::Horizontal, &[(viewport, 0.716), (inspector, 0.284)]);
        let right = split(&mut tiles, LinearDir::Vertical, &[(top, 0.66), (timeline, 0.34)]);
        let root = split(&mut tiles, LinearDir::Horizontal, &[(left, 0.19), (right, 0.81)]);
        Self(Tree::new(Id::unique("dock"), root, tiles))
    }
}

impl Dock {
    /// A layout from [`Self::saved`]. One that is damaged, or lacks a panel of this version, gives the default.
    pub fn restored(saved: &serde_json::Value) -> Self {
        let default = Self::default();
        let restored = Tree::deserialize(saved).ok().map(|mut tree| {
            tree.tiles.recompute_next_tile_id();
            Self(tree)
        });
        restored.filter(|dock| dock.panels() == default.panels()).unwrap_or(default)
    }

    pub fn saved(&self) -> serde_json::Value {
        serde_json::to_value(&self.0).unwrap_or_default()
    }

    /// Brings a panel's tab to the front.
    pub fn reveal(&mut self, panel: Panel) {
        self.0.make_active(|_, tile| matches!(tile, Tile::Pane(pane) if *pane == panel));
    }

    /// The titles of the panels that can be reached from the root, sorted. `None` if a tile is reached twice.
    fn panels(&self) -> Option<Vec<&'static str>> {
        let (mut pending, mut seen, mut titles) = (vec![self.0.root()?], HashSet::new(), Vec::new());
        while let Some(id) = pending.pop() {
            match self.0.tiles.get(id).filter(|_| seen.insert(id) && self.0.is_visible(id))? {
                Tile::Pane(panel) => titles.push(panel.title()),
                Tile::Container(container) => pending.extend(container.children()),
            }
        }
        titles.sort_unstable();
        Some(titles)
    }

    pub fn show(&mut self, ui: &mut Ui, panels: &mut Panels, editor: &mut Editor) {
        // Setup has no keys, so their panels give way. They are hidden only while drawing, so that is never saved.
        let folded = if editor.mode() == Mode::Setup { self.tabs_of_keys() } else { Vec::new() };
        folded.iter().for_each(|&tile| self.0.set_visible(tile, false));
        self.0.ui(&mut Docked { panels, editor }, ui);
        folded.iter().for_each(|&tile| self.0.set_visible(tile, true));
    }

    /// The groups of tabs that hold nothing but the timeline and the curves.
    fn tabs_of_keys(&self) -> Vec<TileId> {
        let shows_keys = |tile| matches!(self.0.tiles.get(tile), Some(Tile::Pane(Panel::Timeline | Panel::Curves)));
        let is_group = |tile: &Tile<Panel>| match tile {
            Tile::Container(container) => container.children().all(|&child| shows_keys(child)),
            Tile::Pane(_) => false,
        };
        self.0.tiles.iter().filter(|(_, tile)| is_group(tile)).map(|(id, _)| *id).collect()
    }
}

fn split(tiles: &mut Tiles<Panel>, direction: LinearDir, parts: &[(TileId, f32)]) -> TileId {
    let mut linear = Linear::new(direction, parts.iter().map(|&(tile, _)| tile).collect());
    for &(tile, fraction) in parts {
        // A panel docked later gets a share of 1, so the shares average 1.
        linear.shares.set_share(tile, fraction * parts.len() as f32);
    }
    tiles.insert_container(linear)
}

fn titles_within(tiles: &Tiles<Panel>, tile: TileId) -> Vec<&'static str> {
    match tiles.get(tile) {
        Some(Tile::Pane(panel)) => vec![panel.title()],
        Some(Tile::Container(container)) => {
            container.children().flat_map(|&child| titles_within(tiles, child)).collect()
        }
        None => Vec::new(),
    }
}

struct Docked<'a> {
    panels: &'a mut Panels,
    editor: &'a mut Editor,
}

impl Behavior<Panel> for Docked<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, panel: &mut Panel) -> UiResponse {
        ui.shrink_clip_rect(ui.max_rect());
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.push_id(self.panels.opened_in_pass, |ui| self.panels.show(*panel, ui, self.editor));
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, panel: &Panel) -> WidgetText {
        panel.title().into()
    }

    /// A tab that has been split is named after the panels in it.
    fn tab_title_for_tile(&mut self, tiles: &Tiles<Panel>, tile: TileId) -> WidgetText {
        titles_within(tiles, tile).join(" + ").into()
    }

    fn tab_ui(&mut self, tiles: &mut Tiles<Panel>, ui: &mut Ui, id: Id, tile: TileId, state: &TabState) -> Response {
        let title = self.tab_title_for_tile(tiles, tile).text().to_owned();
        let text_width = ui.painter().layout_no_wrap(title.clone(), theme::body_font(), color::TEXT).size().x;
        let (_, rect) = ui.allocate_space(vec2(text_width + 2.0 * size::PADDING, ui.available_height()));
        let response = ui.interact(rect, id, Sense::click_and_drag()).on_hover_cursor(CursorIcon::Grab);
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, state.active, &title));
        if !state.is_being_dragged {
            if state.active {
                ui.painter().rect_filled(rect, 0.0, color::PANEL);
            }
            let tint = if state.active || response.hovered() { color::TEXT_STRONG } else { color::TEXT_SUBDUED };
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, &title, theme::body_font(), tint);
        }
        response
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..SimplificationOptions::default() }
    }

    fn min_size(&self) -> f32 {
        120.0
    }

    fn tab_bar_height(&self, _: &Style) -> f32 {
        size::TAB_BAR
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        color::BAR
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn resize_stroke(&self, _: &Style, state: ResizeState) -> Stroke {
        match state {
            ResizeState::Idle => Stroke::new(1.0, color::SEPARATOR),
            ResizeState::Hovering | ResizeState::Dragging => Stroke::new(2.0, color::ACCENT),
        }
    }

    fn drag_preview_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::new(2.0, color::ACCENT)
    }

    fn drag_preview_color(&self, _: &Visuals) -> Color32 {
        color::ACCENT.gamma_multiply(0.25)
    }
}
