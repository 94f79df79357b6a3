//! The commands that choose a tool.

use super::Command;
use crate::state::Tool;

impl Command {
    /// In the groups of the strip beside the stage.
    #[rustfmt::skip]
    pub const TOOLS: &[&[(Self, Tool)]] = &[
        &[
            (Self::MoveTool, Tool::Move),
            (Self::RotateTool, Tool::Rotate),
            (Self::ScaleTool, Tool::Scale),
            (Self::SkewTool, Tool::Skew),
            (Self::PivotTool, Tool::Pivot),
        ],
        &[
            (Self::RectangleTool, Tool::Rectangle),
            (Self::EllipseTool, Tool::Ellipse),
            (Self::TextTool, Tool::Text),
        ],
        &[
            (Self::BoneTool, Tool::Bone),
            (Self::PoseTool, Tool::Pose),
        ],
        &[
            (Self::MeshTool, Tool::Mesh),
            (Self::WeightsTool, Tool::Weights),
            (Self::DeformTool, Tool::Deform),
        ],
        &[(Self::HitAreaTool, Tool::HitArea)],
    ];

    /// The tool that it chooses.
    pub(super) fn tool(self) -> Option<Tool> {
        Self::TOOLS.iter().copied().flatten().find(|(command, _)| *command == self).map(|(_, tool)| *tool)
    }
}
