//! Links, and the states that buttons play over an action.

use glam::dvec2;
use moorea_engine::unstable::{ActionId, Link, Pose, Rig};
use moorea_engine::{DrawList, Project};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn only_http_https_and_relative_links_are_accepted() {
    let web =
        ["https://shop.example/a?b=c:d#e", "http://shop.example:81", "HTTPS://SHOP.EXAMPLE", "https://店.example"];
    for link in web.into_iter().chain(["sale.html", "/a:b", "./a:b", "../促销", "?at=1:2", "#top:1", "a b.html"]) {
        assert_eq!(Link::parse(&format!(" {link}\n")).unwrap().as_str(), link);
    }
    let refused: [(&str, &[&str]); 6] = [
        (
            "only http, https",
            &["javascript:f()", "JaVaScRiPt:f()", " \tjavascript:f()", "data:text/html,a", "file:///a"],
        ),
        ("only http, https", &["java script:f()", "https ://a", "\u{feff}javascript:f()", ":a", "mailto:a", "c:/a"]),
        ("control character", &["java\tscript:f()", "java\nscript:f()", "\u{1}javascript:f()", "a\0", "/\r/host"]),
        ("backslash", &["\\\\host", "/\\host", "https:\\\\host", "a\\javascript:f()"]),
        ("site", &["//host", "///a", "https:", "https:a", "http:/a", "https://", "https:///a", "https://?a"]),
        ("empty", &["", " \n"]),
    ];
    for (reason, links) in refused {
        for link in links {
            assert!(Link::parse(link).is_err_and(|error| error.contains(reason)), "{link:?}: {:?}", Link::parse(link));
        }
    }
    let file = version2(json!({"layers": [{"button": {"link": "javascript:f()"}}]}));
    assert!(try_open(&file).unwrap_err().to_string().contains("only http, https and relative links"));
}

/// Goes from 0 to `end` in the first ten frames of an action.
fn tween(action: &str, channel: &str, end: f64) -> [Value; 2] {
    [
        json!({"action": action, "at": 0, "tween": true, "elem": {channel: 0}}),
        json!({"action": action, "at": 10, "elem": {channel: end}}),
    ]
}

/// The symbol `card`, placed twice. Its `idle` slides `base` and `face` right; its `over` lowers `face`, which carries
/// the hit area and a symbol.
fn cards() -> Project {
    let placing = |name: &str, symbol: &str| json!({"name": name, "image": "s", "displays": {"s": {"type": "symbol", "symbol": symbol}}});
    let (mut left, mut right, mut spark) =
        (placing("left", "card"), placing("right", "card"), placing("spark", "spark"));
    (left["setup"], right["setup"], spark["parent"]) = (json!({"x": 1000}), json!({"x": 2000}), 2.into());
    let area = json!({
        "name": "area", "parent": 2, "image": "box", "button": {"label": "Buy", "hover": "over", "pressed": "gone"},
        "displays": {"box": {"type": "hit", "shape": "polygon", "points": [-5, -5, 5, -5, 0, 5]}},
        "frames": [{"action": "idle", "at": 8, "elem": {"alpha": 0}}],
    });
    let keys = [tween("idle", "x", 10.0), tween("over", "y", 50.0)].concat();
    let face = json!({"id": 2, "name": "face", "parent": 1, "image": "a", "frames": keys});
    let base = json!({"id": 1, "name": "base", "image": "b", "frames": tween("idle", "x", 100.0)});
    let [start, end] = tween("run", "x", 20.0);
    open(json!({
        "layers": [left, right],
        "symbols": {
            "card": {"actions": {"idle": {"length": 10}, "over": {"length": 10}}, "layers": [area, spark, face, base]},
            "spark": {"actions": {"run": {"length": 20}}, "layers": [{"name": "dot", "image": "a", "frames": [start, end]}]},
        },
    }))
}

fn first_action(project: &Project) -> Option<ActionId> {
    Some(project.document().root().actions[0].id)
}

fn paths(rig: &Rig, nodes: &[usize]) -> Vec<String> {
    nodes.iter().map(|node| rig.path(*node)).collect()
}

/// Each drawn layer with its place, back to front.
fn picture(rig: &Rig, pose: &Pose) -> Vec<String> {
    let mut list = DrawList::default();
    pose.draw(rig, &mut list);
    let place = |node: usize| pose.nodes()[node].world.translation.round();
    list.parts().map(|part| part.draw().node).map(|node| format!("{} {}", rig.path(node), place(node))).collect()
}

