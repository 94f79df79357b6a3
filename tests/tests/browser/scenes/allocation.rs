//! Once it is warm, scrolling allocates nothing, even as tiles are used again and repaired.

use moorea_exporters::Target;

use super::carnival::carnival;
use super::{number, run};
use crate::allocation::assert_settles_within;
use crate::harness::*;

/// A pass crosses the map, and gives the tiles painted so far. Few pixels, since the browser has no graphics card.
const START: &str = "requestAnimationFrame = () => 0;
    const holder = document.body.appendChild(document.createElement('div'));
    holder.style.cssText = 'width: 94px; height: 167px';
    const watched = new Moorea.Stage(holder, { fit: 'contain', tileBytes: 3 * 2 ** 20, autoTick: false });
    watched.add(demo.player.movie);
    watched.camera.zoom = 3;
    var watch = { run(passes) {
        for (let frame = 0; frame < passes * 64; frame++) {
            watched.camera.x = 1000.5 * Math.cos((frame * Math.PI) / 32);
            watched.camera.y = 1000.5 * Math.sin((frame * Math.PI) / 32);
            watched.tick(1 / 61);
        }
        return watched.counters.tilesPainted;
    } }";

#[test]
fn scrolling_the_carnival_allocates_nothing() {
    let targets = [Target::Canvas, Target::WebGl];
    let export = Export::new(&carnival(), &options(&targets));
    for target in targets {
        let browser = &mut export.open(target, "open");
        run(browser, START);
        assert_settles_within(browser, &format!("the carnival on {target}"), 0);
        assert_eq!(number(browser, "watch.run(0)") < number(browser, "watch.run(1)"), target == Target::Canvas);
    }
}
