//! Which commands each menu holds.

use eframe::egui::Ui;

use crate::command::Command::{self, *};
use crate::state::Editor;
use crate::theme::size;

/// A title, and groups of commands with a line between them.
type Menu = (&'static str, &'static [&'static [Command]]);

#[rustfmt::skip]
const MENUS: &[Menu] = &[
    ("File", &[
        &[NewProject, Open],
        &[Save, SaveAs],
        &[ImportImages],
        &[Preview, Export, RepeatExport, ChooseRuffle],
        &[CloseProject, Quit],
    ]),
    ("Edit", &[
        &[Undo, Redo],
        &[CutKeys, CopyKeys, PasteKeys, Delete],
        &[SelectAll, SelectAllKeys, Deselect],
    ]),
    ("View", &[
        &[ZoomIn, ZoomOut, ActualSize, FitStage, FitSelection],
        &[ShowGrid, Snap],
        &[OnionSkin, MotionPath],
        &[AsExported],
        &[ShowBones],
    ]),
    ("Layer", &[
        &[NewLayer, DuplicateLayers, RenameLayer],
        &[GroupLayers, Unparent],
        &[BringToFront, BringForward, SendBackward, SendToBack],
        &[HideLayers, LockLayers, SoloLayers, ShowAllLayers, UnlockAllLayers],
        &[FindLayer, SelectChildren],
    ]),
    ("Image", &[
        &[ImportToLibrary],
        &[PlaceImages, SwapImage],
        &[MakeSequence, CutSheet],
        &[ReplacePicture, RenameImage],
        &[DeleteImages, DeleteUnusedImages],
    ]),
    ("Pose", &[
        &[MoveTool, RotateTool, ScaleTool, SkewTool, PivotTool],
        &[LocalAxes, ParentAxes, StageAxes, NextAxes],
        &[CopyPose, PastePose, ResetPose],
        &[KeyUnkeyed, DiscardUnkeyed],
    ]),
    ("Arrange", &[
        &[FlipHorizontal, FlipVertical],
        &[AlignLeft, AlignCentres, AlignRight, AlignTop, AlignMiddles, AlignBottom],
        &[DistributeAcross, DistributeDown],
        &[NudgeLeft, NudgeRight, NudgeUp, NudgeDown],
        &[NudgeFarLeft, NudgeFarRight, NudgeFarUp, NudgeFarDown],
    ]),
    ("Animation", &[
        &[SetupMode, AnimateMode],
        &[AutoKey, KeySelection, BlankKey],
        &[NewAction, DuplicateAction, RenameAction, DeleteAction],
        &[ActionLoops, CloseLoop],
    ]),
    ("Keys", &[
        &[TweenKeys, HoldKeys, SmoothKeys],
        &[KeysEarlier, KeysLater, ReverseKeys, StaggerKeys, SimplifyKeys],
        &[InsertFrame, RemoveFrame],
        &[AddEvent, KeyDrawOrder],
    ]),
    ("Playback", &[
        &[PlayPause, Loop],
        &[FirstFrame, PreviousKey, PreviousFrame, NextFrame, NextKey, LastFrame],
        &[LoopStart, LoopEnd, ClearLoopRange],
        &[ZoomTimeIn, ZoomTimeOut, FitTime],
    ]),
    ("Window", &[
        &[CommandPalette, ShortcutSheet],
        &[StageSettings, ShowLibrary, ShowHistory, ShowProblems, ShowWarnings],
        &[LargerInterface, SmallerInterface, NormalInterface],
        &[ResetLayout],
    ]),
];

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    ui.spacing_mut().button_padding.x = size::GAP;
    for (title, groups) in MENUS {
        ui.menu_button(*title, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, group) in groups.iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                for command in *group {
                    command.menu_item(ui, editor);
                }
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_a_menu() {
        let listed: Vec<_> = MENUS.iter().flat_map(|(_, groups)| groups.concat()).collect();
        let missing: Vec<_> = Command::ALL.iter().filter(|command| !listed.contains(command)).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}
