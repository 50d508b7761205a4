//! What a spec's fields are to a plan: counts of cases or of edges, the ends of edges, their weights, and coordinates.

use crate::input::spec::expr::{Expr, SlotId};
use crate::input::spec::interval::Interval;
use crate::input::spec::model::{
    Block, BlockId, Field, FieldId, Item, Kind, ROOT, Spec, Statement,
};

pub fn is_text(field: &Field) -> bool {
    matches!(field.kind, Kind::Text(_))
}

/// Whether the input has just one number of it.
pub fn is_alone(field: &Field) -> bool {
    field.block == ROOT && field.is_single() && !is_text(field)
}

/// Whether an input has many values or letters of it.
pub fn is_list(field: &Field) -> bool {
    !field.is_size && !field.is_counter && !is_alone(field)
}

/// Whether another number bounds it, as a size bounds an index.
pub fn is_index(field: &Field) -> bool {
    field.high.constant().is_none() && !is_text(field)
}

impl Spec {
    /// How many sizes multiply to give the number of its elements, at most.
    pub fn depth(&self) -> u32 {
        let varies = |size: &&Expr| size.constant().is_none();
        let of = |field: &Field| {
            let counts =
                self.ancestry(field.block).filter_map(|own| self.blocks[own].count.as_ref());
            let sizes = counts.chain(&field.rows).chain(&field.length);
            sizes.filter(varies).count() + usize::from(is_text(field))
        };
        self.fields.iter().map(of).max().unwrap_or(1).max(1) as u32
    }

    /// Whether it is a string that other strings can come before.
    pub fn may_repeat_texts(&self, field: &Field) -> bool {
        let has_earlier = self.fields.iter().any(|own| is_text(own) && own.slot < field.slot);
        let has_many = field.block != ROOT || field.length.is_some();
        is_text(field) && field.rows.is_none() && (has_many || has_earlier)
    }

    /// Two indices into one size at the start of a repeated line. They may be edges, though no rule says so.
    pub fn pair_in(&self, block: BlockId) -> Option<[FieldId; 2]> {
        let Block { statements, across, count: Some(_), .. } = &self.blocks[block] else {
            return None;
        };
        let Some(Statement::Line(items)) = statements.first() else { return None };
        let [Item::Field(from), Item::Field(to), ..] = items[..] else { return None };
        let size = |id: FieldId| {
            let field = Some(&self.fields[id])
                .filter(|own| own.is_single() && !own.is_size && !is_text(own))?;
            field.high.linear().map(|(slot, ..)| slot)
        };
        let is_free = across.is_empty() && self.all_edges().all(|edges| edges.body != block);
        (is_free && size(from)? == size(to)?).then_some([from, to])
    }

    /// Two or four numbers in a row on a repeated line, which may be the coordinates of one point or of two.
    pub fn coordinates_in(&self, block: BlockId) -> Option<Vec<FieldId>> {
        let Block { statements, count: Some(_), .. } = &self.blocks[block] else { return None };
        let Some(Statement::Line(items)) = statements.first() else { return None };
        let number = |item: &Item| match *item {
            Item::Field(id) => Some(id).filter(|&id| {
                let field = &self.fields[id];
                let is_number = matches!(field.kind, Kind::Integer | Kind::Decimal(..));
                is_number && field.is_single() && !field.is_size
            }),
            Item::Literal(_) => None,
        };
        let mut all = Vec::from_iter(items.iter().map_while(number).take(4));
        all.truncate(if all.len() == 4 { 4 } else { 2 });
        let is_outside = |slot: &SlotId| all.iter().all(|&id| self.fields[id].slot != *slot);
        let is_free = |&id: &FieldId| {
            let Field { low, high, .. } = &self.fields[id];
            low.slots().iter().chain(&high.slots()).all(is_outside)
        };
        let is_edge = self.all_edges().any(|edges| edges.body == block);
        (all.get(..2)?.iter().all(is_free) && !is_edge).then_some(all)
    }

    pub fn all_coordinates(&self) -> impl Iterator<Item = Vec<FieldId>> {
        (0..self.blocks.len()).filter_map(|block| self.coordinates_in(block))
    }

    pub fn counts_edges(&self, size: &Field) -> bool {
        let is_graph = |block: &BlockId| {
            self.pair_in(*block).is_some()
                || self.all_edges().any(|own| own.body == *block && !own.is_tree)
        };
        let mut counts =
            (0..self.blocks.len()).filter(is_graph).flat_map(|block| &self.blocks[block].count);
        counts.any(|count| count.slots().contains(&size.slot))
    }

    /// The number at this place on a block's first line, if its bounds are fixed.
    pub fn weight_in(&self, block: BlockId, place: usize) -> Option<(FieldId, Interval)> {
        let Some(Statement::Line(items)) = self.blocks[block].statements.first() else {
            return None;
        };
        let &Item::Field(id) = items.get(place)? else { return None };
        let field = &self.fields[id];
        let is_plain = field.is_single() && !field.is_size && matches!(field.kind, Kind::Integer);
        let range = Interval::new(field.low.constant()?, field.high.constant()?);
        is_plain.then_some((id, range))
    }

    pub fn has_weighted_graph(&self) -> bool {
        let mut pairs = (0..self.blocks.len()).filter(|&block| self.pair_in(block).is_some());
        self.all_edges().any(|edges| self.weight_in(edges.body, 0).is_some())
            || pairs.any(|block| self.weight_in(block, 2).is_some())
    }

    pub fn graph_names(&self) -> Vec<String> {
        let pairs = (0..self.blocks.len()).filter_map(|block| self.pair_in(block));
        let pairs = pairs
            .map(|[from, to]| format!("({}, {})", self.fields[from].name, self.fields[to].name));
        self.all_edges().map(|edges| edges.name.clone()).chain(pairs).collect()
    }

    /// Whether it counts things that have sizes of their own.
    pub fn counts_cases(&self, size: &Field) -> bool {
        let is_counted = |block: usize| {
            self.blocks[block].count.iter().any(|count| count.slots().contains(&size.slot))
        };
        let has_size = |own: &&Field| own.is_size || is_text(own) && own.low != own.high;
        self.fields.iter().filter(has_size).any(|own| self.ancestry(own.block).any(is_counted))
    }
}
