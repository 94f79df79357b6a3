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
        &[EarlierVersions, RecoverWork],
        &[ImportImages, ImportPsd, ReimportPsd],
        &[Preview, Export, RepeatExport, ChooseRuffle],
        &[CloseProject, Quit],
    ]),
    ("Edit", &[
        &[Undo, Redo],
        &[Cut, Copy, CopyLayerKeys, Paste, Delete],
        &[SelectAll, SelectAllKeys, Deselect],
    ]),
    ("View", &[
        &[ZoomIn, ZoomOut, ActualSize, FitStage, FitSelection],
        &[ShowGrid, Snap],
        &[OnionSkin, MotionPath],
        &[AsExported],
        &[ShowBones, ShowColliders],
    ]),
    ("Layer", &[
        &[NewLayer, DuplicateLayers, RenameLayer],
        &[GroupLayers, Unparent],
        &[MaskLayers, ClipLayers],
        &[BringToFront, BringForward, SendBackward, SendToBack],
        &[HideLayers, LockLayers, SoloLayers, ShowAllLayers, UnlockAllLayers],
        &[FindLayer, SelectChildren],
    ]),
    ("Image", &[
        &[ImportToLibrary],
        &[RectangleTool, EllipseTool, TextTool, LiveText],
        &[PlaceImages, SwapImage],
        &[MakeSequence, CutSheet],
        &[ReplacePicture, RelinkImages, RenameImage],
        &[DeleteImages, DeleteUnusedImages],
    ]),
    ("Rig", &[
        &[BoneTool, PoseTool],
        &[AttachToBone, MirrorLimb],
        &[CreateIk, KeepLevel, DeleteIk],
        &[MeshTool, WeightsTool, DeformTool],
        &[TraceMesh, BindBones, AutoWeights, UnbindBones, ResetDeform, MeshToImage],
        &[AddSpring, RemoveSpring],
        &[AddBody, RemoveBody, PreviewBodies, BakeBodies],
    ]),
    ("Reuse", &[
        &[MakeSymbol, BreakApart, ImportSymbol, EditInPlace, LeaveSymbol],
        &[PlaceSymbol, EditSymbol, RenameSymbol, DuplicateSymbol, DeleteSymbol],
        &[NewSkin, RenameSkin, DuplicateSkin, DeleteSkin],
        &[SkinsFromLayers, UseAsVariant, ShowInSkin, HideInSkin, ResetInSkin],
        &[HitAreaTool, ShowHitAreas],
        &[MakeButton, RemoveButton, TryButtonsTool],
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
        &[SetupMode, AnimateMode, SwitchMode],
        &[AutoKey, KeySelection, BlankKey],
        &[NewAction, DuplicateAction, RenameAction, DeleteAction],
        &[ActionLoops, CloseLoop, OffsetHalfLoop],
    ]),
    ("Keys", &[
        &[TweenKeys, HoldKeys, SmoothKeys],
        &[KeysEarlier, KeysLater, ReverseKeys, StaggerKeys, SnapKeys, SimplifyKeys],
        &[InsertFrame, RemoveFrame],
        &[AddEvent, KeyDrawOrder],
    ]),
    ("Playback", &[
        &[PlayPause, PlaySequence, Loop],
        &[FirstFrame, PreviousKey, PreviousFrame, NextFrame, NextKey, LastFrame],
        &[LoopStart, LoopEnd, ClearLoopRange],
        &[ZoomTimeIn, ZoomTimeOut, FitTime],
    ]),
    ("Window", &[
        &[CommandPalette, ShortcutSheet],
        &[StageSettings, ShowLibrary, ShowSkins, ShowHistory, ShowProblems, ShowWarnings],
        &[LargerInterface, SmallerInterface, NormalInterface],
        &[ResetLayout],
    ]),
];

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    ui.spacing_mut().button_padding.x = size::GAP;
    for (title, groups) in MENUS {
        ui.menu_button(*title, |ui| Command::long_menu(ui, editor, groups));
    }
}

/// Each menu's title, and its commands in order.
pub fn commands() -> impl Iterator<Item = (&'static str, Vec<Command>)> {
    MENUS.iter().map(|(title, groups)| (*title, groups.concat()))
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
