//! Refuses an SVG that is short and yet would take endless time or memory: by entities, by elements that use one
//! another, or by layers and patterns far larger than the picture.

use std::collections::HashMap;

use resvg::usvg::roxmltree::{self, Node as Element, NodeId};
use resvg::usvg::{self, Group, ImageKind, Node, Paint, Transform};

use crate::limits;

/// An element costs as much to read as this many bytes of attributes.
const ELEMENT_COST: usize = 1000;
/// Path data is parsed and measured anew for each use.
const PATH_BYTE_COST: usize = 8;
const MOST_COST: usize = limits::SVG_ELEMENTS * ELEMENT_COST;
/// How many references roxmltree lets one entity make to others.
const ENTITY_FAN_OUT: usize = 256;
/// Painting is counted in pixels touched.
const MOST_WORK: f64 = 2e10;
const NODE_WORK: f64 = 2e4;
const FILTER_WORK_A_PIXEL: f64 = 16.0;
/// resvg lets a filter reach two pictures' widths and heights to each side.
const FILTER_REACH: f64 = 25.0;

/// Parses the markup, if what it stands for is within the limits.
pub fn parse_markup(text: &str) -> Result<roxmltree::Document<'_>, String> {
    check_entities(text)?;
    // Spaces between elements are nodes too.
    let nodes_limit = 4 * limits::SVG_ELEMENTS as u32;
    let options = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit, ..Default::default() };
    let markup = roxmltree::Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => too_many_elements(),
        other => other.to_string(),
    })?;
    let mut by_id = HashMap::new();
    for (id, element) in markup.descendants().filter_map(|element| Some((element.attribute("id")?, element))) {
        by_id.entry(id).or_insert(element);
    }
    Costs { by_id, styled: style_rules(&markup), known: HashMap::new() }.of(markup.root_element(), 0)?;
    Ok(markup)
}

fn too_many_elements() -> String {
    format!(
        "counting each use, it has more than the limit of {} elements, or their worth of data",
        limits::SVG_ELEMENTS
    )
}

fn check_entities(text: &str) -> Result<(), String> {
    let longest_expansion = |(at, _): (usize, &str)| {
        let declaration = text.get(at..)?;
        let (quote, rest) = declaration.get(declaration.find(['"', '\''])?..)?.split_at_checked(1)?;
        let value = rest.split(quote).next()?;
        Some((value.len(), value.contains('&')))
    };
    let (mut longest, mut nests) = (0, false);
    for (index, declaration) in text.match_indices("<!ENTITY").enumerate() {
        limits::check_count("entities", index + 1, ENTITY_FAN_OUT)?;
        let (length, refers) = longest_expansion(declaration).unwrap_or_default();
        (longest, nests) = (longest.max(length), nests || refers);
    }
    let expanded =
        longest.saturating_mul(text.matches('&').count()).saturating_mul(if nests { ENTITY_FAN_OUT } else { 1 });
    if expanded > limits::TEXT_BYTES {
        return Err(format!("its entities expand past the limit of {} MiB", limits::TEXT_BYTES >> 20));
    }
    Ok(())
}

/// What each element costs to read, with all that it holds and refers to.
struct Costs<'a, 'text> {
    by_id: HashMap<&'a str, Element<'a, 'text>>,
    styled: Rules<'a>,
    known: HashMap<NodeId, usize>,
}

impl<'a, 'text> Costs<'a, 'text> {
    fn of(&mut self, element: Element<'a, 'text>, depth: usize) -> Result<usize, String> {
        if let Some(cost) = self.known.get(&element.id()) {
            return Ok(*cost);
        } else if depth > limits::NESTING {
            return Err(format!("its elements are nested deeper than the limit of {}", limits::NESTING));
        }
        // usvg drops a reference that leads back to itself.
        self.known.insert(element.id(), 0);
        let mut cost = ELEMENT_COST + PATH_BYTE_COST * path_bytes(element);
        let names =
            ["id", "class"].into_iter().filter_map(|name| element.attribute(name)).flat_map(str::split_whitespace);
        let names = names.chain([element.tag_name().name(), ""]);
        let rules: Vec<&str> = names.filter_map(|name| self.styled.get(name)).flatten().copied().collect();
        for value in element.attributes().map(|attribute| attribute.value()).chain(rules) {
            for id in references(value) {
                let Some(used) = self.by_id.get(id).copied() else { continue };
                cost = cost.saturating_add(self.of(used, depth + 1)?.saturating_mul(uses(element, used)));
            }
            cost = cost.saturating_add(value.len());
        }
        for child in element.children() {
            let inside = if child.is_element() { self.of(child, depth + 1)? } else { child.text().map_or(0, str::len) };
            cost = cost.saturating_add(inside);
        }
        self.known.insert(element.id(), cost);
        if cost > MOST_COST { Err(too_many_elements()) } else { Ok(cost) }
    }
}

fn path_bytes(element: Element) -> usize {
    element.attribute("d").or(element.attribute("points")).map_or(0, str::len)
}

