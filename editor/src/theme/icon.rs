//! The icons in use, by their Phosphor names. Add one with its code point from <https://phosphoricons.com>.

use eframe::egui::{Align2, Color32, FontFamily, FontId, Painter, Pos2, RichText};

use super::size;

/// Icons have a font family of their own, because Inter also uses the private code points.
pub(super) const FAMILY: &str = "icons";

/// One glyph of the icon font.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Icon(char);

impl Icon {
    /// The icon as text, for egui's own widgets.
    pub fn text(self) -> RichText {
        RichText::new(self.0).font(font(size::ICON))
    }

    /// Paints the icon at the usual size.
    pub fn paint(self, painter: &Painter, center: Pos2, color: Color32) {
        self.paint_sized(painter, center, size::ICON, color);
    }

    /// Paints the icon `points` high.
    pub fn paint_sized(self, painter: &Painter, center: Pos2, points: f32, color: Color32) {
        painter.text(center, Align2::CENTER_CENTER, self.0, font(points), color);
    }
}

fn font(points: f32) -> FontId {
    FontId::new(points, FontFamily::Name(FAMILY.into()))
}

pub const ALIGN_BOTTOM: Icon = Icon('\u{E506}');
pub const ALIGN_CENTER_HORIZONTAL: Icon = Icon('\u{E50A}');
pub const ALIGN_CENTER_VERTICAL: Icon = Icon('\u{E50C}');
pub const ALIGN_LEFT: Icon = Icon('\u{E50E}');
pub const ALIGN_RIGHT: Icon = Icon('\u{E510}');
pub const ALIGN_TOP: Icon = Icon('\u{E512}');
pub const ARROWS_HORIZONTAL: Icon = Icon('\u{EB06}');
pub const ARROWS_LEFT_RIGHT: Icon = Icon('\u{E0A0}');
/// Keeps an icon's place empty.
pub const CROSSHAIR_SIMPLE: Icon = Icon('\u{E1D8}');
pub const NONE: Icon = Icon(' ');

