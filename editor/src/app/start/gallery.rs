//! The samples, each with a picture that the engine draws of it.

use std::sync::{LazyLock, OnceLock};

use eframe::egui::{
    Align2, ColorImage, Context, CursorIcon, Image, Rect, Role, Sense, StrokeKind, TextureHandle, TextureOptions, Ui,
    Vec2, WidgetInfo, vec2,
};
use glam::{DAffine2, DVec2};
use moorea_engine::unstable::Pose;
use moorea_engine::{CpuRenderer, DrawList, Project, Renderer, View};
use moorea_exporters::unstable::ExportSettings;
use moorea_samples::Sample;

use crate::task::{self, Task};
use crate::theme::{self, color, size};

const THUMBNAIL: Vec2 = vec2(118.0, 92.0);
/// Thumbnails are drawn this much larger than they are shown, to be sharp on any screen.
const OVERSAMPLING: f32 = 2.0;

/// One for each sample. A program draws each once, however many windows it opens.
static PICTURES: LazyLock<Vec<OnceLock<Option<ColorImage>>>> =
    LazyLock::new(|| moorea_samples::ALL.iter().map(|_| OnceLock::new()).collect());

#[derive(Default)]
pub struct Gallery {
    /// Of the first samples. They are drawn in turn on another thread, from when the gallery is first shown.
    thumbnails: Vec<Option<TextureHandle>>,
    drawing: Option<Task<Option<ColorImage>>>,
}

impl Gallery {
    pub fn is_busy(&self) -> bool {
        self.drawing.is_some()
    }

    /// Takes the thumbnail that has been drawn, and starts on the next.
    pub fn follow(&mut self, ctx: &Context) {
        if let Some(picture) = task::take_outcome(&mut self.drawing) {
            let load = |picture: ColorImage| ctx.load_texture("sample", picture, TextureOptions::LINEAR);
            self.thumbnails.push(picture.ok().flatten().map(load));
            self.draw_next(ctx);
        }
    }

    fn draw_next(&mut self, ctx: &Context) {
        if let Some((sample, picture)) = moorea_samples::ALL.iter().zip(&*PICTURES).nth(self.thumbnails.len()) {
            self.drawing.get_or_insert_with(|| Task::spawn(ctx, || picture.get_or_init(|| thumbnail(sample)).clone()));
        }
    }

    /// Returns the sample that was clicked.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<&'static Sample> {
        self.draw_next(ui.ctx());
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::ZERO;
            for (index, sample) in moorea_samples::ALL.iter().enumerate() {
                if card(ui, sample, self.thumbnails.get(index).and_then(Option::as_ref)) {
                    chosen = Some(sample);
                }
            }
        });
        chosen
    }
}

/// Returns whether it was clicked.
fn card(ui: &mut Ui, sample: &Sample, thumbnail: Option<&TextureHandle>) -> bool {
    let (rect, response) = ui.allocate_exact_size(THUMBNAIL + vec2(size::GAP, size::ROW + size::GAP), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, sample.title));
    let picture = Rect::from_min_size(rect.min + vec2(size::GAP, size::GAP_SMALL), THUMBNAIL);
    ui.painter().rect_filled(picture, size::RADIUS_POPUP, color::FIELD);
    if let Some(thumbnail) = thumbnail {
        Image::new(thumbnail).corner_radius(size::RADIUS_POPUP).paint_at(ui, picture);
    }
    let lit = response.hovered() || response.has_focus();
    if lit {
        ui.painter().rect_stroke(picture, size::RADIUS_POPUP, (2.0, color::ACCENT_BRIGHT), StrokeKind::Inside);
    }
    let (caption, tint) =
        (picture.left_bottom() + vec2(0.0, size::ROW / 2.0), if lit { color::TEXT_STRONG } else { color::TEXT });
    ui.painter().text(caption, Align2::LEFT_CENTER, sample.title, theme::body_font(), tint);
    response.on_hover_text(sample.description).on_hover_cursor(CursorIcon::PointingHand).clicked()
}

/// Its poster, or else the first frame of its first action. A sample that fails says why when it is opened.
fn thumbnail(sample: &Sample) -> Option<ColorImage> {
    let project = Project::from_files(sample.file, sample.files).ok()?;
    let (mut pose, mut list) = (Pose::new(project.rig()), DrawList::default());
    let poster = ExportSettings::read(&project.details().export_settings).ok().and_then(|saved| saved.options.poster);
    let root = project.document().root();
    let (action, frame) = poster.map_or((root.actions.first().map(AsRef::as_ref), 0), |poster| {
        (root.action_named(&poster.action), poster.frame)
    });
    pose.set(project.rig(), action.map(|action| action.id), frame.into());
    pose.draw(project.rig(), &mut list);
    let image = CpuRenderer::default().render(&list, &covering_view(project.view())).ok()?;
    Some(ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], image.bytes()))
}

/// The view of a stage, shrunk until it just covers a thumbnail. One that would lose over a tenth is shown whole.
fn covering_view(mut view: View) -> View {
    let pixels = THUMBNAIL * OVERSAMPLING;
    let (wanted, stage) =
        (DVec2::new(pixels.x.into(), pixels.y.into()), DVec2::new(view.width.into(), view.height.into()));
    let (covering, whole) = ((wanted / stage).max_element(), (wanted / stage).min_element());
    let scale = if covering > 1.1 * whole { whole } else { covering };
    let shrink = DAffine2::from_scale_angle_translation(DVec2::splat(scale), 0.0, (wanted - stage * scale) / 2.0);
    view.transform = (shrink * DAffine2::from_cols_array(&view.transform)).to_cols_array();
    (view.width, view.height) = (pixels.x as u32, pixels.y as u32);
    view
}
