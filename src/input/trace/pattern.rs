//! What a validator's regular expression says of a text, and texts that match it.

use std::collections::BTreeSet;

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::generators::Sampler;

const MOST_WORDS: usize = 30;
const LONGEST_DRAWN: usize = 10_000_000;

pub struct TextPattern(Hir);

impl TextPattern {
    pub fn parse(pattern: &str) -> Option<Self> {
        ParserBuilder::new().unicode(false).utf8(false).build().parse(pattern).ok().map(Self)
    }

    /// The printable characters that a match can have.
    pub fn letters(&self) -> BTreeSet<u8> {
        fn collect(part: &Hir, letters: &mut BTreeSet<u8>) {
            match part.kind() {
                HirKind::Literal(text) => letters.extend(&text.0),
                HirKind::Class(class) => letters.extend(members(class)),
                kind => kind.subs().iter().for_each(|inner| collect(inner, letters)),
            }
        }
        let mut letters = BTreeSet::new();
        collect(&self.0, &mut letters);
        letters
    }

    /// The shortest match, and the longest if there is one.
    pub fn lengths(&self) -> (usize, Option<usize>) {
        let properties = self.0.properties();
        (properties.minimum_len().unwrap_or(0), properties.maximum_len())
    }

    /// Every match, if it only lists a few words.
    pub fn words(&self) -> Option<Vec<Vec<u8>>> {
        fn list(part: &Hir) -> Option<Vec<Vec<u8>>> {
            let words = match part.kind() {
                HirKind::Empty | HirKind::Look(_) => vec![Vec::new()],
                HirKind::Literal(text) => vec![text.0.to_vec()],
                HirKind::Class(class) => members(class).into_iter().map(|own| vec![own]).collect(),
                HirKind::Capture(group) => list(&group.sub)?,
                HirKind::Repetition(_) => return None,
                HirKind::Alternation(all) => {
                    all.iter().map(list).collect::<Option<Vec<_>>>()?.concat()
                }
                HirKind::Concat(all) => all.iter().try_fold(vec![Vec::new()], |starts, part| {
                    let ends = list(part)?;
                    let joined = |start: &Vec<u8>| {
                        Vec::from_iter(ends.iter().map(|end| [&start[..], end].concat()))
                    };
                    (starts.len() <= MOST_WORDS).then(|| starts.iter().flat_map(joined).collect())
                })?,
            };
            (words.len() <= MOST_WORDS).then_some(words)
        }
        list(&self.0)
    }

    /// Each repetition aims for `length`.
    pub fn draw(&self, length: usize, sampler: &mut Sampler) -> Vec<u8> {
        fn write(part: &Hir, length: usize, sampler: &mut Sampler, out: &mut Vec<u8>) {
            match part.kind() {
                HirKind::Literal(text) => out.extend_from_slice(&text.0),
                HirKind::Class(class) => out.extend(sampler.pick(&members(class))),
                HirKind::Alternation(all) => {
                    write(&all[sampler.index(all.len())], length, sampler, out)
                }
                HirKind::Repetition(own) => {
                    let most = own.max.map_or(usize::MAX, |most| most as usize);
                    let wanted = if most == 1 { sampler.index(2) } else { length };
                    for _ in 0..wanted.min(most).max(own.min as usize) {
                        if out.len() >= LONGEST_DRAWN {
                            break;
                        }
                        write(&own.sub, length.min(2), sampler, out);
                    }
                }
                kind => kind.subs().iter().for_each(|inner| write(inner, length, sampler, out)),
            }
        }
        let mut out = Vec::new();
        write(&self.0, length, sampler, &mut out);
        out
    }
}

fn members(class: &Class) -> Vec<u8> {
    let has = |byte: u8| match class {
        Class::Bytes(own) => own.iter().any(|range| (range.start()..=range.end()).contains(&byte)),
        Class::Unicode(own) => {
            own.iter().any(|range| (range.start()..=range.end()).contains(&byte.into()))
        }
    };
    (b' '..=b'~').filter(|&byte| has(byte)).collect()
}
