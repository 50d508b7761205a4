//! Writing a draft as a spec.

use super::draft::{Draft, Kind, Measure, Rule};
use super::structure::{Id, Item, Node};
use crate::input::layout::write_number;
use crate::input::spec::{Expr, Op};
use crate::input::trace::BOUND_PLACES;

/// What to say of a field or of a rule, in a comment.
pub enum Subject<'d> {
    Field(Id),
    Rule(&'d Rule),
}

struct Printer<'d> {
    draft: &'d Draft,
    comment: &'d mut dyn FnMut(Subject<'_>) -> Option<String>,
    text: String,
    depth: usize,
    /// The rules that have been written.
    done: Vec<&'d Rule>,
    /// How many of those have had their comment.
    commented: usize,
}

impl Draft {
    /// `None` if a spec cannot have all its rules together.
    pub fn print(&self, comment: &mut dyn FnMut(Subject<'_>) -> Option<String>) -> Option<String> {
        let (text, depth, done, commented) = Default::default();
        let mut printer =
            Printer { draft: self, comment: &mut |own| comment(own), text, depth, done, commented };
        printer.nodes(&self.structure.nodes)?;
        self.rules.iter().all(|rule| printer.done.contains(&rule)).then_some(printer.text)
    }

    pub fn formula(&self, formula: &Expr) -> String {
        self.term(formula, 0)
    }

    /// `outer` is how tightly the operator around it binds.
    fn term(&self, formula: &Expr, outer: u8) -> String {
        let (op, left, right) = match formula {
            Expr::Constant(value) => return number(*value),
            Expr::Slot(id) if self.is_text(*id) => {
                return format!("len({})", self.fields[*id].name);
            }
            Expr::Slot(id) => return self.fields[*id].name.clone(),
            Expr::Binary(op, sides) => (op, &sides.0, &sides.1),
        };
        let (sign, level, right) = match (op, right) {
            (Op::Min, _) => return format!("min({}, {})", self.formula(left), self.formula(right)),
            (Op::Max, _) => return format!("max({}, {})", self.formula(left), self.formula(right)),
            (Op::Add, Expr::Constant(value @ ..0)) => ("-", 1, &Expr::Constant(-value)),
            (Op::Add, _) => ("+", 1, right),
            (Op::Subtract, _) if outer == 0 && *left == Expr::Constant(0) => {
                return format!("-{}", self.term(right, 3));
            }
            (Op::Subtract, _) => ("-", 1, right),
            (Op::Multiply, _) => ("*", 2, right),
            (Op::Divide, _) => ("/", 2, right),
            (Op::Remainder, _) => ("%", 2, right),
            _ => ("^", 3, right),
        };
        let text = format!("{} {sign} {}", self.term(left, level), self.term(right, level + 1));
        if level < outer { format!("({text})") } else { text }
    }

    pub fn measure(&self, measure: &Measure) -> String {
        match measure {
            Measure::Function(function, id) => format!("{function}({})", self.fields[*id].name),
            Measure::Letter(id, letter) => {
                format!("count({}, {})", self.fields[*id].name, quoted(&[*letter]))
            }
            Measure::Formula(formula) => self.formula(formula),
            Measure::Greatest(_, id) => format!("max({})", self.fields[*id].name),
            Measure::Total(_, inner) if matches!(**inner, Measure::Function("sum", _)) => {
                self.measure(inner)
            }
            Measure::Total(_, inner) => format!("sum({})", self.measure(inner)),
        }
    }

    /// The field, or the block, after which a rule can be checked.
    pub fn anchor(&self, rule: &Rule) -> Option<Id> {
        match rule {
            Rule::Compare(left, _, right) => left.slots().into_iter().chain(right.slots()).max(),
            Rule::Require(Measure::Function(_, id), _, right) => {
                right.slots().into_iter().chain([*id]).max()
            }
            Rule::Require(Measure::Formula(formula), ..) => formula.slots().into_iter().max(),
            Rule::Require(
                Measure::Letter(id, _) | Measure::Total(id, _) | Measure::Greatest(id, _),
                ..,
            )
            | Rule::Modifier(id, _)
            | Rule::Indices(id, _)
            | Rule::Narrower(id, _)
            | Rule::Ceiling(id, _)
            | Rule::Border(id, _)
            | Rule::OneOf(id, _)
            | Rule::AtEnd(id, _)
            | Rule::Graph(id, _)
            | Rule::Points(id, _)
            | Rule::DistinctPasses(id) => Some(*id),
            Rule::Without(_) => None,
        }
    }
}

fn number(value: i128) -> String {
    let zeros = (1..38).take_while(|&zeros| value != 0 && value % 10_i128.pow(zeros) == 0).count();
    let digits = value / 10_i128.pow(zeros as u32);
    if zeros >= 4 && digits.abs() < 10 { format!("{digits}e{zeros}") } else { value.to_string() }
}

fn quoted(bytes: &[u8]) -> String {
    let mark = if bytes.contains(&b'"') { '\'' } else { '"' };
    format!("{mark}{}{mark}", String::from_utf8_lossy(bytes))
}

fn alphabet(letters: &std::collections::BTreeSet<u8>) -> String {
    // No one pair of quotes can hold both kinds.
    let is_kept = |&own: &u8| own != b'-' && (own != b'\'' || !letters.contains(&b'"'));
    let plain = Vec::from_iter(letters.iter().copied().filter(is_kept));
    let is_run =
        |a: &u8, b: &u8| a + 1 == *b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
    let run = |own: &[u8]| {
        if own.len() > 3 { vec![own[0], b'-', own[own.len() - 1]] } else { own.to_vec() }
    };
    quoted(&Vec::from_iter(plain.chunk_by(is_run).flat_map(run).chain(letters.get(&b'-').copied())))
}

impl<'d> Printer<'d> {
    /// Marks the rules that `pick` makes something of as written.
    fn take<T>(&mut self, pick: impl Fn(&'d Rule) -> Option<T>) -> Vec<T> {
        let rules = self.draft.rules.iter().filter(|rule| !self.done.contains(rule));
        let (rules, picked): (Vec<_>, _) =
            rules.filter_map(|rule| Some((rule, pick(rule)?))).unzip();
        self.done.extend(rules);
        picked
    }

    fn line(&mut self, fields: &[Id], text: &str) {
        let rules = self.done[self.commented..].iter().map(|rule| Subject::Rule(rule));
        let subjects = Vec::from_iter(fields.iter().map(|&id| Subject::Field(id)).chain(rules));
        let (margin, comments) =
            ("  ".repeat(self.depth), subjects.into_iter().filter_map(&mut *self.comment));
        self.text += &String::from_iter(comments.map(|comment| format!("{margin}# {comment}\n")));
        self.text += &format!("{margin}{text}\n");
        self.commented = self.done.len();
    }

    fn requirements(&mut self, anchors: &[Id]) {
        let draft = self.draft;
        for rule in draft
            .rules
            .iter()
            .filter(|rule| draft.anchor(rule).is_some_and(|id| anchors.contains(&id)))
        {
            let (left, sign, right) = match rule {
                _ if self.done.contains(&rule) => continue,
                Rule::Compare(left, sign, right) => (draft.formula(left), sign, right),
                Rule::Require(measure, sign, right) => (draft.measure(measure), sign, right),
                _ => continue,
            };
            self.done.push(rule);
            self.line(&[], &format!("require {left} {sign} {}", draft.formula(right)));
        }
    }

    fn nodes(&mut self, nodes: &'d [Node]) -> Option<()> {
        for node in nodes {
            match node {
                Node::Line(items) => self.items(None, items)?,
                Node::Sentence(field) => {
                    self.items(None, &[Item { field: *field, length: None }])?
                }
                Node::Choose(alternatives) => {
                    let left_out = self
                        .take(|rule| if let Rule::Without(tag) = rule { Some(tag) } else { None });
                    self.line(&[], "choose {");
                    self.depth += 1;
                    for (tag, items) in
                        alternatives.iter().filter(|(tag, _)| !left_out.contains(&tag))
                    {
                        self.items(Some(quoted(tag)), items)?;
                    }
                    // What was said of an alternative goes with it.
                    let draft = self.draft;
                    let is_gone = |id: Id| {
                        draft.positions[id].tag.as_ref().is_some_and(|tag| left_out.contains(&tag))
                    };
                    self.take(|rule| draft.anchor(rule).filter(|&id| is_gone(id)));
                    self.depth -= 1;
                    self.line(&[], "}");
                }
                Node::Repeat { count, counter, body } => {
                    self.block(count, *counter, body)?;
                    self.requirements(&[*counter]);
                }
            }
        }
        Some(())
    }

    fn items(&mut self, start: Option<String>, items: &[Item]) -> Option<()> {
        let fields = Vec::from_iter(items.iter().map(|item| item.field));
        let text = self.declarations(start, &fields)?;
        self.line(&fields, &text);
        self.requirements(&fields);
        Some(())
    }

    fn declarations(&mut self, start: Option<String>, fields: &[Id]) -> Option<String> {
        let each =
            fields.iter().map(|&id| self.declaration(id, None)).collect::<Option<Vec<_>>>()?;
        Some(Vec::from_iter(start.into_iter().chain(each)).join(", "))
    }

    fn block(&mut self, count: &Expr, counter: Id, body: &'d [Node]) -> Option<()> {
        let draft = self.draft;
        let fields = match body {
            [Node::Line(items)] => Vec::from_iter(items.iter().map(|item| item.field)),
            [Node::Sentence(field)] => vec![*field],
            _ => Vec::new(),
        };
        let is_distinct =
            !self.take(|rule| (*rule == Rule::DistinctPasses(counter)).then_some(())).is_empty();
        if let [id] = fields[..]
            && draft.table_of(id).is_some()
            && !is_distinct
        {
            let text = self.declaration(id, Some(count))?;
            self.line(&fields, &text);
            self.requirements(&fields);
            return Some(());
        }
        let graph = self.take(|rule| match rule {
            Rule::Graph(own, word) if *own == counter => Some(*word),
            _ => None,
        });
        let points = self.take(|rule| match rule {
            Rule::Points(own, word) if *own == counter => Some(*word),
            _ => None,
        });
        let (name, count) = (&draft.fields[counter].name, draft.formula(count));
        if !graph.is_empty() || !points.is_empty() {
            let has_no_repeats = !points.is_empty()
                || graph.iter().any(|own| own.starts_with("simple") || *own == "tree");
            ((!is_distinct || has_no_repeats) && (graph.is_empty() || points.is_empty()))
                .then_some(())?;
            let (start, rest) = match fields[..] {
                [from, to, ..] if points.is_empty() => {
                    (self.graph(&count, [from, to], graph)?, &fields[2..])
                }
                _ if points.contains(&"distinct") || points.contains(&"general") => {
                    (format!("points({count}) {}", points.join(" ")), &fields[..])
                }
                _ => (format!("polygon({count}) {}", points.join(" ")), &fields[..]),
            };
            let name = if rest.len() < fields.len() { "edges" } else { "points" };
            let text =
                self.declarations(Some(format!("{name}{}: {start}", self.suffix(name))), rest)?;
            self.line(rest, &text);
            return Some(());
        }
        let uses = |formula: &Expr| formula.slots().contains(&counter);
        let is_used = draft
            .ids()
            .any(|id| draft.fields[id].bounds.iter().chain(&draft.positions[id].length).any(uses))
            || draft
                .rules
                .iter()
                .any(|rule| matches!(rule, Rule::Compare(a, _, b) if uses(a) || uses(b)));
        let numbered = if is_used { format!(" as {name}") } else { String::new() };
        self.line(
            &[],
            &format!("repeat {count}{numbered}{} {{", if is_distinct { " distinct" } else { "" }),
        );
        self.depth += 1;
        self.nodes(body)?;
        self.depth -= 1;
        self.line(&[], "}");
        Some(())
    }

    /// Makes a name for a graph or for points differ from those so far.
    fn suffix(&self, name: &str) -> String {
        let is_field = self.draft.fields.iter().any(|field| field.name == name);
        let earlier = self.text.lines().filter(|line| line.trim_start().starts_with(name)).count();
        if earlier == 0 && !is_field { String::new() } else { format!("_{}", earlier + 1) }
    }

    fn graph(
        &mut self,
        count: &str,
        ends: [Id; 2],
        mut words: Vec<&'static str>,
    ) -> Option<String> {
        let (vertices, base) = self.draft.vertices(ends)?;
        let [from, to] = ends.map(Expr::Slot);
        words.extend(self.take(|rule| match rule {
            Rule::Compare(left, "!=", right) if (left, right) == (&from, &to) => Some("loopless"),
            Rule::Compare(left, "<", right) if (left, right) == (&from, &to) => Some("ascending"),
            _ => None,
        }));
        if words.contains(&"simple") {
            words.retain(|own| *own != "simple directed");
        }
        let (is_tree, vertices) = (words.contains(&"tree"), self.draft.formula(&vertices));
        let mut words = Vec::from_iter(words.iter().flat_map(|own| own.split(' ')));
        words.sort_unstable_by_key(|own| std::cmp::Reverse(*own));
        words.dedup();
        let is_simple = words.contains(&"simple");
        words.retain(|own| (!is_tree || *own == "ascending") && (!is_simple || *own != "loopless"));
        words.extend((base == 0).then_some("from 0"));
        let start = if is_tree {
            format!("tree({vertices})")
        } else {
            format!("graph({vertices}, {count})")
        };
        Some([start.as_str()].into_iter().chain(words).collect::<Vec<_>>().join(" "))
    }

    fn declaration(&mut self, id: Id, rows: Option<&Expr>) -> Option<String> {
        let (draft, field, length) =
            (self.draft, &self.draft.fields[id], self.draft.positions[id].length.as_ref());
        let (name, mut bounds) = (&field.name, field.bounds.clone());
        let unit = if let Kind::Decimal(_, most) = field.kind {
            10_i128.pow(BOUND_PLACES.saturating_sub(most))
        } else {
            1
        };
        for most in self.take(|rule| {
            if let Rule::Ceiling(own, most) = rule { (*own == id).then_some(*most) } else { None }
        }) {
            bounds[1] = Expr::Constant(most);
        }
        for end in self.take(|rule| {
            if let Rule::Narrower(own, end) = rule { (*own == id).then_some(*end) } else { None }
        }) {
            let step = if end == 0 { unit } else { -unit };
            bounds[end] = match bounds[end].linear() {
                Some((size, times, plus)) => {
                    Expr::Constant(times).times(Expr::Slot(size)).plus(plus + step)
                }
                None => bounds[end].clone().plus(step),
            };
        }
        for end in self.take(|rule| {
            if let Rule::AtEnd(own, end) = rule { (*own == id).then_some(*end) } else { None }
        }) {
            bounds[1 - end] = bounds[end].clone();
        }
        let listed = self.take(|rule| {
            if let Rule::OneOf(own, words) = rule { (*own == id).then_some(words) } else { None }
        });
        let kind = listed.first().map_or(field.kind.clone(), |&words| Kind::Word(words.clone()));
        let indices = self.take(|rule| {
            if let Rule::Indices(own, kind) = rule { (*own == id).then_some(*kind) } else { None }
        });
        if let [kind] = indices[..] {
            let size = match (kind, length?.linear()) {
                ("parents", Some((size, 1, plus))) => Expr::Slot(size).plus(plus + 1),
                _ => length?.clone().plus(i128::from(kind == "parents")),
            };
            let from = if bounds[0].constant()? == 0 { " from 0" } else { "" };
            return rows
                .is_none()
                .then(|| format!("{name}: {kind}({}){from}", draft.formula(&size)));
        }
        let words = self.take(|rule| {
            if let Rule::Modifier(own, word) = rule { (*own == id).then_some(*word) } else { None }
        });
        let words = String::from_iter(words.iter().map(|word| format!(" {word}")));
        let sizes = String::from_iter(
            rows.into_iter().chain(length).map(|own| format!("[{}]", draft.formula(own))),
        );
        let [low, high] = bounds.each_ref().map(|bound| draft.formula(bound));
        let range =
            |low: String, high: String| if low == high { low } else { format!("{low}..{high}") };
        let body = match &kind {
            Kind::Integer => format!("int{sizes} {low}..{high}"),
            Kind::Decimal(fewest, most) => {
                let [low, high] = [bounds[0].constant()?, bounds[1].constant()?].map(decimal);
                format!(
                    "decimal{sizes} {low}..{high} places {}",
                    range(fewest.to_string(), most.to_string())
                )
            }
            Kind::Word(all) => format!(
                "word{sizes} {}",
                Vec::from_iter(all.iter().map(|own| quoted(own))).join(" ")
            ),
            Kind::Text(letters) => match rows.filter(|_| length.is_none()) {
                Some(rows) => {
                    let border = self.take(|rule| {
                        if let Rule::Border(own, letter) = rule {
                            (*own == id).then_some(*letter)
                        } else {
                            None
                        }
                    });
                    let border = border
                        .first()
                        .map_or(String::new(), |&own| format!(" border {}", quoted(&[own])));
                    format!(
                        "grid({}, {high}) of {}{border}",
                        draft.formula(rows),
                        alphabet(letters)
                    )
                }
                None => format!("string{sizes} {} of {}", range(low, high), alphabet(letters)),
            },
        };
        indices.is_empty().then(|| format!("{name}: {body}{words}"))
    }
}

fn decimal(scaled: i128) -> String {
    let mut bytes = Vec::new();
    write_number(&mut bytes, scaled, BOUND_PLACES);
    String::from_utf8_lossy(&bytes).trim_end_matches('0').trim_end_matches('.').to_owned()
}
