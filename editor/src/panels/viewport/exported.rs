//! The "As exported" view: the baked movie, drawn from the packed atlas.

use std::sync::Arc;

use eframe::egui::{Align2, Context, Painter, vec2};
use moorea_engine::DrawList;
use moorea_exporters::unstable::{ExportedView, Prepared, Progress};

use crate::state::{Editor, ExportSnapshot};
use crate::task::Task;
use crate::theme::{self, color, size};

type Baked = (ExportSnapshot, Result<ExportedView, String>);

#[derive(Default)]
pub struct AsExported {
    baked: Option<Baked>,
    baking: Option<Task<Baked>>,
}

impl AsExported {
    /// Bakes the document again if it has changed, one bake at a time.
    pub fn update(&mut self, ctx: &Context, editor: &Editor) {
        let Some(snapshot) = editor.view.as_exported.then(|| editor.export_snapshot().ok()).flatten() else {
            return *self = Self::default();
        };
        if let Some(ended) = self.baking.as_ref().and_then(Task::poll) {
            self.baking = None;
            self.baked = Some(ended.unwrap_or_else(|_| (snapshot.clone(), Err("the exporter crashed".to_owned()))));
        }
        self.baked.take_if(|(baked, _)| *baked != snapshot);
        if self.baked.is_none() {
            self.baking.get_or_insert_with(|| Task::spawn(ctx, move || bake(snapshot)));
        }
    }

    /// What to draw in place of the document. It is `None` while the view is off, and until an edit is baked.
    pub fn draw_list(&self, editor: &Editor) -> Option<Arc<DrawList>> {
        let (snapshot, view) = self.baked.as_ref()?;
        let mut list = DrawList::default();
        let (action, frame) = editor.scene_moment();
        view.as_ref().ok()?.draw(action.map(|action| action.name.as_str()), frame, &snapshot.options.skins, &mut list);
        Some(Arc::new(list))
    }

    /// What the viewport says about the view.
    pub fn status(&self) -> Option<String> {
        match (&self.baked, &self.baking) {
            (Some((_, Ok(_))), _) => Some("As exported".to_owned()),
            (Some((_, Err(cause))), _) => Some(format!("It cannot be exported: {cause}")),
            (None, Some(_)) => Some("Baking…".to_owned()),
            (None, None) => None,
        }
    }

    pub fn paint_status(&self, painter: &Painter) {
        if let Some(status) = self.status() {
            let corner = painter.clip_rect().left_top() + vec2(size::PADDING, size::GAP);
            painter.text(corner, Align2::LEFT_TOP, status, theme::body_font(), color::WARNING);
        }
    }
}

fn bake(snapshot: ExportSnapshot) -> Baked {
    let ExportSnapshot { project, options } = &snapshot;
    let prepared = Prepared::new(project.document(), project.name(), options, &Progress::default());
    let view = prepared.and_then(|prepared| prepared.exported_view()).map_err(|error| error.to_string());
    (snapshot, view)
}
