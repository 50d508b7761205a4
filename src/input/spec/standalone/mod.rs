//! A spec as one C++ file that validates by itself. It mirrors `read`, and a test holds the
//! two together.

use super::expr::{Expr, Op};
use super::model::{
    Across, BlockId, Edges, Field, Fold, Item, Kind, Outline, Pattern, ROOT, Slot, Spec, Statement,
    Summary,
};

const PRELUDE: &str = concat!(include_str!("prelude.hpp"), include_str!("shapes.hpp"));

impl Spec {
    /// It exits with 42 or 43, and takes the bounds of a group from an argument `group=NAME`.
    pub fn standalone(&self) -> String {
        let mut writer = Writer { spec: self, code: String::new(), depth: 0 };
        writer.line(
            "// Generated from the input spec below. Exits with 42 if standard input is valid.\n//",
        );
        // The bar keeps a final backslash from joining two lines.
        self.text.lines().for_each(|line| {
            writer.line(
                format!("// {line}{}", if line.trim_end().ends_with('\\') { "|" } else { "" })
                    .trim_end(),
            )
        });
        writer.line(format!("\n{PRELUDE}"));
        writer.function("read_input");
        for (index, (_, spec)) in self.groups.iter().enumerate() {
            writer.spec = spec;
            writer.function(&format!("read_group_{index}"));
        }
        writer.line("int main(int argc, char **argv) {\n    std::set<std::string> arguments(argv + 1, argv + argc);");
        for (index, (name, _)) in self.groups.iter().enumerate() {
            writer.line(format!(
                "    if (arguments.count({})) return validate(read_group_{index});",
                quoted(format!("group={name}"))
            ));
        }
        writer.line("    return validate(read_input);\n}");
        writer.code
    }
}

struct Writer<'a> {
    spec: &'a Spec,
    code: String,
    depth: usize,
}

