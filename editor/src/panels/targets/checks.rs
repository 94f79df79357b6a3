//! Takes each target's picture in a headless browser, one at a time, off the interface's thread.

use std::collections::BTreeMap;

use eframe::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use image::RgbaImage;
use moorea_exporters::Target;
use moorea_exporters::unstable::{BrowserError, Verifier, VerifyError};

use crate::state::ExportSnapshot;
use crate::task::{self, Task};

/// Larger pictures are shrunk for the panel. The figures come from the whole picture.
const LARGEST_SIDE: u32 = 1536;

/// The frame that is being compared.
#[derive(Clone, PartialEq)]
pub struct Subject {
    pub snapshot: ExportSnapshot,
    pub action: Option<String>,
    pub frame: u32,
}

pub struct Pictures {
    pub editor: TextureHandle,
    pub browser: TextureHandle,
    pub difference: TextureHandle,
    pub figure: String,
    pub is_match: bool,
}

pub enum Failure {
    NoBrowser(String),
    NoRuffle,
    Other(String),
}

pub struct Check {
    pub subject: Subject,
    pub outcome: Result<Pictures, Failure>,
}

/// The browser, and the snapshot whose packages it has.
type Session = Option<(Verifier, ExportSnapshot)>;

struct Running {
    target: Target,
    subject: Subject,
    task: Task<(Session, Result<Pictures, VerifyError>)>,
}

#[derive(Default)]
pub struct Checks {
    pub latest: BTreeMap<Target, Check>,
    /// Lent to the running check.
    session: Session,
    running: Option<Running>,
}

impl Checks {
    /// Collects a finished check, and starts the next one that `wanted` still lacks.
    pub fn update(&mut self, ctx: &Context, wanted: Option<&Subject>) {
        if let Some(ended) = self.running.as_ref().and_then(|running| running.task.poll())
            && let Some(Running { target, subject, .. }) = self.running.take()
        {
            let outcome =
                ended.map_err(|_| Failure::Other("The check crashed".to_owned())).and_then(|(session, outcome)| {
                    self.session = session;
                    outcome.map_err(Failure::from)
                });
            self.latest.insert(target, Check { subject, outcome });
        }
        let Some(subject) = wanted.filter(|_| self.running.is_none()) else { return };
        let lacks = |target: &Target| self.latest.get(target).is_none_or(|check| check.subject != *subject);
        // Flash comes last: Ruffle takes seconds to start.
        if let Some(target) = Target::FIVE.into_iter().find(lacks) {
            let (mut session, for_task, subject) =
                (self.session.take(), (ctx.clone(), subject.clone()), subject.clone());
            let task = Task::spawn(ctx, move || {
                let outcome = check(&for_task.0, &mut session, target, &for_task.1);
                // A browser that has failed is started afresh next time.
                (session.filter(|_| !matches!(outcome, Err(VerifyError::Browser(_)))), outcome)
            });
            self.running = Some(Running { target, subject, task });
        }
    }
}

impl Drop for Checks {
    /// Closing the browser takes a while, and a check that is running holds it until it ends.
    fn drop(&mut self) {
        let (session, task) = (self.session.take(), self.running.take().map(|running| running.task));
        if session.is_some() || task.is_some() {
            task::run_errand(move || {
                drop(session);
                task.into_iter().for_each(Task::wait);
            });
        }
    }
}

impl From<VerifyError> for Failure {
    fn from(error: VerifyError) -> Self {
        match error {
            VerifyError::NoRuffle => Self::NoRuffle,
            VerifyError::Browser(BrowserError::NotFound) => Self::NoBrowser(format!("Moorea {error}")),
            other => Self::Other(other.to_string()),
        }
    }
}

fn check(ctx: &Context, session: &mut Session, target: Target, subject: &Subject) -> Result<Pictures, VerifyError> {
    let ExportSnapshot { project, options } = &subject.snapshot;
    let (verifier, loaded) = match session {
        Some(session) => session,
        None => {
            session.insert((Verifier::start(project.document(), project.name(), options)?, subject.snapshot.clone()))
        }
    };
    if *loaded != subject.snapshot {
        verifier.load(project.document(), project.name(), options)?;
        *loaded = subject.snapshot.clone();
    }
    let comparison = verifier.compare(target, subject.action.as_deref(), subject.frame.into())?;
    let difference = &comparison.difference;
    Ok(Pictures {
        editor: texture(ctx, &comparison.expected),
        browser: texture(ctx, &comparison.actual),
        difference: texture(ctx, &difference.image),
        figure: format!("{:.2} levels, {:.2}% far off", difference.mean_levels, difference.far_share * 100.0),
        is_match: difference.is_match(),
    })
}

fn texture(ctx: &Context, picture: &RgbaImage) -> TextureHandle {
    let step = picture.width().max(picture.height()).div_ceil(LARGEST_SIDE);
    let shrunk = (step > 1)
        .then(|| image::imageops::thumbnail(picture, picture.width().div_ceil(step), picture.height().div_ceil(step)));
    let picture = shrunk.as_ref().unwrap_or(picture);
    let image = ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], picture);
    ctx.load_texture("target", image, TextureOptions::LINEAR)
}