/// How often a reference may be followed. Patterns and markers are inherited, and a marker may be at every vertex.
fn uses(user: Element, used: Element) -> usize {
    const BYTES_A_VERTEX: usize = 8;
    match used.tag_name().name() {
        "pattern" => user.descendants().filter(Element::is_element).count(),
        "marker" => user.descendants().filter(Element::is_element).map(|it| 1 + path_bytes(it) / BYTES_A_VERTEX).sum(),
        _ => 1,
    }
}

/// The declarations of the style rules that refer to an element, by the tag, id or class that their selector ends
/// in. One that ends in anything else is under the empty name, and is taken to apply everywhere.
type Rules<'a> = HashMap<&'a str, Vec<&'a str>>;

fn style_rules<'a>(markup: &'a roxmltree::Document) -> Rules<'a> {
    let sheets = markup.descendants().filter(|it| it.tag_name().name() == "style").filter_map(|it| it.text());
    let rules = sheets.flat_map(|sheet| sheet.split('}')).filter_map(|rule| rule.split_once('{'));
    let mut by_name = Rules::new();
    for (selectors, declarations) in rules.filter(|(_, declarations)| declarations.contains("url(")) {
        for selector in selectors.split(',').map(str::trim) {
            let name = selector.rsplit(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').next();
            by_name.entry(name.filter(|_| !selector.contains(':')).unwrap_or("")).or_default().push(declarations);
        }
    }
    by_name
}

/// The ids in `#id` and `url(#id)`. A colour may pass for one, which does no harm.
fn references(value: &str) -> impl Iterator<Item = &str> {
    value.split('#').skip(1).filter_map(|rest| rest.split([')', '"', '\'', ' ']).next())
}

/// Says why a drawing cannot be painted on `area` pixels, if it cannot.
pub fn check_painting(tree: &usvg::Tree, transform: Transform, area: f64) -> Result<(), String> {
    let mut painting = Painting { picture_area: area, work: 0.0 };
    painting.group(tree.root(), transform, area, 0.0).ok_or_else(|| {
        "its filters, masks, patterns or images pass the limit of what can be painted at this size; export it as a PNG"
            .to_owned()
    })
}

/// Follows what resvg would do. Each step gives `None` once that is too much.
struct Painting {
    picture_area: f64,
    work: f64,
}

impl Painting {
    /// `area` is that of the layer being painted, and `held` that of all the layers which wait for it.
    fn group(&mut self, group: &Group, transform: Transform, area: f64, held: f64) -> Option<()> {
        let transform = transform.pre_concat(group.transform());
        let (mut area, mut held) = (area, held);
        if group.should_isolate() {
            let steps = group.filters().iter().map(|filter| filter.nodes().len()).sum::<usize>() as f64;
            let most = if steps > 0.0 { FILTER_REACH * self.picture_area } else { area };
            area = group.layer_bounding_box().map_or(0.0, |bounds| area_of(bounds.to_rect(), transform)).min(most);
            held += area * (1.0 + steps);
            self.spend(area * (1.0 + steps * FILTER_WORK_A_PIXEL), held)?;
        }
        group.children().iter().try_for_each(|node| self.node(node, transform, area, held))
    }

    fn node(&mut self, node: &Node, transform: Transform, area: f64, held: f64) -> Option<()> {
        self.spend(NODE_WORK, held)?;
        match node {
            Node::Group(group) => self.group(group, transform, area, held)?,
            Node::Text(text) => return self.group(text.flattened(), transform, area, held),
            Node::Image(image) => {
                let own = f64::from(image.size().width()) * f64::from(image.size().height());
                let pixels = if matches!(image.kind(), ImageKind::SVG(_)) { area } else { own };
                self.spend(pixels * FILTER_WORK_A_PIXEL, held + pixels)?;
            }
            Node::Path(path) => {
                self.spend(path.stroke_bounding_box().map_or(0.0, |it| area_of(it, transform)).min(area), held)?;
                let paints = [path.fill().map(usvg::Fill::paint), path.stroke().map(usvg::Stroke::paint)];
                return paints.into_iter().flatten().try_for_each(|paint| self.paint(paint, transform, held));
            }
        }
        let mut result = Some(());
        node.subroots(|root| result = result.and_then(|()| self.group(root, transform, area, held)));
        result
    }

    /// A pattern's tile is painted whole, however little of it shows.
    fn paint(&mut self, paint: &Paint, transform: Transform, held: f64) -> Option<()> {
        let Paint::Pattern(pattern) = paint else { return Some(()) };
        let (x, y) = transform.pre_concat(pattern.transform()).get_scale();
        let tile = f64::from(pattern.rect().width() * x) * f64::from(pattern.rect().height() * y);
        self.spend(tile, held + tile)?;
        self.group(pattern.root(), Transform::from_scale(x, y), tile, held + tile)
    }

    fn spend(&mut self, work: f64, held: f64) -> Option<()> {
        self.work += work;
        (self.work <= MOST_WORK && held <= limits::PIXELS as f64 / 2.0).then_some(())
    }
}

fn area_of(bounds: usvg::Rect, transform: Transform) -> f64 {
    bounds.transform(transform).map_or(f64::INFINITY, |bounds| f64::from(bounds.width()) * f64::from(bounds.height()))
}
