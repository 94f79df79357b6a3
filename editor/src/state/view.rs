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
    pub tool: Tool,
    pub show_bones: bool,
}

impl Default for ViewOptions {
    fn default() -> Self {
        Self { tool: Tool::default(), show_bones: true }
    }
}
