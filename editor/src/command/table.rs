//! Every command, declared once. Menus, shortcuts, buttons and tooltips all read this table.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};

use crate::theme::{Icon, icon};

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

/// Ctrl, or Cmd on macOS.
const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

const fn ctrl_alt(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::ALT), key)
}

const fn alt(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::ALT, key)
}

macro_rules! commands {
    ($($name:ident: $label:literal, [$($shortcut:expr),*], $(icon::$icon:ident,)? $hint:literal;)*) => {
        /// Something that the user asks for by name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Command {
            $(#[doc = $hint] $name,)*
        }

        impl Command {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// In sentence case, with an ellipsis when the command asks for more.
            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label,)* }
            }

            /// One sentence for the tooltip.
            pub fn hint(self) -> &'static str {
                match self { $(Self::$name => $hint,)* }
            }

            /// Menus and tooltips show the first.
            pub fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self { $(Self::$name => const { &[$($shortcut),*] },)* }
            }

            pub fn icon(self) -> Option<Icon> {
                let icons: &[Icon] = match self { $(Self::$name => &[$(icon::$icon)?],)* };
                icons.first().copied()
            }
        }
    };
}

commands! {
    // Files
    NewProject: "New project", [ctrl(Key::N)], icon::FILE_PLUS, "Start with an empty stage";
    Open: "Open…", [ctrl(Key::O)], icon::FOLDER_OPEN, "Open a Tahiti project, a Photoshop file or a DragonBones rig";
    Save: "Save", [ctrl(Key::S)], icon::FLOPPY_DISK, "Save the project and its images";
    SaveAs: "Save as…", [ctrl_shift(Key::S)], "Save the project under another name";
    EarlierVersions: "Earlier versions…", [], icon::CLOCK_COUNTER_CLOCKWISE, "Open one of the last saved versions of this project";
    RecoverWork: "Recover unsaved work…", [], icon::ARROW_U_UP_LEFT, "Bring back work that was unsaved when Moorea last closed";
    RelinkImages: "Relink missing images…", [], icon::LINK_SIMPLE, "Find every missing picture in a folder";
    ImportImages: "Import images…", [ctrl(Key::I)], icon::IMAGE, "Add pictures to the stage, one layer each";
    ImportPsd: "Import PSD…", [], icon::STACK_PLUS, "Add the layers of a Photoshop file, or update those that came from it";
    ReimportPsd: "Reimport PSD", [ctrl_shift(Key::R)], icon::ARROW_CLOCKWISE, "Read the Photoshop file again, keeping the rig and its keys";
    Export: "Export…", [ctrl(Key::E)], icon::EXPORT, "Write the animation for a web page or a game, or as pictures or video";
    RepeatExport: "Repeat last export", [ctrl_shift(Key::E)], "Export again with the same settings";
    Preview: "Preview in browser", [ctrl(Key::Enter)], icon::BROWSERS, "Play all five targets side by side, following your edits";
    ChooseRuffle: "Choose Ruffle folder…", [], icon::FOLDER_OPEN, "Say where the Flash player is, for previews and Flash packages";
    AsExported: "As exported", [], icon::PACKAGE, "Draw the baked movie from the packed atlas, as a browser will";
    CloseProject: "Close project", [ctrl(Key::W)], "Go back to the start screen";
    Quit: "Quit", [ctrl(Key::Q)], "Close Moorea";

    // Editing
    Undo: "Undo", [ctrl(Key::Z)], icon::ARROW_U_UP_LEFT, "Take back the last change";
    Redo: "Redo", [ctrl_shift(Key::Z), ctrl(Key::Y)], icon::ARROW_U_UP_RIGHT, "Make the undone change again";
    Cut: "Cut", [ctrl(Key::X)], icon::SCISSORS, "Copy and delete the selected keys, or else layers";
    Copy: "Copy", [ctrl(Key::C)], icon::COPY, "Copy the selected keys, or else the selected layers with all that they use";
    Paste: "Paste", [ctrl(Key::V)], icon::CLIPBOARD, "Put copied keys at the playhead, or copied layers in front of all others";
    Delete: "Delete", [key(Key::Delete), key(Key::Backspace)], icon::TRASH, "Delete the selected keys, or else layers";
    SelectAll: "Select all", [ctrl(Key::A)], "Select every layer";
    Deselect: "Deselect", [key(Key::Escape)], "Select nothing";

    // Layers
    NewLayer: "New empty layer", [ctrl_shift(Key::N)], icon::STACK_PLUS, "Add a layer that shows nothing yet";
    GroupLayers: "Group layers", [ctrl(Key::G)], icon::FOLDER_PLUS, "Give the selected layers a new parent";
    Unparent: "Move out of parent", [ctrl_shift(Key::G)], "Move the selected layers one level up the tree";
    MaskLayers: "Make or release mask", [ctrl_alt(Key::M)], icon::INTERSECT_SQUARE, "Show the selected layers only through the frontmost of them, or whole again";
    ClipLayers: "Clip to layer behind", [ctrl_alt(Key::G)], icon::ARROW_ELBOW_LEFT_DOWN, "Mask the selected layers with the picture behind them, which stays visible, or release them";
    DuplicateLayers: "Duplicate layers", [ctrl(Key::D)], icon::COPY, "Copy the selected layers with their children and keys";
    RenameLayer: "Rename layer", [key(Key::F2)], icon::PENCIL_SIMPLE, "Type a new name for the selected layer";
    SelectChildren: "Select children", [], "Add everything below the selected layers to the selection";
    FindLayer: "Find layer", [ctrl(Key::F)], icon::MAGNIFYING_GLASS, "Search the layers by name";
    HideLayers: "Hide or show layers", [shift(Key::H)], icon::EYE_SLASH, "A hidden layer is neither drawn nor exported";
    LockLayers: "Lock or unlock layers", [shift(Key::L)], icon::LOCK_SIMPLE, "A locked layer cannot be picked on the stage";
    SoloLayers: "Solo layers", [shift(Key::I)], icon::CROSSHAIR, "Show only the selected layers while you work, or all again";
    ShowAllLayers: "Show all layers", [], icon::EYE, "Show every hidden layer and end solo";
    UnlockAllLayers: "Unlock all layers", [], icon::LOCK_SIMPLE_OPEN, "Unlock every layer";
    BringToFront: "Bring to front", [ctrl_shift(Key::ArrowUp)], "Draw the selected layers over all others";
    BringForward: "Bring forward", [ctrl(Key::ArrowUp)], "Draw the selected layers one place further forward";
    SendBackward: "Send backward", [ctrl(Key::ArrowDown)], "Draw the selected layers one place further back";
    SendToBack: "Send to back", [ctrl_shift(Key::ArrowDown)], "Draw the selected layers behind all others";

    // Library
    ImportToLibrary: "Import to library…", [], icon::IMAGES, "Add pictures to the library and not to the stage";
    PlaceImages: "Place on stage", [], icon::IMAGE, "Add a layer for each selected image";
    SwapImage: "Show on selected layers", [], icon::SWAP, "Swap the layers' image for this one: a key in Animate";
    ReplacePicture: "Replace picture…", [], "Take this image's pixels from another file, keeping its pivot";
    MakeSequence: "Make sequence…", [], icon::FILM_STRIP, "Add a layer that plays the selected images frame by frame";
    CutSheet: "Cut sprite sheet…", [], icon::GRID_FOUR, "Cut this image into cells and play them frame by frame";
    RenameImage: "Rename image", [], icon::PENCIL_SIMPLE, "Type a new name for the selected image";
    DeleteImages: "Delete images", [], icon::TRASH, "Take the selected images out of the library";
    DeleteUnusedImages: "Delete unused images", [], icon::BROOM, "Take out every image that nothing shows";

    // Symbols, skins and hit areas
    MakeSymbol: "Make symbol", [key(Key::F8)], icon::CUBE, "Turn the selected layers, with their children and keys, into a symbol";
    BreakApart: "Break apart", [ctrl(Key::B)], icon::STACK, "Turn the selected instances into layers, with keys for all that they play";
    ImportSymbol: "Import as symbol…", [], icon::FILE_ARROW_DOWN, "Add another project or rig to this one, as a symbol";
    EditInPlace: "Edit in place", [ctrl(Key::F8)], icon::ARROW_SQUARE_IN, "Open the selected instance's symbol where it stands";
    LeaveSymbol: "Leave symbol", [shift(Key::F8)], icon::ARROW_LEFT, "Go back out of the open symbol";
    PlaceSymbol: "Place symbol", [], icon::CUBE, "Add an instance of the symbol that is selected in the library";
    EditSymbol: "Edit symbol alone", [], "Open the symbol that is selected in the library on an empty stage";
    RenameSymbol: "Rename symbol", [], icon::PENCIL_SIMPLE, "Type a new name for the symbol that is selected in the library";
    DuplicateSymbol: "Duplicate symbol", [], icon::COPY, "Add a copy of the symbol that can be changed by itself";
    DeleteSymbol: "Delete symbol", [], icon::TRASH, "Take the selected symbol out of the library";
    NewSkin: "New skin", [], icon::PLUS, "Add a skin, and put it on";
    RenameSkin: "Rename skin", [], icon::PENCIL_SIMPLE, "Type a new name for the current skin";
    DuplicateSkin: "Duplicate skin", [], icon::COPY, "Add a copy of the current skin";
    DeleteSkin: "Delete skin", [], icon::TRASH, "Delete the current skin. Its images stay in the library";
    UseAsVariant: "Use as skin variant", [], icon::T_SHIRT, "Of two selected layers, show the hidden one's image for the other's in the current skin";
    SkinsFromLayers: "Skins from hidden layers", [], icon::T_SHIRT, "Make a skin “winter” of hidden layers named like “coat-winter”, each in place of its “coat”";
    ShowInSkin: "Show in current skin", [], icon::T_SHIRT, "Give the selected layers the library's selected image in the current skin";
    HideInSkin: "Hide in current skin", [], icon::EYE_SLASH, "Leave the selected layers' images out of the current skin";
    ResetInSkin: "Reset in current skin", [], "Give the selected layers their own images in the current skin";
    ShowSkins: "Show skins", [], icon::T_SHIRT, "Bring the list of skins to the front";
    HitAreaTool: "Hit area tool", [key(Key::H)], icon::HAND_TAP, "Draw and reshape the areas that answer clicks and hits in the game";
    ShowHitAreas: "Show hit areas", [], "Outline the hit areas over the picture";

    // Buttons and live text
    MakeButton: "Make button", [shift(Key::B)], icon::CURSOR_CLICK, "Make a button of a hit area, or give the selected art one that fits it";
    RemoveButton: "Remove button", [], icon::TRASH, "Take the label, link and states off the selected hit areas";
    TryButtonsTool: "Try buttons", [alt(Key::B)], icon::HAND_POINTING, "Play, and point at buttons and press them as a visitor would";
    LiveText: "Mark text as live", [], "Let a page or a game change the selected text. It is then set in the viewer's fonts";

    // Modes and keying
    SetupMode: "Setup", [], icon::PERSON_SIMPLE, "Edit the pose that every action starts from";
    AnimateMode: "Animate", [], icon::PERSON_SIMPLE_RUN, "Edit the keys of an action";
    SwitchMode: "Switch mode", [key(Key::Q)], "Go from Setup to Animate, or back";
    KeySelection: "Key selection", [key(Key::K), key(Key::F6)], icon::DIAMOND, "Key the selected layers at the playhead";
    BlankKey: "Blank key", [key(Key::F7)], icon::CIRCLE_DASHED, "Make the selected layers show nothing from the playhead on";
    AutoKey: "Auto-key", [shift(Key::K)], icon::RECORD, "Key each change as it is made. When off, changes wait for a key";
    KeyUnkeyed: "Key changes", [], icon::DIAMOND, "Key every change that was made with auto-key off";
    DiscardUnkeyed: "Discard changes", [], icon::TRASH, "Drop every change that was made with auto-key off";
    CopyPose: "Copy pose", [shift(Key::C)], "Copy the values of the selected layers, or of all";
    PastePose: "Paste pose", [shift(Key::V)], "Take the copied pose at the playhead";
    ResetPose: "Reset to setup pose", [shift(Key::R)], "Give the selected layers, or all, their setup values here";

    // Bones
    BoneTool: "Bone tool", [key(Key::B)], icon::BONE, "Draw bones and move their joints, in Setup";
    PoseTool: "Pose tool", [key(Key::A)], icon::HAND_GRABBING, "Drag a chain of bones by its tip";
    AttachToBone: "Attach to bone", [shift(Key::P)], icon::LINK_SIMPLE, "Hang the other selected layers from the bone selected last";
    MirrorLimb: "Mirror limb", [], icon::BUTTERFLY, "Copy the selected bone to the other side, with its children, images and IK";
    CreateIk: "Create IK", [key(Key::I)], icon::TARGET, "Make the one or two selected bones reach for a new target";
    KeepLevel: "Keep level", [], icon::SNEAKER, "The selected bone keeps its angle while its parents turn, as a foot should";
    DeleteIk: "Delete IK", [], icon::TRASH, "Delete the IK of the selected bones or target";

    // Meshes
    MeshTool: "Mesh tool", [key(Key::N)], icon::POLYGON, "Trace an image, and change its vertices and edges";
    WeightsTool: "Weights tool", [key(Key::J)], icon::PAINT_BRUSH, "See and paint how much each bone bends a mesh";
    DeformTool: "Deform tool", [key(Key::D)], icon::WAVES, "Drag a mesh's vertices, and the picture with them";
    TraceMesh: "Trace mesh", [shift(Key::N)], icon::POLYGON, "Fill the selected images with triangles. A mesh keeps its weights and deform keys";
    BindBones: "Bind bones", [shift(Key::J)], icon::LINK_SIMPLE, "Let the selected bones, or else those that lie on it, bend the selected image";
    AutoWeights: "Auto weights", [], icon::MAGIC_WAND, "Work the mesh's weights out again, in place of any that were painted";
    UnbindBones: "Unbind", [], icon::LINK_BREAK, "Drop the mesh's bones and weights, so that its layer moves it";
    ResetDeform: "Reset deformation", [shift(Key::D)], icon::ARROW_U_UP_LEFT, "Key the selected vertices, or all, at their setup places";
    MeshToImage: "Turn mesh into image", [], icon::IMAGE, "Drop the mesh, with its weights and deform keys";

    // Arranging
    FlipHorizontal: "Flip horizontally", [], icon::FLIP_HORIZONTAL, "Mirror the selection from left to right";
    FlipVertical: "Flip vertically", [], icon::FLIP_VERTICAL, "Mirror the selection from top to bottom";
    AlignLeft: "Align left edges", [], icon::ALIGN_LEFT, "Line up several layers, or one with the stage";
    AlignCentres: "Align centres", [], icon::ALIGN_CENTER_HORIZONTAL, "Line up several layers, or one with the stage";
    AlignRight: "Align right edges", [], icon::ALIGN_RIGHT, "Line up several layers, or one with the stage";
    AlignTop: "Align tops", [], icon::ALIGN_TOP, "Line up several layers, or one with the stage";
    AlignMiddles: "Align middles", [], icon::ALIGN_CENTER_VERTICAL, "Line up several layers, or one with the stage";
    AlignBottom: "Align bottoms", [], icon::ALIGN_BOTTOM, "Line up several layers, or one with the stage";
    DistributeAcross: "Distribute horizontally", [], icon::COLUMNS, "Space three or more layers evenly";
    DistributeDown: "Distribute vertically", [], icon::ROWS, "Space three or more layers evenly";
    NudgeLeft: "Nudge left", [key(Key::ArrowLeft)], "Move the selection by one pixel";
    NudgeRight: "Nudge right", [key(Key::ArrowRight)], "Move the selection by one pixel";
    NudgeUp: "Nudge up", [key(Key::ArrowUp)], "Move the selection by one pixel";
    NudgeDown: "Nudge down", [key(Key::ArrowDown)], "Move the selection by one pixel";
    NudgeFarLeft: "Nudge left by 10", [shift(Key::ArrowLeft)], "Move the selection by ten pixels";
    NudgeFarRight: "Nudge right by 10", [shift(Key::ArrowRight)], "Move the selection by ten pixels";
    NudgeFarUp: "Nudge up by 10", [shift(Key::ArrowUp)], "Move the selection by ten pixels";
    NudgeFarDown: "Nudge down by 10", [shift(Key::ArrowDown)], "Move the selection by ten pixels";

    // Viewport
    RectangleTool: "Rectangle tool", [key(Key::U)], icon::RECTANGLE, "Draw and resize rectangles";
    EllipseTool: "Ellipse tool", [shift(Key::U)], icon::CIRCLE, "Draw and resize ellipses";
    TextTool: "Text tool", [key(Key::Y)], icon::TEXT_T, "Add text, or change its words";

    MoveTool: "Move tool", [key(Key::V)], icon::ARROWS_OUT_CARDINAL, "Select layers and move them";
    RotateTool: "Rotate tool", [key(Key::R)], icon::ARROW_CLOCKWISE, "Turn layers about their pivots";
    ScaleTool: "Scale tool", [key(Key::S)], icon::RESIZE, "Resize layers about their pivots";
    SkewTool: "Skew tool", [key(Key::W)], icon::PARALLELOGRAM, "Slant layers about their pivots";
    PivotTool: "Pivot tool", [key(Key::P)], icon::CROSSHAIR_SIMPLE, "Move the point that a layer turns about";
    LocalAxes: "Local axes", [], "Move along the layer's own directions";
    ParentAxes: "Parent axes", [], "Move along the directions of the layer's parent";
    StageAxes: "Stage axes", [], "Move across and down the stage";
    NextAxes: "Next axes", [key(Key::X)], "Go round local, parent and stage axes";
    ShowGrid: "Show grid", [key(Key::G)], icon::GRID_FOUR, "Draw a grid over the stage";
    Snap: "Snap", [shift(Key::G)], icon::MAGNET, "Snap to the grid while it shows, and otherwise to the stage and other layers";
    OnionSkin: "Onion skin", [key(Key::O)], icon::GHOST, "Show earlier frames in red and later ones in green";
    MotionPath: "Motion path", [key(Key::M)], icon::PATH, "Show where the selected layer travels, with keys to drag";
    FitSelection: "Fit selection", [shift(Key::F)], "Fit the selected layers in the viewport";
    ZoomIn: "Zoom in", [ctrl(Key::Equals), ctrl(Key::Plus)], icon::MAGNIFYING_GLASS_PLUS, "Look closer";
    ZoomOut: "Zoom out", [ctrl(Key::Minus)], icon::MAGNIFYING_GLASS_MINUS, "See more of the pasteboard";
    ActualSize: "Actual size", [ctrl(Key::Num1)], "Show the stage at 100%";
    FitStage: "Fit stage", [key(Key::F), ctrl(Key::Num0)], icon::CORNERS_OUT, "Fit the stage in the viewport";
    ShowBones: "Show bones", [], icon::BONE, "Draw the bones over the picture";

    // Physics
    AddSpring: "Add spring", [], icon::WAVE_SINE, "Let the selected bone and those below it lag, swing and settle";
    RemoveSpring: "Remove spring", [], icon::TRASH, "Take the spring off the selected bone's chain";
    AddBody: "Make rigid body", [], icon::BASKETBALL, "Let the selected layers fall and collide";
    RemoveBody: "Remove rigid body", [], icon::TRASH, "Take the selected layers out of the simulation. Their keys stay";
    PreviewBodies: "Preview rigid bodies", [], icon::PLAY, "Play the simulation without changing any key";
    BakeBodies: "Bake rigid bodies", [], icon::DIAMOND, "Replace the motion of dynamic bodies in this action with simulated keys";
    ShowColliders: "Show colliders", [], "Draw the shapes of rigid bodies over the picture";

    // Timeline
    PlayPause: "Play", [key(Key::Space)], icon::PLAY, "Play or pause the action";
    PlaySequence: "Play sequence", [shift(Key::Space)], icon::PLAYLIST, "Play through the actions that follow each other, or stop and come back";
    Loop: "Loop playback", [key(Key::L)], icon::REPEAT, "Start again at the end of the action";
    FirstFrame: "First frame", [key(Key::Home), shift(Key::Comma)], icon::SKIP_BACK, "Go to the start of the action";
    PreviousFrame: "Previous frame", [key(Key::Comma)], icon::CARET_LEFT, "Step one frame back";
    NextFrame: "Next frame", [key(Key::Period)], icon::CARET_RIGHT, "Step one frame on";
    LastFrame: "Last frame", [key(Key::End), shift(Key::Period)], icon::SKIP_FORWARD, "Go to the end of the action";
    PreviousKey: "Previous key", [alt(Key::Comma), key(Key::PageUp)], icon::CARET_LINE_LEFT, "Jump back to a key of the selected layers, or of any";
    NextKey: "Next key", [alt(Key::Period), key(Key::PageDown)], icon::CARET_LINE_RIGHT, "Jump on to a key of the selected layers, or of any";
    LoopStart: "Start loop range here", [key(Key::OpenBracket)], "Play from the playhead on";
    LoopEnd: "End loop range here", [key(Key::CloseBracket)], "Play up to the playhead";
    ClearLoopRange: "Clear loop range", [key(Key::Backslash)], "Play the whole action again";
    InsertFrame: "Insert frame", [key(Key::F5)], "Delay the keys after the playhead, of the selected layers or of all";
    RemoveFrame: "Remove frame", [shift(Key::F5)], "Bring forward the keys after the playhead, of the selected layers or of all";
    ZoomTimeIn: "Zoom in on time", [key(Key::Equals)], "Spread the frames out";
    ZoomTimeOut: "Zoom out of time", [key(Key::Minus)], "See more frames";
    FitTime: "Fit action", [], icon::ARROWS_HORIZONTAL, "Show the whole action, and the whole of each curve";

    // Keys
    CopyLayerKeys: "Copy keys of layers", [alt(Key::C)], "Copy every key that the selected layers have in this action";
    SelectAllKeys: "Select all keys", [ctrl_shift(Key::A)], "Select every key of the action";
    TweenKeys: "Tween", [key(Key::T)], "Move gradually from the selected keys to the next";
    HoldKeys: "Hold", [shift(Key::T)], "Stay at the selected keys until the next";
    SmoothKeys: "Smooth", [alt(Key::T)], icon::BEZIER_CURVE, "Run the curves through the selected keys with no corner";
    KeysEarlier: "Move keys earlier", [alt(Key::ArrowLeft)], "Move the selected keys one frame back";
    KeysLater: "Move keys later", [alt(Key::ArrowRight)], "Move the selected keys one frame on";
    ReverseKeys: "Reverse keys", [], icon::ARROWS_LEFT_RIGHT, "Play the selected keys backward";
    StaggerKeys: "Stagger keys", [alt(Key::S)], "Delay each layer's selected keys one frame more than those of the layer selected before it";
    SnapKeys: "Snap keys to frames", [], "Move the selected keys that are between frames to the nearest one";
    SimplifyKeys: "Simplify keys…", [], "Drop the selected keys that the picture does not need";
    AddEvent: "Add event", [shift(Key::E)], icon::FLAG, "Send the game a named signal at the playhead";
    KeyDrawOrder: "Key draw order", [], icon::STACK, "Change which layers are in front from the playhead on";

    // Actions
    DuplicateAction: "Duplicate action", [], icon::COPY, "Add a copy of the current action";
    RenameAction: "Rename action", [], icon::PENCIL_SIMPLE, "Type a new name for the current action";
    ActionLoops: "Loop in the game", [], "Whether the action starts again at its end, or plays once";
    OffsetHalfLoop: "Offset by half a loop", [alt(Key::H)], "Make the selected layers move half a loop later, as the other leg of a walk does";
    CloseLoop: "Close the loop", [], "Key the end of the action with the pose of its start";
    NewAction: "New action", [], icon::PLUS, "Add an action with no keys";
    DeleteAction: "Delete action", [], icon::TRASH, "Delete the current action and its keys";

    // Window
    CommandPalette: "Command palette…", [ctrl(Key::K), ctrl_shift(Key::P)], icon::COMMAND, "Find any command by name";
    ShortcutSheet: "Keyboard shortcuts…", [key(Key::F1)], icon::KEYBOARD, "List every shortcut";
    StageSettings: "Stage settings", [ctrl(Key::J)], icon::FRAME_CORNERS, "Show the stage's size, colour and frame rate";
    ShowLibrary: "Show library", [ctrl(Key::L)], icon::IMAGES, "Bring the project's images to the front";
    ShowHistory: "Show history", [], icon::CLOCK_COUNTER_CLOCKWISE, "Bring the list of undo steps to the front";
    ShowProblems: "Show problems", [ctrl_shift(Key::M)], icon::WARNING, "List what is wrong with the project";
    LargerInterface: "Larger interface", [], "Make all text and controls larger";
    SmallerInterface: "Smaller interface", [], "Make all text and controls smaller";
    NormalInterface: "Interface at 100%", [], "Give text and controls their usual size";
    ShowWarnings: "Show warnings", [], icon::WARNING, "List what was wrong with the file when it opened";
    ResetLayout: "Reset layout", [], "Put the panels back where they started";
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::Command;

    #[test]
    fn no_two_commands_share_a_shortcut_or_a_label() {
        let (mut by_shortcut, mut by_label) = (HashMap::new(), HashMap::new());
        for &command in Command::ALL {
            assert_eq!(by_label.insert(command.label(), command), None, "{command:?}");
            for shortcut in command.shortcuts() {
                assert_eq!(by_shortcut.insert(shortcut, command), None, "{command:?}");
            }
        }
    }
}
