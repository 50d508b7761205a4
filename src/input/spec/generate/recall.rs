//! Making one kind of operation name what another kind has added, as a removal has to and a lookup should.

use crate::generators::Sampler;
use crate::input::spec::model::{BlockId, FieldId, Item, Kind, Spec, Statement};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recall {
    /// Alternatives of one `choose`. The second repeats the first numbers of an earlier pass through the first.
    pub blocks: [BlockId; 2],
    pub which: Which,
    /// Whether each pass is repeated at most once.
    pub removes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Which {
    Any,
    Latest,
    Earliest,
}

impl Spec {
    /// Those on the first line of an alternative.
    pub fn operands(&self, block: BlockId) -> Vec<FieldId> {
        let Some(Statement::Line(items)) = self.blocks[block].statements.first() else {
            return Vec::new();
        };
        let fields = items.iter().filter_map(|item| match *item {
            Item::Field(id) => Some(id),
            Item::Literal(_) => None,
        });
        let is_number = |&id: &FieldId| {
            let field = &self.fields[id];
            field.is_single() && !field.is_size && !matches!(field.kind, Kind::Text(_))
        };
        fields.take_while(is_number).collect()
    }

    fn alternatives(&self) -> impl Iterator<Item = &Vec<(String, BlockId)>> {
        self.blocks.iter().flat_map(|own| &own.statements).filter_map(|own| match own {
            Statement::Choose(alternatives) => Some(alternatives),
            _ => None,
        })
    }
}

impl Recall {
    /// Alternatives with equally many numbers are the likelier.
    pub fn random(spec: &Spec, sampler: &mut Sampler) -> Option<Self> {
        let mut pairs = Vec::new();
        for all in spec.alternatives() {
            for (from, to) in all.iter().flat_map(|from| all.iter().map(move |to| (from.1, to.1))) {
                let [given, wanted] = [from, to].map(|own| spec.operands(own).len());
                if from != to && (1..=given).contains(&wanted) {
                    pairs.extend([[from, to]].repeat(if given == wanted { 4 } else { 1 }));
                }
            }
        }
        let blocks = pairs.get(sampler.index(2 * pairs.len())).copied()?;
        let which = sampler.pick(&[Which::Any, Which::Any, Which::Latest, Which::Earliest])?;
        Some(Self { blocks, which, removes: sampler.index(4) > 0 })
    }

    pub fn words(self, spec: &Spec) -> String {
        let [from, to] = self.blocks.map(|block| {
            let mut all = spec.alternatives().flatten();
            all.find(|own| own.1 == block).map_or("", |own| &own.0)
        });
        let which = match self.which {
            Which::Any => "an earlier",
            Which::Latest => "the latest",
            Which::Earliest => "the earliest",
        };
        format!("each `{to}` with the numbers of {which} `{from}`")
    }
}
