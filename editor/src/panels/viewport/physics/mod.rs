//! Rigid bodies in the viewport: simulating off the UI thread, the preview, and the bake.

mod marks;

use std::rc::Rc;
use std::sync::Arc;

use eframe::egui::{Context, Label, Rect, RichText, Ui};
use moorea_engine::unstable::{ActionId, Rig};

pub use self::marks::Marks;
use crate::command::Command;
use crate::edit::physics::bake::{Baked, bake};
use crate::state::{Editor, Notice, Scene};
use crate::task::{PROGRESS_INTERVAL, Watched};
use crate::theme::{color, icon, size};
use crate::widgets;

/// What is simulated. The editor makes a new rig after each change, so the rig stands for the document.
#[derive(Clone)]
struct Source(Arc<Rig>, ActionId);

impl Source {
    fn of(editor: &Editor) -> Option<Self> {
        Some(Self(Arc::clone(editor.scene().ok()?.rig()), editor.action()?.id))
    }

    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) && self.1 == other.1
    }
}

/// A running simulation.
struct Job {
    source: Source,
    work: Watched<Result<Baked, String>>,
}

impl Job {
    fn start(ctx: &Context, source: Source) -> Self {
        let Source(rig, action) = source.clone();
        let work = Watched::spawn(ctx, move |progress| {
            bake(rig.document(), action, &|done| progress.report_share(done as f32))
        });
        Self { source, work }
    }
}

/// The preview shows the very keys that a bake would write.
#[derive(Default)]
pub struct Simulation {
    /// The next result goes into the document.
    pub wants_bake: bool,
    job: Option<Job>,
    result: Option<(Source, Result<Baked, String>)>,
    /// It stays while a newer one is simulated, so that the picture does not jump.
    preview: Option<Rc<Scene>>,
}

impl Simulation {
    /// Simulates again if the document has changed, and returns the scene to show in its place.
    pub fn update(&mut self, ctx: &Context, editor: &mut Editor) -> Option<Rc<Scene>> {
        let is_wanted = editor.view.preview_bodies || self.wants_bake;
        let Some(source) = Source::of(editor).filter(|_| is_wanted && Command::BakeBodies.is_enabled(editor)) else {
            self.close(editor);
            return None;
        };
        self.job.take_if(|job| !job.source.is(&source));
        self.result.take_if(|(simulated, _)| !simulated.is(&source));
        if let Some(ended) = self.job.as_ref().and_then(|job| job.work.task.poll()) {
            let result = ended.unwrap_or_else(|_| Err("The simulation crashed".to_owned()));
            self.show(editor, result.as_ref().ok());
            (self.job, self.result) = (None, Some((source.clone(), result)));
        }
        if self.result.is_none() {
            self.job.get_or_insert_with(|| Job::start(ctx, source));
            ctx.request_repaint_after(PROGRESS_INTERVAL);
        } else if let Some((_, result)) = self.result.take_if(|_| self.wants_bake && !editor.is_dragging()) {
            self.close(editor);
            commit(editor, result);
            ctx.request_repaint();
        }
        self.preview.iter_mut().for_each(|scene| editor.follow_playhead(scene));
        self.preview.clone()
    }

    /// Takes a new result as the preview, and plays the first.
    fn show(&mut self, editor: &mut Editor, baked: Option<&Baked>) {
        let scene = baked.filter(|_| !self.wants_bake).and_then(|baked| editor.scene_of(baked.document.clone()).ok());
        if scene.is_some() && self.preview.is_none() && !editor.is_dragging() {
            editor.playback.seek(0);
            Command::PlayPause.run(editor);
        }
        self.preview = scene;
    }

    fn close(&mut self, editor: &mut Editor) {
        if self.preview.is_some() {
            editor.playback.pause();
        }
        editor.view.preview_bodies = false;
        *self = Self::default();
    }

    /// While it runs or previews, a bar says so, and offers to bake or to stop.
    pub fn bar(&mut self, ui: &mut Ui, editor: &mut Editor, area: Rect) {
        let (text, tint) = match (&self.job, &self.result) {
            (Some(job), _) => (format!("Simulating… {:.0}%", job.work.share_done() * 100.0), color::TEXT),
            (None, Some((_, Ok(_)))) => ("Preview only: no keys have changed".to_owned(), color::WARNING),
            (None, Some((_, Err(reason)))) => (reason.clone(), color::ERROR),
            (None, None) => return,
        };
        let below_unkeyed_bar = if editor.unkeyed().is_empty() { 0.0 } else { size::TOOLBAR + size::GAP };
        super::notes::bar(ui, "simulation", area.with_min_y(area.top() + below_unkeyed_bar), |ui| {
            let stop = widgets::icon_button(ui, icon::X, "Stop simulating", false);
            if stop.on_hover_text("Stop, and leave the keys as they are").clicked() {
                self.close(editor);
            }
            if !self.wants_bake {
                Command::BakeBodies.labelled_button(ui, editor);
            }
            ui.add(Label::new(RichText::new(text).color(tint)).truncate());
        });
    }
}

fn commit(editor: &mut Editor, result: Result<Baked, String>) {
    let summary = editor.try_edit("Bake rigid bodies", |document| {
        let Baked { document: baked, keys, is_cut_short } = result?;
        *document = baked;
        let advice =
            if is_cut_short { " The action ends before the bodies rest: lengthen it and bake again." } else { "" };
        Ok(format!("Baked {keys} keys, within {} px of the simulation.{advice}", document.physics.tolerance))
    });
    if let Some(summary) = summary {
        editor.notice = Some(Notice::Done(summary));
    }
}
