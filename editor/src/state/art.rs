//! Changes to the selected shapes and text, and the look that new ones take.

use glam::DVec2;
use moorea_engine::unstable::art::{Art, Figure, Fonts, Text, TextStyle};
use moorea_engine::unstable::{Document, LayerId};

use super::{Editor, Notice, Tool};
use crate::edit::art;

const SHAPE_COLOUR: [u8; 4] = [0x4d, 0xa3, 0xff, 0xff];
/// Both can be seen on a white stage and on the dark checks.
const TEXT_COLOUR: [u8; 4] = [0xff, 0x7a, 0x3d, 0xff];

/// Art of one kind shares its controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArtKind {
    Shape,
    Text,
}

impl ArtKind {
    pub fn of(art: &Art) -> Self {
        if art.text().is_some() { Self::Text } else { Self::Shape }
    }
}

/// What the drawing tools remember.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// The look of the next shape, as a rectangle.
    pub shape: Art,
    /// The look of the next text.
    pub text: Art,
    /// A text that was double-clicked, and the tool to go back to once it has been typed.
    pub opened: Option<(LayerId, Tool)>,
}

impl Default for Drawing {
    fn default() -> Self {
        let text = Text { content: String::new(), style: TextStyle::default(), outlines: "".into() };
        Self {
            shape: Art::filled(Figure::Rectangle(art::centred(DVec2::ONE), 0.0), SHAPE_COLOUR),
            text: Art::filled(Figure::Text(text), TEXT_COLOUR),
            opened: None,
        }
    }
}

/// Text in a field that has the keyboard. The stage follows each letter, and all of them make one undo step.
#[derive(Clone, Debug)]
pub struct Typing {
    pub into: TypingInto,
    pub text: String,
    /// How many steps were in force once its own was.
    step: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TypingInto {
    NewLayerAt(DVec2),
    Layer(LayerId),
}

impl Typing {
    pub fn new(editor: &Editor, into: TypingInto) -> Self {
        let old = if let TypingInto::Layer(layer) = into { editor.art_of(layer).and_then(Art::text) } else { None };
        Self { into, text: old.map(|text| text.content.clone()).unwrap_or_default(), step: None }
    }
}

impl Editor {
    /// The shape or text that a layer shows at the playhead.
    pub fn art_of(&self, layer: LayerId) -> Option<&Art> {
        art::shown(self.document(), layer, self.target(), self.skins()).map(|(_, art)| art)
    }

    /// What the controls show: the selected art if it is of that kind, or else the look of the next.
    pub fn current_art(&self, kind: ArtKind) -> &Art {
        let selected = self.selection.primary().and_then(|layer| self.art_of(layer));
        selected.filter(|art| ArtKind::of(art) == kind).unwrap_or(match kind {
            ArtKind::Shape => &self.view.drawing.shape,
            ArtKind::Text => &self.view.drawing.text,
        })
    }

    /// Changes the selected art of one kind, and the look of the next.
    pub fn change_art(&mut self, kind: ArtKind, name: &str, dragging: bool, change: impl Fn(&mut Art)) {
        change(match kind {
            ArtKind::Shape => &mut self.view.drawing.shape,
            ArtKind::Text => &mut self.view.drawing.text,
        });
        let (layers, target, skins) = (self.selection.layers().to_vec(), self.target(), self.skins().to_vec());
        let mut warnings = Vec::new();
        let mut change_all = |document: &mut Document| {
            for &layer in &layers {
                let shown = art::shown(document, layer, target, &skins).filter(|(_, art)| ArtKind::of(art) == kind);
                let Some((texture, old)) = shown else { continue };
                let new = changed(old, &change, &mut warnings)?;
                art::set(document, layer, texture, new)?;
            }
            Ok(())
        };
        let mut outcome = Ok(());
        self.edit_or_drag(name, dragging, |document| {
            let before = document.clone();
            outcome = change_all(document).inspect_err(|_: &String| *document = before);
        });
        self.warn_of(outcome.err().into_iter().chain(warnings).collect());
    }

    /// Shows what has been typed so far, in place of what was typed before.
    pub fn type_text(&mut self, typing: &mut Typing) {
        let name = if matches!(typing.into, TypingInto::Layer(_)) { "Edit text" } else { "Add text" };
        let amends = typing.step.take() == Some(self.history.steps_done()) && self.history.undo_name() == Some(name);
        if amends {
            self.undo();
        }
        let steps_before = self.history.steps_done();
        if typing.text.trim().is_empty() {
            let is_refused = matches!(typing.into, TypingInto::Layer(_));
            return self.warn_of(Vec::from_iter(is_refused.then(|| "A text cannot be empty".to_owned())));
        }
        let (mut document, mut warnings) = (self.document.clone(), Vec::new());
        match self.write(&mut document, typing, &mut warnings) {
            Ok(layer) => {
                self.edit(name, |current| *current = document);
                if !self.selection.contains(layer) {
                    self.selection.set_layers([layer]);
                }
            }
            Err(reason) => {
                warnings.insert(0, reason);
                if amends {
                    self.redo();
                }
            }
        }
        typing.step = Some(self.history.steps_done()).filter(|steps| *steps > steps_before);
        self.warn_of(warnings);
    }

    fn write(&self, document: &mut Document, typing: &Typing, warnings: &mut Vec<String>) -> Result<LayerId, String> {
        let retype = |art: &mut Art| {
            if let Figure::Text(text) = &mut art.figure {
                text.content.clone_from(&typing.text);
            }
        };
        match typing.into {
            TypingInto::NewLayerAt(position) => {
                art::add(document, changed(&self.view.drawing.text, retype, warnings)?, position)
            }
            TypingInto::Layer(layer) => {
                let (texture, old) =
                    art::shown(document, layer, self.target(), self.skins()).ok_or("The text is gone")?;
                let new = changed(old, retype, warnings)?;
                art::set(document, layer, texture, new).map(|()| layer)
            }
        }
    }

    fn warn_of(&mut self, warnings: Vec<String>) {
        if !warnings.is_empty() {
            self.notice = Some(Notice::Problem(warnings.join(". ")));
        }
    }
}

/// A text is set again only if its letters change, so it can be recoloured without its font.
fn changed(old: &Art, change: impl Fn(&mut Art), warnings: &mut Vec<String>) -> Result<Art, String> {
    let mut new = old.clone();
    change(&mut new);
    if let Some(text) = new.text().filter(|text| old.text() != Some(*text)) {
        let set = Fonts::installed().outline(&text.content, &text.style);
        let (text, stand_ins) = set.map_err(|cause| format!("The text cannot be set: {cause}"))?;
        new.figure = Figure::Text(text);
        *warnings = stand_ins;
    }
    Ok(new)
}
