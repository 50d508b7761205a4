//! Noting, while an input is read, how its pieces depend on each other.

use crate::input::layout::{Column, Dimension, Graph, Items, Layout, Piece, Reference, Sequence};
use crate::input::spec::expr::{Expr, SlotId};
use crate::input::spec::model::{Edges, Field, FieldId, Kind, Spec};

/// An input with more has that many cases. Removing some of those brings the later ones into reach.
const MOST_DIMENSIONS: usize = 50_000;

pub struct Recorder {
    pub layout: Layout,
    /// The dimension and index of the repeated item being read.
    pub holder: Option<(usize, usize)>,
    /// The dimension that each size last stated.
    dimensions: Vec<Option<usize>>,
}

impl Recorder {
    /// There is a column for each field, and a last one for vertices.
    pub fn new(spec: &Spec) -> Self {
        let column = |field: &Field| match &field.kind {
            Kind::Text(alphabet) => {
                Column { alphabet: alphabet.letters.clone(), ..Column::default() }
            }
            _ => Column::default(),
        };
        let columns = spec.fields.iter().map(column).chain([Column::default()]).collect();
        Self {
            layout: Layout { columns, ..Layout::default() },
            holder: None,
            dimensions: vec![None; spec.slots.len()],
        }
    }

    /// The dimension that `size` follows, with its stride and offset.
    fn follows(&self, size: &Expr) -> Option<(usize, usize, isize)> {
        let (slot, stride @ 1..=1000, offset @ -1000..=1000) = size.linear()? else { return None };
        Some((self.dimensions[slot]?, stride as usize, offset as isize))
    }

    fn plainly_follows(&self, size: &Expr) -> Option<usize> {
        self.follows(size)
            .filter(|&(_, stride, offset)| (stride, offset) == (1, 0))
            .map(|(dimension, ..)| dimension)
    }

    pub fn enter_item(&mut self, count: &Expr, index: usize) {
        self.holder = self.plainly_follows(count).map(|dimension| (dimension, index));
    }

    pub fn sequence(&mut self, size: &Expr, items: Items) {
        if let Some((dimension, stride, offset)) = self.follows(size) {
            self.layout.dimensions[dimension].sequences.push(Sequence { items, stride, offset });
        }
    }

    fn new_dimension(&mut self, slot: SlotId, dimension: Dimension) {
        let all = &mut self.layout.dimensions;
        self.dimensions[slot] = Some(all.len()).filter(|&count| count < MOST_DIMENSIONS);
        all.extend(self.dimensions[slot].map(|_| dimension));
    }

    fn reference(&mut self, dimension: Option<usize>, base: i128) {
        let reference = Reference::new(self.layout.document.len(), base, self.holder, 0);
        if let Some(dimension) = dimension {
            self.layout.dimensions[dimension].references.push(reference);
        }
    }

    pub fn element(&mut self, id: FieldId, field: &Field, piece: Piece, (low, high): (i128, i128)) {
        let at = self.layout.document.len();
        match (&piece, &field.kind) {
            (&Piece::Number { value, .. }, _) if field.is_size => {
                let size = usize::try_from(value).unwrap_or(0);
                self.new_dimension(
                    field.slot,
                    Dimension { count: Some(at), size, ..Dimension::default() },
                );
            }
            (&Piece::Number { places, .. }, _) => {
                let simplest = 0.clamp(low, high) / 10_i128.pow(field.places() - places);
                self.layout.columns[id].numbers.push(at, simplest);
                if let Some((size, base)) = field.index_into {
                    self.reference(self.dimensions[size], base);
                }
            }
            (Piece::Text(text), Kind::Text(_)) => {
                self.layout.columns[id].texts.push(at);
                if field.low == field.high {
                    self.sequence(&field.low, Items::Characters(at));
                } else {
                    let sequences = vec![Sequence::of(Items::Characters(at))];
                    self.new_dimension(
                        field.slot,
                        Dimension { size: text.len(), sequences, ..Dimension::default() },
                    );
                }
            }
            _ => {}
        }
        self.layout.document.push(&piece);
    }

    pub fn vertex(&mut self, edges: &Edges, value: i128) {
        self.reference(self.plainly_follows(&edges.vertices), edges.base);
        let at = self.layout.document.len();
        if let Some(column) = self.layout.columns.last_mut() {
            column.numbers.push(at, edges.base);
        }
        self.layout.document.push(&Piece::Number { value, places: 0 });
    }

    pub fn graph(&mut self, edges: &Edges, count: &Expr, bounds: Vec<usize>) {
        let vertices = self.plainly_follows(&edges.vertices);
        let counted_by = self.plainly_follows(count).filter(|&counter| Some(counter) != vertices);
        if self.follows(count).map(|(counter, ..)| counter) != vertices {
            self.sequence(count, Items::Blocks(bounds.clone()));
        }
        if let Some(vertices) = vertices {
            self.layout.dimensions[vertices].graphs.push(Graph {
                edges: bounds,
                base: edges.base,
                counted_by,
            });
        }
    }
}
