//! A movie's images, meshes and setup pose as a compact text, which `runtime/geometry.js` unpacks.
//!
//! Like numbers stand together in columns. A column is its length, its stride and its count of decimals, then how far
//! each number is from the one a stride before it. What other numbers foretell is written as a difference from that.
//! Only texture coordinates lose digits.

use glam::{DMat3, DVec2, DVec3};

use super::digits::{MOST_STEPS, digits, folded};
use super::movie::{Image, Mesh, Movie, channel, rounded};

/// A texture coordinate is rounded by at most half of one of these.
const LEAST_STEPS_PER_TEXEL: f64 = 16.0;
const PLANE_DECIMALS: i32 = 7;
/// No number of a movie has more.
const MOST_DECIMALS: i32 = 7;

impl Movie {
    /// The fields that [`Self::packed_geometry`] holds.
    pub(crate) const GEOMETRY: [&str; 3] = ["images", "meshes", "setup"];

    /// `None` if a number is too large for it.
    pub(crate) fn packed_geometry(&self) -> Option<String> {
        let mut text = Text::default();
        let (channels, offsets) = self.setup.split_at(self.layers.len() * channel::COUNT);
        for own in 0..channel::COUNT {
            let stride = usize::from(own >= channel::DISPLAY);
            text.column(stride, channels.iter().copied().skip(own).step_by(channel::COUNT))?;
        }
        text.column(0, offsets.iter().copied())?;
        text.images(&self.images)?;
        text.count(self.images.len());
        text.count(self.meshes.len());
        let mut texels = vec![1.0f64; self.meshes.len()];
        for (mesh, image) in self.displays.iter().filter_map(|display| display.mesh.zip(display.image)) {
            let Image { cell, bounds, size, .. } = &self.images[image];
            let across = [0, 1].map(|axis| size[axis] * f64::from(cell[2 + axis]) / bounds[2 + axis]);
            texels[mesh] = across.into_iter().fold(texels[mesh], f64::max);
        }
        self.meshes.iter().zip(texels).try_for_each(|(mesh, texels)| text.mesh(mesh, texels))?;
        Some(text.0)
    }
}

#[derive(Default)]
struct Text(String);

impl Text {
    fn count(&mut self, count: usize) {
        self.0 += &digits(count as u64);
    }

    /// A stride of 0 writes the numbers themselves.
    fn column(&mut self, stride: usize, numbers: impl Iterator<Item = f64>) -> Option<()> {
        let numbers: Vec<f64> = numbers.map(|number| rounded(number, MOST_DECIMALS)).collect();
        let holds = |decimals: &i32| numbers.iter().all(|number| rounded(*number, *decimals) == *number);
        let decimals = (0..MOST_DECIMALS).find(holds).unwrap_or(MOST_DECIMALS);
        let steps = numbers.iter().map(|number| (number * 10f64.powi(decimals)).round());
        let steps: Vec<i64> = steps.map(|it| (it.abs() <= MOST_STEPS).then_some(it as i64)).collect::<Option<_>>()?;
        [steps.len(), stride, decimals as usize].into_iter().for_each(|count| self.count(count));
        for (index, step) in steps.iter().enumerate() {
            let before = index.checked_sub(stride).filter(|_| stride > 0).map_or(0, |before| steps[before]);
            self.0 += &digits(folded(step - before));
        }
        Some(())
    }

    fn images(&mut self, images: &[Image]) -> Option<()> {
        let cells = |image: &Image| std::iter::once(image.page as f64).chain(image.cell.map(f64::from));
        let margins = |Image { cell, bounds: [x, y, width, height], size, .. }: &Image| {
            let [across, down] = [cell[2], cell[3]].map(f64::from);
            [*x, *y, width - across, height - down, size[0] - across, size[1] - down]
        };
        self.column(0, images.iter().flat_map(cells))?;
        self.column(0, images.iter().flat_map(margins))
    }

    /// `texels` is how many its largest image has along a side.
    fn mesh(&mut self, mesh: &Mesh, texels: f64) -> Option<()> {
        let points = |numbers: &[f64]| Vec::from_iter(numbers.as_chunks().0.iter().copied().map(DVec2::from_array));
        let (vertices, uvs) = (points(&mesh.vertices), points(&mesh.uvs));
        let [by_x, by_y, middle] = plane(&vertices, &uvs);
        let misses =
            vertices.iter().zip(&uvs).flat_map(|(at, uv)| (uv - by_x * at.x - by_y * at.y - middle).to_array());
        let decimals = (texels * LEAST_STEPS_PER_TEXEL).log10().ceil() as i32;
        self.column(2, mesh.vertices.iter().copied())?;
        self.column(0, [by_x, by_y, middle].iter().flat_map(DVec2::to_array))?;
        self.column(3, turned_alike(&mesh.triangles).map(f64::from))?;
        self.column(0, misses.map(|miss| rounded(miss, decimals.min(MOST_DECIMALS))))?;

        // Most binds only turn, and most weights add up to 1.
        self.column(0, mesh.binds.iter().flat_map(|[a, b, c, d, ..]| [*a, *b, c + b, d - a]))?;
        self.column(2, mesh.binds.iter().flat_map(|[.., x, y]| [*x, *y]))?;
        let pulls = || mesh.weights.iter().map(|pulls| pulls.as_chunks::<2>().0);
        let bones = pulls().flat_map(|all| std::iter::once(all.len() as f64).chain(all.iter().map(|[bone, _]| *bone)));
        let shares = pulls().flat_map(|all| {
            let weights = all.iter().map(|[_, weight]| *weight);
            std::iter::once(weights.clone().sum::<f64>() - 1.0).chain(weights.take(all.len().saturating_sub(1)))
        });
        self.column(0, bones)?;
        self.column(0, shares)?;
        self.count(mesh.binds.len());
        self.count(mesh.weights.len());
        Some(())
    }
}

/// The texture coordinates that x and y each add, and those at (0, 0), by least squares. A mesh is nearly always its
/// image laid flat, which leaves nothing over.
fn plane(vertices: &[DVec2], uvs: &[DVec2]) -> [DVec2; 3] {
    let (mut products, mut pulls) = (DMat3::ZERO, [DVec3::ZERO; 2]);
    for (at, uv) in vertices.iter().map(|vertex| vertex.extend(1.0)).zip(uvs) {
        products += DMat3::from_cols(at * at.x, at * at.y, at);
        pulls = [pulls[0] + at * uv.x, pulls[1] + at * uv.y];
    }
    let is_flat = products.determinant().abs() < 1e-6;
    let [u, v] = pulls.map(|pull| if is_flat { DVec3::ZERO } else { products.inverse() * pull });
    [0, 1, 2].map(|term| DVec2::new(rounded(u[term], PLANE_DECIMALS), rounded(v[term], PLANE_DECIMALS)))
}

/// The same triangles in the same order, each with its corners where they differ least from those of the one before.
fn turned_alike(corners: &[u32]) -> impl Iterator<Item = u32> {
    let turn = |before: &mut [u32; 3], &[a, b, c]: &[u32; 3]| {
        let bits = |turned: &[u32; 3]| {
            let changes = turned.iter().zip(*before).map(|(corner, before)| corner.abs_diff(before));
            changes.filter_map(u32::checked_ilog2).map(|bits| bits + 2).sum::<u32>()
        };
        *before = [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]].into_iter().min_by_key(bits)?;
        Some(*before)
    };
    corners.as_chunks().0.iter().scan([0; 3], turn).flatten()
}
