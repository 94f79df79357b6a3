//! Switches that commands flip and panels read. None of them is part of the document.

use crate::edit::pose::Change;
use crate::edit::rig::joints::Carry;

/// What a drag in the viewport does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
    Skew,
    Pivot,
    Rectangle,
    Ellipse,
    Text,
    Bone,
    Pose,
    HitArea,
    TryButtons,
    Mesh,
    Weights,
    Deform,
}

/// Whose directions the gizmos follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Axes {
    Local,
    Parent,
    #[default]
    Stage,
}

impl Axes {
    pub fn next(self) -> Self {
        match self {
            Self::Local => Self::Parent,
            Self::Parent => Self::Stage,
            Self::Stage => Self::Local,
        }
    }
}

/// Which other frames show faintly behind the current one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Onion {
    pub shown: bool,
    /// How many ghosts there are on each side.
    pub before: u32,
    pub after: u32,
    /// Frames from one ghost to the next.
    pub step: u32,
    /// The ghosts are at keys, however far apart.
    pub keys_only: bool,
    pub selection_only: bool,
}

impl Default for Onion {
    fn default() -> Self {
        Self { shown: false, before: 2, after: 2, step: 2, keys_only: false, selection_only: false }
    }
}

/// The settings of the bone and pose tools.
#[derive(Clone, Copy, Debug)]
pub struct RiggingOptions {
    /// A drag moves a joint, where otherwise it draws a bone.
    pub adjusts: bool,
    /// A new bone takes the picture under it.
    pub attaches: bool,
    pub carry: Carry,
    /// The most bones that one drag bends.
    pub longest_chain: usize,
}

impl Default for RiggingOptions {
    fn default() -> Self {
        Self { adjusts: false, attaches: true, carry: Carry::default(), longest_chain: 8 }
    }
}

#[derive(Clone, Debug)]
pub struct ViewOptions {
    /// The viewport draws the baked movie from the packed atlas.
    pub as_exported: bool,
    /// A new frame rate moves the keys, so that actions take as long as before.
    pub retime_keys: bool,
    pub tool: Tool,
    pub axes: Axes,
    pub drawing: super::Drawing,
    pub rigging: RiggingOptions,
    pub auto_key: bool,
    pub show_colliders: bool,
    /// The viewport plays the simulation of rigid bodies in place of their keys.
    pub preview_bodies: bool,
    pub show_grid: bool,
    /// In pixels.
    pub grid_size: f64,
    pub snap: bool,
    pub onion: Onion,
    pub show_path: bool,
    pub copied_pose: Vec<Change>,
    pub show_hit_areas: bool,
    pub show_bones: bool,
}

impl Default for ViewOptions {
    fn default() -> Self {
        Self {
            as_exported: false,
            retime_keys: true,
            tool: Tool::default(),
            axes: Axes::default(),
            drawing: super::Drawing::default(),
            rigging: RiggingOptions::default(),
            auto_key: true,
            show_colliders: true,
            preview_bodies: false,
            show_grid: false,
            grid_size: 20.0,
            snap: false,
            onion: Onion::default(),
            show_path: true,
            copied_pose: Vec::new(),
            show_hit_areas: false,
            show_bones: true,
        }
    }
}