impl Writer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.code += &format!("{}{}\n", "    ".repeat(self.depth), line.as_ref());
    }

    fn braced(&mut self, head: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        self.line(format!("{} {{", head.as_ref()).trim_start());
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line("}");
    }

    fn function(&mut self, name: &str) {
        self.braced(format!("void {name}()"), |writer| {
            writer.line(format!("std::vector<Int> v({});", writer.spec.slots.len()));
            writer.block(ROOT);
        });
        self.line("");
    }

    fn block(&mut self, id: BlockId) {
        let (spec, block) = (self.spec, &self.spec.blocks[id]);
        for &slot in &block.resets {
            if let Slot::Total { fold, .. } = spec.slots[slot] {
                self.line(format!("v[{slot}] = {};", constant(fold.start())));
            }
        }
        block.statements.iter().for_each(|statement| self.statement(statement));
        for &slot in &block.feeds {
            if let Slot::Total { fold, of, .. } = &spec.slots[slot] {
                self.line(format!("v[{slot}] = {}(v[{slot}], {});", folder(*fold), expression(of)));
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let spec = self.spec;
        match statement {
            Statement::Line(items) => {
                for item in items {
                    match item {
                        Item::Field(field) => self.field(&spec.fields[*field]),
                        Item::Literal(word) => {
                            self.line(format!("require(read_token() == {0}, {0});", quoted(word)))
                        }
                    }
                }
                self.line("end_line();");
            }
            Statement::Table(field) => self.field(&spec.fields[*field]),
            Statement::Edges(edges) => self.braced("", |writer| writer.edges(edges)),
            Statement::Repeat { body, is_distinct: false } => self.passes(*body, "", ""),
            Statement::Repeat { body, is_distinct: true } => self.braced("", |writer| {
                writer.line("std::set<std::string> seen;");
                writer.passes(
                    *body,
                    "",
                    "require(seen.insert(input.substr(start, at - start)).second, \"a new item\");",
                );
            }),
            Statement::Choose(alternatives) => {
                for (index, (tag, block)) in alternatives.iter().enumerate() {
                    let start = if index > 0 { "else if" } else { "if" };
                    let head = format!("{start} (next_token() == {})", quoted(tag));
                    self.braced(head, |writer| writer.block(*block));
                }
                self.line("else require(false, \"a known tag\");");
            }
            Statement::Require(rule) => {
                let rule = &spec.rules[*rule];
                let (holds, text) = (expression(&rule.holds), quoted(spec.quote(&rule.span)));
                self.line(format!("require({holds} != 0, {text});"));
            }
        }
    }

    fn passes(&mut self, body: BlockId, before: &str, after: &str) {
        let (fields, block) = (&self.spec.fields, &self.spec.blocks[body]);
        let Some(count) = &block.count else { return };
        let value = |field: usize| format!("v[{}]", fields[field].slot);
        let lists = block.across.iter().enumerate();
        let lists =
            Vec::from_iter(lists.map(|(index, own)| (format!("across_{body}_{index}"), own)));
        for (list, across) in &lists {
            let element = if let Across::Points(_) = across { "Point" } else { "Int" };
            self.line(format!("std::vector<{element}> {list};"));
        }
        self.braced(
            format!(
                "for (Int pass = 0, passes = checked_size({}); pass < passes; pass++)",
                expression(count)
            ),
            |writer| {
                writer.line(format!("size_t start = at; {before}").trim_end());
                block
                    .counter
                    .iter()
                    .for_each(|&own| writer.line(format!("{} = pass + 1;", value(own))));
                writer.block(body);
                for (list, across) in &lists {
                    let values = match across {
                        Across::Column(field, _) => value(*field),
                        Across::Points(points) => points.axes.map(value).join(", "),
                    };
                    writer.line(format!("{list}.emplace_back({values});"));
                }
                writer.line(format!("{after} if (at == start && pass > 0) break;").trim_start());
            },
        );
        lists.iter().for_each(|(list, across)| self.across(list, across));
    }

    fn across(&mut self, list: &str, across: &Across) {
        let points = match across {
            Across::Points(points) if points.outline == Outline::Any => return,
            Across::Points(points) => points,
            Across::Column(field, pattern) => {
                return self.braced("", |writer| {
                    writer.line(format!("Field field(\"\", 0, 0); field.values = {list};"));
                    writer.pattern(&Field {
                        pattern: *pattern,
                        ..writer.spec.fields[*field].clone()
                    });
                });
            }
        };
        self.line(format!("require(all_differ({list}), \"different points\");"));
        if points.outline == Outline::General {
            self.line(format!("check_general_position({list});"));
        } else if points.outline.is_polygon() {
            let (convex, strict) = (points.outline == Outline::Convex, points.is_strict);
            self.line(format!(
                "check_polygon({list}, {convex}, {strict}, {});",
                points.turning as i8
            ));
        }
    }

    fn edges(&mut self, edges: &Edges) {
        let traits = edges.traits;
        let (vertices, base) = (expression(&edges.vertices), constant(edges.base));
        self.line(format!("Graph graph({vertices}, {base});"));
        self.passes(edges.body, "graph.read_edge();", "");
        self.line(format!(
            "graph.check({}, {}, {}, {});",
            traits.simple, traits.connected, traits.directed, traits.acyclic
        ));
        let structure = &edges.structure;
        if structure.is_loopless {
            self.line(format!("check_ends(graph, {});", structure.is_ascending));
        }
        if structure.is_bipartite {
            self.line("check_bipartite(graph);");
        }
        if let Some(width) = &structure.grid_width {
            self.line(format!("check_grid(graph, {});", expression(width)));
        }
        if let Some(ends) = &structure.path {
            let ends = ends.each_ref().map(expression).join(", ");
            self.line(format!("check_path(graph, {}, {ends});", traits.directed));
        }
    }

    fn field(&mut self, field: &Field) {
        self.braced("", |writer| {
            let what = quoted(format!("a valid {}", field.name));
            let (low, high) = (expression(&field.low), expression(&field.high));
            writer.line(format!("Field field({what}, {low}, {high});"));
            for (slot, summary) in writer.spec.summaries(field) {
                writer.line(format!("v[{slot}] = {};", constant(summary.start())));
            }
            if field.is_single() {
                return writer.element(field);
            }
            writer.line(format!(
                "Int length = checked_size({});",
                field.length.as_ref().map_or_else(|| "1".to_owned(), expression)
            ));
            let row = |writer: &mut Self| {
                writer.braced("for (Int column = 0; column < length; column++)", |writer| {
                    writer.element(field)
                })
            };
            match &field.rows {
                None => row(writer),
                Some(rows) => writer.braced(
                    format!(
                        "for (Int row = 0, rows = checked_size({}); row < rows; row++)",
                        expression(rows)
                    ),
                    |writer| {
                        row(writer);
                        if let Some(border) = field.border {
                            writer.line(format!(
                                "check_border(field.text, {border}, row == 0 || row + 1 == rows);"
                            ));
                        }
                        writer.line("end_line();");
                    },
                ),
            }
            writer.pattern(field);
        });
    }

    fn element(&mut self, field: &Field) {
        let value = format!("v[{}]", field.slot);
        if field.pattern.parents && !field.is_single() {
            self.line("field.high = add(field.low, column);");
        }
        let reader = match &field.kind {
            Kind::Integer => "number(0, 0)".to_owned(),
            Kind::Decimal(fewest, most) => format!("number({fewest}, {most})"),
            Kind::Word(words) => format!(
                "word(std::initializer_list<std::string>{{{}}})",
                words.iter().map(quoted).collect::<Vec<_>>().join(", ")
            ),
            Kind::Text(alphabet) => {
                format!("letters({}, {})", quoted(&alphabet.letters), field.length.is_none())
            }
        };
        if field.pattern.zero_diagonal {
            let zero = "Field(field.what, 0, 0)";
            self.line(format!("{value} = row == column ? {zero}.{reader} : field.{reader};"));
        } else {
            self.line(format!("{value} = field.{reader};"));
        }
        if let (Kind::Text(alphabet), true) = (&field.kind, field.pattern.balanced) {
            self.line(format!("check_brackets(field.text, {});", alphabet.letters[0]));
        }
        if field.pattern.prime {
            self.line(format!("require(is_prime({value}), field.what);"));
        }
        for (slot, summary) in self.spec.summaries(field) {
            self.line(match summary {
                Summary::Fold(fold) => {
                    format!("v[{slot}] = {}(v[{slot}], {value});", folder(*fold))
                }
                Summary::Letters(alphabet) => {
                    format!("v[{slot}] += count_among(field.text, {});", quoted(&alphabet.letters))
                }
                Summary::Equal(wanted) => format!("v[{slot}] += {value} == {};", constant(*wanted)),
                Summary::First => format!("if (v[{slot}] == LEAST) v[{slot}] = {value};"),
                Summary::Last => format!("v[{slot}] = {value};"),
            });
        }
        match field.kind {
            _ if field.pattern == Pattern::default() => {}
            Kind::Text(_) => self.line("field.texts.push_back(field.text);"),
            _ => self.line(format!("field.values.push_back({value});")),
        }
    }

    fn pattern(&mut self, Field { pattern, name, .. }: &Field) {
        for (applies, condition, quality) in [
            (pattern.distinct, "all_differ(field.values) && all_differ(field.texts)", "distinct"),
            (
                pattern.ascending,
                "std::is_sorted(field.values.begin(), field.values.end())",
                "ascending",
            ),
            (
                pattern.descending,
                "std::is_sorted(field.values.rbegin(), field.values.rend())",
                "descending",
            ),
            (pattern.symmetric, "field.is_symmetric(length)", "symmetric"),
        ] {
            if applies {
                self.line(format!(
                    "require({condition}, {});",
                    quoted(format!("{name} to be {quality}"))
                ));
            }
        }
    }
}

fn folder(fold: Fold) -> &'static str {
    match fold {
        Fold::Sum => "add",
        Fold::Min => "least",
        Fold::Max => "most",
    }
}