#[test]
fn a_state_takes_what_it_keys_with_children_and_symbols_in_its_own_instance() {
    let project = cards();
    let (rig, buttons) = (project.rig(), project.rig().buttons());
    assert_eq!(paths(rig, &buttons.iter().map(|button| button.node).collect::<Vec<_>>()), ["left/area", "right/area"]);
    let hover = buttons[0].hover.as_ref().unwrap();
    assert_eq!(paths(rig, &hover.nodes), ["left/area", "left/spark", "left/face", "left/spark/dot"]);
    assert_eq!(paths(rig, &hover.tops), ["left/face"]);
    assert_eq!(buttons[0].pressed, None);
    assert_eq!(project.warnings(), ["button \"area\" names the action \"gone\", which does not exist"]);
}

#[test]
fn a_state_follows_its_parent_while_all_else_plays_on() {
    let project = cards();
    let (rig, mut pose) = (project.rig(), Pose::new(project.rig()));
    pose.set_with_state(rig, first_action(&project), 5.0, rig.buttons()[0].hover.as_ref().unwrap(), 2.0);
    let expected = [
        ["right/base [2050, 0]", "right/face [2055, 0]", "right/spark/dot [2065, 0]"],
        ["left/base [1050, 0]", "left/face [1050, 10]", "left/spark/dot [1054, 10]"],
    ];
    assert_eq!(picture(rig, &pose), expected.concat());
}

#[test]
fn an_instance_is_posed_alone_and_the_pose_can_be_used_again() {
    let project = cards();
    let (rig, mut pose) = (project.rig(), Pose::new(project.rig()));
    let (whole, state) = (picture(rig, &pose), rig.buttons()[1].hover.clone().unwrap());
    pose.set_inside(rig, state.instance, Some(state.action), 10.0);
    assert_eq!(picture(rig, &pose), ["right/base [0, 0]", "right/face [0, 50]", "right/spark/dot [20, 50]"]);
    pose.set(rig, None, 0.0);
    assert_eq!(picture(rig, &pose), whole);
}

#[test]
fn a_symbol_that_appears_on_the_last_frame_of_a_loop_is_posed_there() {
    let placing = |symbol: &str| json!({"s": {"type": "symbol", "symbol": symbol}});
    let late =
        json!({"name": "late", "displays": placing("dot"), "frames": [{"action": "over", "at": 4, "image": "s"}]});
    let project = open(json!({
        "layers": [{"name": "card", "image": "s", "displays": placing("card")}],
        "symbols": {
            "card": {"actions": {"over": {"length": 4}}, "layers": [late]},
            "dot": {"layers": [{"name": "dot", "image": "a", "setup": {"x": 3}}]},
        },
    }));
    let (rig, mut pose) = (project.rig(), Pose::new(project.rig()));
    pose.set_inside(rig, 1, Some(rig.instances()[1].symbol().actions[0].id), 4.0);
    assert_eq!(picture(rig, &pose), ["card/late/dot [3, 0]"]);
}

#[test]
fn a_button_answers_until_it_has_faded_out() {
    let project = cards();
    let (rig, mut pose) = (project.rig(), Pose::new(project.rig()));
    let mut at = |frame: f64| {
        pose.set(rig, first_action(&project), frame);
        pose.button_at(rig, dvec2(2000.0 + 11.0 * frame, 0.0)).map(|node| rig.path(node))
    };
    assert_eq!([at(5.0), at(9.0)], [Some("right/area".to_owned()), None]);
}

#[test]
fn a_state_has_its_own_ik_weights_and_leaves_other_bones_alone() {
    let bone = |id: u32| json!({"id": id, "name": "bone", "length": 10, "setup": {"x": 100 * id}});
    let button = json!({"hover": "over"});
    let target = json!({"id": 3, "button": button, "setup": {"x": 500}, "frames": tween("over", "y", 300.0)});
    let mut taken = bone(1);
    taken["frames"] = tween("over", "y", 0.0).to_vec().into();
    let ik = |name: &str, bone: u32| json!({"type": "ik", "name": name, "bone": bone, "target": 3});
    let project = open(json!({
        "actions": {"go": {"length": 10, "constraints": [{"constraint": "taken", "at": 0, "weight": 0}]}, "over": {"length": 10}},
        "layers": [taken, bone(2), target],
        "constraints": [ik("taken", 1), ik("other", 2)],
    }));
    let (rig, mut pose) = (project.rig(), Pose::new(project.rig()));
    pose.set_with_state(rig, first_action(&project), 0.0, rig.buttons()[0].hover.as_ref().unwrap(), 10.0);
    let sines = [0, 1].map(|node| (pose.nodes()[node].world.x_axis.y * 1e6).round() / 1e6);
    assert_eq!(sines, [0.6, 0.0]);
}
