//! The characters that hold scripts: buttons, and the sprites of their states.

use swf::{
    BlendMode, Button, ButtonAction, ButtonActionCondition, ButtonRecord, ButtonState, CharacterId, ColorTransform,
    Matrix, Sprite, Tag,
};

use super::avm::Code;
use super::timeline::{Frame, Timeline};
use crate::{ExportError, Progress};

/// A button keeps the length of each script, with a header of 4 bytes, in 16 bits.
const MOST_SCRIPT_BYTES: usize = u16::MAX as usize - 4;

/// A tag only borrows its script, so these become tags last.
pub(super) enum Scripted {
    Sprite(Vec<Frame>),
    Button { area: CharacterId, scripts: Vec<(ButtonActionCondition, Vec<u8>)> },
}

impl Scripted {
    pub fn button(
        area: CharacterId,
        reactions: impl IntoIterator<Item = (ButtonActionCondition, Code)>,
    ) -> Result<Self, ExportError> {
        let finish = |(when, code): (_, Code)| match code.finish()? {
            script if script.len() <= MOST_SCRIPT_BYTES => Ok((when, script)),
            _ => Err(ExportError::Limit("a button's label or link is too long for Flash".to_owned())),
        };
        Ok(Self::Button { area, scripts: reactions.into_iter().map(finish).collect::<Result<_, _>>()? })
    }

    pub fn tag(&self, id: CharacterId, progress: &Progress) -> Result<Tag<'_>, ExportError> {
        Ok(match self {
            Self::Sprite(frames) => {
                let tags = Timeline::new(frames, progress)?.tags;
                Tag::DefineSprite(Sprite { id, num_frames: frames.len() as u16, tags })
            }
            Self::Button { area, scripts } => {
                let records = vec![ButtonRecord {
                    states: ButtonState::HIT_TEST,
                    id: *area,
                    depth: 1,
                    matrix: Matrix::IDENTITY,
                    color_transform: ColorTransform::IDENTITY,
                    filters: Vec::new(),
                    blend_mode: BlendMode::Normal,
                }];
                let actions =
                    scripts.iter().map(|(when, script)| ButtonAction { conditions: *when, action_data: script });
                Tag::DefineButton2(Box::new(Button {
                    id,
                    is_track_as_menu: false,
                    records,
                    actions: actions.collect(),
                }))
            }
        })
    }
}