fn constant(value: i128) -> String {
    match value {
        i128::MAX => "MOST".to_owned(),
        i128::MIN => "LEAST".to_owned(),
        _ if value.unsigned_abs() <= i64::MAX as u128 => value.to_string(),
        _ => format!("wide({}, {}ULL)", value >> 64, value as u64),
    }
}

fn expression(expr: &Expr) -> String {
    let (op, a, b) = match expr {
        Expr::Constant(value) => return constant(*value),
        Expr::Slot(slot) => return format!("v[{slot}]"),
        Expr::Binary(op, sides) => (op, expression(&sides.0), expression(&sides.1)),
    };
    let (call, infix) = (|name| format!("{name}({a}, {b})"), |mark| format!("({a} {mark} {b})"));
    match op {
        Op::Add => call("add"),
        Op::Subtract => call("subtract"),
        Op::Multiply => call("multiply"),
        Op::Divide => call("divide"),
        Op::Remainder => call("modulo"),
        Op::Power => call("power"),
        Op::Min => call("least"),
        Op::Max => call("most"),
        Op::Apart => call("apart"),
        Op::Less => infix("<"),
        Op::AtMost => infix("<="),
        Op::Equal => infix("=="),
        Op::Unequal => infix("!="),
        Op::And => infix("&&"),
        Op::Or => infix("||"),
    }
}

fn quoted(text: impl AsRef<[u8]>) -> String {
    let escape = |&byte: &u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.as_ref().iter().map(escape).collect::<String>())
}
