//! Switches that commands flip and panels read. None of them is part of the document.

/// What a drag in the viewport does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Debug)]
pub struct ViewOptions {
    /// The viewport draws the baked movie from the packed atlas.
    pub as_exported: bool,
    pub tool: Tool,
    pub show_bones: bool,
}

impl Default for ViewOptions {
    fn default() -> Self {
        Self { as_exported: false, tool: Tool::default(), show_bones: true }
    }
}
