//! The look of the whole editor: fonts, colours, sizes and icons.

pub mod color;
pub mod icon;
pub mod size;

use std::sync::Arc;

use eframe::egui::style::{ScrollStyle, WidgetVisuals};
use eframe::egui::{
    Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow, Stroke, Style, TextStyle, Theme,
    Visuals, vec2,
};

pub use icon::Icon;

/// Gives `ctx` the editor's fonts and style. They take effect from the next frame.
pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.set_theme(Theme::Dark);
    ctx.all_styles_mut(|style| {
        set_text(style);
        set_spacing(style);
        style.visuals = visuals();
    });
}

/// The font of labels and rows.
pub fn body_font() -> FontId {
    FontId::proportional(size::TEXT)
}

/// The font of rulers and side notes.
pub fn small_font() -> FontId {
    FontId::proportional(size::TEXT_SMALL)
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let mut add = |name: &str, bytes| fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
    add("Inter", moorea_engine::unstable::art::BUNDLED_FONT);
    add("Phosphor", include_bytes!("../../assets/fonts/Phosphor.ttf").as_slice());
    fonts.families.entry(FontFamily::Proportional).or_default().insert(0, "Inter".to_owned());
    fonts.families.insert(FontFamily::Name(icon::FAMILY.into()), vec!["Phosphor".to_owned(), "Inter".to_owned()]);
    fonts
}

fn set_text(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, small_font()),
        (TextStyle::Body, body_font()),
        (TextStyle::Button, body_font()),
        (TextStyle::Heading, FontId::proportional(size::TEXT_HEADING)),
        (TextStyle::Monospace, FontId::monospace(size::TEXT)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;
}

fn set_spacing(style: &mut Style) {
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(size::GAP, size::GAP);
    spacing.button_padding = vec2(size::GAP, 3.0);
    spacing.interact_size = vec2(size::CONTROL, size::CONTROL);
    spacing.indent = size::INDENT;
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(size::PADDING as i8);
    spacing.tooltip_width = 320.0;
    spacing.scroll = ScrollStyle { bar_width: 6.0, floating_width: 4.0, ..ScrollStyle::floating() };
    spacing.scroll.dormant_handle_opacity = 0.25;
}

fn visuals() -> Visuals {
    let widget = |fill: Color32, text: Color32| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        corner_radius: size::RADIUS.into(),
        fg_stroke: Stroke::new(1.0, text),
        expansion: 0.0,
    };
    let shadow = Shadow { offset: [0, 10], blur: 36, spread: 0, color: Color32::from_black_alpha(150) };
    let mut visuals = Visuals {
        panel_fill: color::PANEL,
        window_fill: color::POPUP,
        window_stroke: Stroke::new(1.0, color::SEPARATOR),
        window_shadow: shadow,
        popup_shadow: shadow,
        window_corner_radius: size::RADIUS_POPUP.into(),
        menu_corner_radius: size::RADIUS_POPUP.into(),
        extreme_bg_color: color::PASTEBOARD,
        text_edit_bg_color: Some(color::FIELD),
        weak_text_color: Some(color::TEXT_SUBDUED),
        hyperlink_color: color::ACCENT_BRIGHT,
        warn_fg_color: color::WARNING,
        error_fg_color: color::ERROR,
        indent_has_left_vline: false,
        ..Visuals::dark()
    };
    visuals.widgets.noninteractive = widget(color::PANEL, color::TEXT);
    visuals.widgets.noninteractive.bg_stroke = Stroke::new(1.0, color::SEPARATOR);
    visuals.widgets.inactive = widget(color::FIELD, color::TEXT);
    visuals.widgets.inactive.bg_fill = color::HOVER;
    visuals.widgets.hovered = widget(color::HOVER, color::TEXT_STRONG);
    visuals.widgets.active = widget(color::PRESSED, color::TEXT_STRONG);
    visuals.widgets.open = widget(color::HOVER, color::TEXT_STRONG);
    visuals.selection.bg_fill = color::ACCENT;
    visuals.selection.stroke = Stroke::new(1.0, color::TEXT_STRONG);
    // A blinking cursor would redraw the window while nothing happens.
    visuals.text_cursor.blink = false;
    visuals
}