pub const ARROWS_OUT_CARDINAL: Icon = Icon('\u{E0A4}');
pub const ARROW_CLOCKWISE: Icon = Icon('\u{E036}');
pub const ARROW_DOWN: Icon = Icon('\u{E03E}');
pub const ARROW_ELBOW_DOWN_RIGHT: Icon = Icon('\u{E046}');
pub const ARROW_ELBOW_LEFT_DOWN: Icon = Icon('\u{E04A}');
pub const ARROW_LEFT: Icon = Icon('\u{E058}');
pub const ARROW_SQUARE_IN: Icon = Icon('\u{E5DC}');
pub const ARROW_LINE_RIGHT: Icon = Icon('\u{E064}');
pub const ARROW_UP: Icon = Icon('\u{E08E}');
pub const ARROW_U_UP_LEFT: Icon = Icon('\u{E08A}');
pub const ARROW_U_UP_RIGHT: Icon = Icon('\u{E08C}');
pub const BASKETBALL: Icon = Icon('\u{E724}');
pub const BEZIER_CURVE: Icon = Icon('\u{EB00}');
pub const BONE: Icon = Icon('\u{E7F2}');
pub const BOUNDING_BOX: Icon = Icon('\u{E6CE}');
pub const BROOM: Icon = Icon('\u{EC54}');
pub const BROWSERS: Icon = Icon('\u{E0F6}');
pub const BUTTERFLY: Icon = Icon('\u{EA6E}');
pub const CARET_DOWN: Icon = Icon('\u{E136}');
pub const CARET_LEFT: Icon = Icon('\u{E138}');
pub const CARET_LINE_LEFT: Icon = Icon('\u{E132}');
pub const CARET_LINE_RIGHT: Icon = Icon('\u{E130}');
pub const CARET_RIGHT: Icon = Icon('\u{E13A}');
pub const CHECK: Icon = Icon('\u{E182}');
pub const CHECK_CIRCLE: Icon = Icon('\u{E184}');
pub const CIRCLE: Icon = Icon('\u{E18A}');
pub const CIRCLE_DASHED: Icon = Icon('\u{E602}');
pub const CIRCLE_HALF: Icon = Icon('\u{E18C}');
pub const CLIPBOARD: Icon = Icon('\u{E196}');
pub const CLOCK_COUNTER_CLOCKWISE: Icon = Icon('\u{E1A0}');
pub const COLUMNS: Icon = Icon('\u{E546}');
pub const COMMAND: Icon = Icon('\u{E1C4}');
pub const COPY: Icon = Icon('\u{E1CA}');
pub const CORNERS_OUT: Icon = Icon('\u{E1D0}');
pub const CROSSHAIR: Icon = Icon('\u{E1D6}');
pub const CUBE: Icon = Icon('\u{E1DA}');
pub const CURSOR: Icon = Icon('\u{E1DC}');
pub const CURSOR_CLICK: Icon = Icon('\u{E7C8}');
pub const DIAMOND: Icon = Icon('\u{E1EC}');
pub const DIAMONDS_FOUR: Icon = Icon('\u{E8F4}');
pub const DROP: Icon = Icon('\u{E210}');
pub const ERASER: Icon = Icon('\u{E21E}');
pub const EXPORT: Icon = Icon('\u{EAF0}');
pub const EYE: Icon = Icon('\u{E220}');
pub const EYE_SLASH: Icon = Icon('\u{E224}');
pub const FILE: Icon = Icon('\u{E230}');
pub const FILE_ARROW_DOWN: Icon = Icon('\u{E232}');
pub const FILE_PLUS: Icon = Icon('\u{E236}');
pub const FILM_STRIP: Icon = Icon('\u{E792}');
pub const FLIP_HORIZONTAL: Icon = Icon('\u{ED6A}');
pub const FLIP_VERTICAL: Icon = Icon('\u{ED6C}');
pub const FLAG: Icon = Icon('\u{E244}');
pub const FLOPPY_DISK: Icon = Icon('\u{E248}');
pub const FOLDER: Icon = Icon('\u{E24A}');
pub const FOLDER_OPEN: Icon = Icon('\u{E256}');
pub const FOLDER_PLUS: Icon = Icon('\u{E258}');
pub const FRAME_CORNERS: Icon = Icon('\u{E626}');
pub const GHOST: Icon = Icon('\u{E62A}');
pub const FUNNEL: Icon = Icon('\u{E266}');
pub const GRID_FOUR: Icon = Icon('\u{E296}');
pub const HAND_GRABBING: Icon = Icon('\u{E57C}');
pub const HAND_POINTING: Icon = Icon('\u{E29A}');
pub const HAND_TAP: Icon = Icon('\u{EC90}');
pub const IMAGE: Icon = Icon('\u{E2CA}');
pub const IMAGES: Icon = Icon('\u{E836}');
pub const INTERSECT_SQUARE: Icon = Icon('\u{E87A}');
pub const KEYBOARD: Icon = Icon('\u{E2D8}');
pub const LINK_BREAK: Icon = Icon('\u{E2E4}');
pub const LINK_SIMPLE: Icon = Icon('\u{E2E6}');
pub const LOCK_SIMPLE: Icon = Icon('\u{E308}');
pub const LOCK_SIMPLE_OPEN: Icon = Icon('\u{E30A}');
pub const MAGIC_WAND: Icon = Icon('\u{E6B6}');
pub const MAGNET: Icon = Icon('\u{E680}');
pub const MAGNIFYING_GLASS: Icon = Icon('\u{E30C}');
pub const MAGNIFYING_GLASS_MINUS: Icon = Icon('\u{E30E}');
pub const MAGNIFYING_GLASS_PLUS: Icon = Icon('\u{E310}');
pub const MINUS: Icon = Icon('\u{E32A}');
pub const PACKAGE: Icon = Icon('\u{E390}');
pub const PAINT_BRUSH: Icon = Icon('\u{E6F0}');
pub const PARALLELOGRAM: Icon = Icon('\u{ECC6}');
pub const PATH: Icon = Icon('\u{E39C}');
pub const PAUSE: Icon = Icon('\u{E39E}');
pub const PENCIL_SIMPLE: Icon = Icon('\u{E3B4}');
pub const PERSON_SIMPLE: Icon = Icon('\u{E72E}');
pub const PERSON_SIMPLE_RUN: Icon = Icon('\u{E730}');
pub const PLAY: Icon = Icon('\u{E3D0}');
pub const PLAYLIST: Icon = Icon('\u{E6AA}');
pub const PLUS: Icon = Icon('\u{E3D4}');
pub const POLYGON: Icon = Icon('\u{E6D0}');
pub const RECORD: Icon = Icon('\u{E3EE}');
pub const RECTANGLE: Icon = Icon('\u{E3F0}');
pub const REPEAT: Icon = Icon('\u{E3F6}');
pub const RESIZE: Icon = Icon('\u{ED6E}');
pub const ROWS: Icon = Icon('\u{E5A2}');
pub const SCISSORS: Icon = Icon('\u{EAE0}');
pub const SKIP_BACK: Icon = Icon('\u{E5A4}');
pub const SKIP_FORWARD: Icon = Icon('\u{E5A6}');
pub const SNEAKER: Icon = Icon('\u{E80C}');
pub const STACK: Icon = Icon('\u{E466}');
pub const STACK_PLUS: Icon = Icon('\u{EDF6}');
pub const SWAP: Icon = Icon('\u{E83C}');
pub const TARGET: Icon = Icon('\u{E47C}');
pub const TEXT_ALIGN_CENTER: Icon = Icon('\u{E480}');
pub const TEXT_ALIGN_LEFT: Icon = Icon('\u{E484}');
pub const TEXT_ALIGN_RIGHT: Icon = Icon('\u{E486}');
pub const TEXT_B: Icon = Icon('\u{E5BE}');
pub const TEXT_ITALIC: Icon = Icon('\u{E5C0}');
pub const TEXT_T: Icon = Icon('\u{E48A}');
pub const TRASH: Icon = Icon('\u{E4A6}');
pub const TREE_STRUCTURE: Icon = Icon('\u{E67C}');
pub const T_SHIRT: Icon = Icon('\u{E670}');
pub const WARNING: Icon = Icon('\u{E4E0}');
pub const WARNING_CIRCLE: Icon = Icon('\u{E4E2}');
pub const WAVE_SINE: Icon = Icon('\u{EA9A}');
pub const WAVES: Icon = Icon('\u{E6DE}');
pub const X: Icon = Icon('\u{E4F6}');
