//! Where a picture is painted, on a grid.

use std::sync::Arc;

use glam::DVec2;
use moorea_engine::unstable::Texture;

use super::Progress;

/// How far the mask reaches past the paint, in cells.
pub const MARGIN: usize = 2;
/// Cells before the image's corner: for a tile's repeated edge, the margin, and a clear rim.
const PADDING: usize = MARGIN + 4;

/// Square cells, row by row. Those at the rim are clear.
pub struct Mask {
    pub columns: usize,
    pub cells: Vec<bool>,
    /// In pixels of the document.
    pub cell_size: f64,
}

impl Mask {
    /// Covers all that any of `textures` paints, when each is stretched to `size`.
    pub fn of(textures: &[Arc<Texture>], size: DVec2, cell_size: f64, progress: &Progress) -> Result<Self, String> {
        let [columns, rows] = (size / cell_size).ceil().to_array().map(|count| count as usize + 2 * PADDING);
        let mut mask = Self { columns, cells: vec![false; columns * rows], cell_size };
        for texture in textures {
            mask.paint(texture, size, progress)?;
        }
        for _ in 0..MARGIN {
            mask.grow(1);
            mask.grow(columns);
        }
        Ok(mask)
    }

    /// The top-left corner of a cell, from the corner of the image.
    pub fn corner(&self, cell: usize) -> DVec2 {
        (DVec2::new((cell % self.columns) as f64, (cell / self.columns) as f64) - PADDING as f64) * self.cell_size
    }

    pub fn area(&self) -> f64 {
        self.cells.iter().filter(|set| **set).count() as f64 * self.cell_size.powi(2)
    }

    /// Fills the holes that are smaller than `area`.
    pub fn fill_holes(&mut self, area: f64) {
        let mut seen = self.cells.clone();
        for start in 0..seen.len() {
            if std::mem::replace(&mut seen[start], true) {
                continue;
            }
            let (mut gap, mut visited) = (vec![start], 0);
            while let Some(&cell) = gap.get(visited) {
                visited += 1;
                for next in [cell + 1, cell.wrapping_sub(1), cell + self.columns, cell.wrapping_sub(self.columns)] {
                    if next < seen.len() && !seen[next] {
                        seen[next] = true;
                        gap.push(next);
                    }
                }
            }
            // The first gap is the one round the outside.
            if start > 0 && (gap.len() as f64) * self.cell_size.powi(2) < area {
                gap.into_iter().for_each(|cell| self.cells[cell] = true);
            }
        }
    }

    /// Joins cells that touch only at a corner, so that no ring touches another or itself.
    pub fn join_corners(&mut self) {
        let (below, mut changed) = (self.columns, true);
        while std::mem::take(&mut changed) {
            for cell in 0..self.cells.len() - below - 1 {
                let (left, right) = (self.cells[cell], self.cells[cell + 1]);
                if left != right && self.cells[cell + below] == right && self.cells[cell + below + 1] == left {
                    (self.cells[cell], self.cells[cell + 1], changed) = (true, true, true);
                }
            }
        }
    }

    fn paint(&mut self, texture: &Texture, size: DVec2, progress: &Progress) -> Result<(), String> {
        let bitmap = texture.bitmap();
        // The first and last cell under each texel, along one axis.
        let spans = |texels: u32, length: f64, cells: usize| -> Vec<(usize, usize)> {
            let border = f64::from(bitmap.border());
            let cells_per_texel = length / (f64::from(texels) - 2.0 * border) / self.cell_size;
            let cell = |at: f64| ((at - border) * cells_per_texel + PADDING as f64) as usize;
            let cell = |at: f64| cell(at).clamp(MARGIN + 1, cells - MARGIN - 2);
            (0..texels).map(f64::from).map(|texel| (cell(texel + 1e-6), cell(texel + 1.0 - 1e-6))).collect()
        };
        let across = spans(bitmap.width(), size.x, self.columns);
        let down = spans(bitmap.height(), size.y, self.cells.len() / self.columns);
        for (y, (texels, &(top, bottom))) in bitmap.texels().chunks(across.len()).zip(&down).enumerate() {
            progress.report(y, down.len())?;
            let mut x = 0;
            while x < texels.len() {
                let start = x;
                while x < texels.len() && texels[x][3] > 0 {
                    x += 1;
                }
                if x > start {
                    for row in top..=bottom {
                        self.cells[row * self.columns..][across[start].0..=across[x - 1].1].fill(true);
                    }
                }
                x += 1;
            }
        }
        Ok(())
    }

    /// Spreads by one cell each way along the axis whose cells are `stride` apart.
    fn grow(&mut self, stride: usize) {
        let before = self.cells.clone();
        for cell in stride..before.len() - stride {
            self.cells[cell] |= before[cell - stride] || before[cell + stride];
        }
    }
}
