//! Colours by role. Widgets and panels name a role and never a value.

use eframe::egui::Color32;

const fn hex(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// A colour that the user chose.
pub fn of_user([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

// Depth comes from steps of grey, not from outlines.
pub const PASTEBOARD: Color32 = hex(0x0b0c0e);
pub const PANEL: Color32 = hex(0x151619);
pub const BAR: Color32 = hex(0x1c1d21);
pub const FIELD: Color32 = hex(0x26282d);
pub const POPUP: Color32 = hex(0x202226);
pub const SEPARATOR: Color32 = hex(0x2a2c31);
pub const ROW_HOVER: Color32 = hex(0x24262b);
pub const HOVER: Color32 = hex(0x33363d);
pub const PRESSED: Color32 = hex(0x40444c);
pub const SHADE: Color32 = Color32::from_black_alpha(110);

pub const TEXT_FAINT: Color32 = hex(0x5c6069);
pub const TEXT_SUBDUED: Color32 = hex(0x90949d);
pub const TEXT: Color32 = hex(0xcdd0d6);
pub const TEXT_STRONG: Color32 = hex(0xffffff);

pub const ACCENT: Color32 = hex(0x1f6fe0);
pub const ACCENT_BRIGHT: Color32 = hex(0x62a3ff);
/// The accent behind a selected layer's lane.
pub const ACCENT_WASH: Color32 = hex(0x172a48);
pub const WARNING: Color32 = hex(0xf2b84b);
pub const ERROR: Color32 = hex(0xff6b66);
pub const SUCCESS: Color32 = hex(0x5ccf8d);

pub const KEY: Color32 = hex(0xb9bec8);
pub const KEY_SELECTED: Color32 = hex(0xffc94d);
/// A change that waits for a key.
pub const UNKEYED: Color32 = hex(0xff9d45);
pub const TWEEN: Color32 = hex(0x4a4f5a);
pub const TWEEN_EASED: Color32 = hex(0x7d6bd6);
pub const EVENT: Color32 = hex(0xe58ad1);
/// Curves take these in turn, by channel.
pub const CURVES: [Color32; 9] =
    [AXIS_X, AXIS_Y, hex(0x62a3ff), hex(0xb48cff), hex(0xff9d57), hex(0x4fd6d0), hex(0xe58ad1), hex(0xc3d95e), TEXT];

// What an export's bytes hold.
pub const BYTES_PICTURES: Color32 = ACCENT_BRIGHT;
pub const BYTES_KEYS: Color32 = hex(0xe58ad1);
pub const BYTES_CODE: Color32 = SUCCESS;
pub const BYTES_REST: Color32 = TEXT_SUBDUED;

/// The two squares of a stage that has no colour of its own.
pub const STAGE_CHECKS: [Color32; 2] = [hex(0x34363c), hex(0x2e3035)];
pub const AXIS_X: Color32 = hex(0xff6262);
pub const AXIS_Y: Color32 = hex(0x66d98a);
pub const IK_TARGET: Color32 = hex(0xff9d45);
pub const SPRING: Color32 = hex(0x4fe6d0);
pub const BODY_DYNAMIC: Color32 = hex(0x8dff6b);
pub const BODY_FIXED: Color32 = hex(0xb9c4d8);
pub const BODY_KEYED: Color32 = hex(0xffc94d);
pub const HIT_AREA: Color32 = hex(0xf08cff);
pub const MASK: Color32 = hex(0x45d6b5);
/// Behind a row that masks, or is masked by, the one in hand.
pub const MASK_WASH: Color32 = hex(0x16302d);
pub const GRID: Color32 = Color32::from_rgba_premultiplied(40, 42, 46, 80);
/// A line that a drag has snapped to.
pub const GUIDE: Color32 = hex(0xff5ad1);
pub const PATH: Color32 = hex(0xf4f6fa);
pub const MESH_EDGE: Color32 = Color32::from_rgba_premultiplied(130, 130, 130, 130);
/// An edge that a mesh's triangles must have.
pub const MESH_KEPT_EDGE: Color32 = hex(0xff9d45);
/// A bone's weight, from none to all.
pub const HEAT: [Color32; 5] = [hex(0x1c2fb0), hex(0x18b4e0), hex(0x3ed060), hex(0xffe040), hex(0xf03028)];
pub const ONION_BEFORE: Color32 = hex(0xff3830);
pub const ONION_AFTER: Color32 = hex(0x30e060);
pub const BONE: Color32 = Color32::from_rgba_premultiplied(120, 126, 138, 150);
