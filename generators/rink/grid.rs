//! A rink's shape, its cells and its text. Cells are numbered row by row.

use crate::generators::params::Values;
use crate::generators::sampler::Sampler;
use crate::util::{Error, Result};

#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
}

impl Shape {
    /// Uniform over the shapes that `rows`, `cols` and `cells` allow.
    pub fn draw(values: &Values, fewest_cells: i64, sampler: &mut Sampler) -> Result<Self> {
        let (cols, cells) = (values.range("cols"), values.range("cells"));
        let fewest = fewest_cells.max(*cells.start());
        let widths = |rows: i64| {
            let narrowest = (*cols.start()).max((fewest + rows - 1) / rows);
            let widest = (*cols.end()).min(cells.end() / rows);
            (narrowest as u64, (widest - narrowest + 1).max(0) as u64)
        };
        let total: u64 = values.range("rows").map(|rows| widths(rows).1).sum();
        let mut choice = sampler.between(0, total.saturating_sub(1));
        for rows in values.range("rows") {
            let (narrowest, count) = widths(rows);
            if choice < count {
                return Ok(Self { rows: rows as usize, cols: (narrowest + choice) as usize });
            }
            choice -= count;
        }
        let most = cells.end();
        Err(Error::usage(format!(
            "no rink with these `rows` and `cols` has {fewest} to {most} cells"
        )))
    }

    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    /// Directions 0 to 3 are up, right, down and left.
    pub fn step(self, cell: usize, direction: usize) -> Option<usize> {
        let (row, col) = (cell / self.cols, cell % self.cols);
        match direction {
            0 => (row > 0).then(|| cell - self.cols),
            1 => (col + 1 < self.cols).then(|| cell + 1),
            2 => (row + 1 < self.rows).then(|| cell + self.cols),
            _ => (col > 0).then(|| cell - 1),
        }
    }

    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        (0..4).filter_map(move |direction| self.step(cell, direction))
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [usize; 4] {
        [0, self.cols - 1, self.area() - 1, self.area() - self.cols]
    }

    /// Cells that `ice` does not list are blocked.
    pub fn print(self, ice: impl IntoIterator<Item = usize>, gate: usize, drain: usize) -> Vec<u8> {
        let mut cells = vec![b'#'; self.area()];
        for cell in ice {
            cells[cell] = b'.';
        }
        (cells[gate], cells[drain]) = (b'G', b'D');
        let mut text = format!("{} {}\n", self.rows, self.cols).into_bytes();
        for row in cells.chunks(self.cols) {
            text.extend_from_slice(row);
            text.push(b'\n');
        }
        text
    }
}
