//! The css target, in a browser.

use moorea_exporters::Target;

use crate::flat::*;
use crate::harness::*;

#[test]
fn css_shows_the_editors_picture() {
    check_in_browser(Case::own(), &options(&[Target::Css]), |export| export.page(Target::Css));
}

#[test]
fn real_rigs_show_in_css() {
    check_in_browser(Case::real(), &options(&[Target::Css]), |export| export.page(Target::Css));
}
