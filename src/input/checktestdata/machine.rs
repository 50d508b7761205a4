//! Running a script over an input.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::syntax::{Action, Expr, Name, Script, Step, Test, Until, Variable};
use super::value::{Stop, Value};
use crate::generators::Sampler;
use crate::input::trace::{Read, Wanted, scaled_bound};
use crate::util::{MIB, text};

const MAX_STORED_BYTES: u64 = 2048 * MIB;
const ENTRY_BYTES: u64 = 128;
const STEPS_BETWEEN_CLOCKS: u64 = 4096;

type Outcome<T> = Result<T, Stop>;

/// A name can stand for one value and for an array at once.
#[derive(Default)]
struct Cell {
    single: Option<Value>,
    array: HashMap<Vec<Value>, Value>,
    /// Every value that it has had, if `INARRAY` asks. The original never forgets an overwritten one.
    history: HashSet<Value>,
    bytes: u64,
}

#[derive(Default)]
pub struct Watcher {
    pub reads: Vec<Read>,
    /// Set while the input may go on. It decides what the script sees when it looks past the end.
    pub chooser: Option<Sampler>,
    pub needs_more: bool,
}

pub struct Machine<'a> {
    script: &'a Script,
    input: &'a [u8],
    pub at: usize,
    pub step_at: usize,
    cells: Vec<Cell>,
    stored_bytes: u64,
    deadline: Instant,
    work: u64,
    pub watcher: Option<Watcher>,
}

impl<'a> Machine<'a> {
    pub fn new(script: &'a Script, input: &'a [u8], time: Duration) -> Self {
        let cells = script.variable_names.iter().map(|_| Cell::default()).collect();
        Self {
            script,
            input,
            at: 0,
            step_at: 0,
            cells,
            stored_bytes: 0,
            deadline: Instant::now() + time,
            work: 0,
            watcher: None,
        }
    }

    pub fn run(&mut self) -> Outcome<()> {
        self.block(&self.script.steps)
    }

    fn block(&mut self, steps: &[Step]) -> Outcome<()> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    fn spend(&mut self, work: u64) -> Outcome<()> {
        self.work += work;
        if self.work >= STEPS_BETWEEN_CLOCKS {
            self.work = 0;
            if Instant::now() > self.deadline {
                return Err(Stop::TooLarge("time"));
            }
        }
        Ok(())
    }

    fn rest(&self) -> &'a [u8] {
        &self.input[self.at..]
    }

    fn unexpected(&self, wanted: impl std::fmt::Display) -> Stop {
        let rest = self.rest();
        let token = &rest[..rest.iter().take(41).take_while(|byte| **byte > b' ').count()];
        let found = match rest.first() {
            None => "the end of the input".to_owned(),
            Some(b'\n') => "a line end".to_owned(),
            Some(b' ') => "a space".to_owned(),
            Some(_) => format!("`{}`", text::snippet(&rest[..token.len().max(1)], 40)),
        };
        Stop::Invalid(format!("expected {wanted}, found {found}"))
    }

    /// Moves over a match, which `into` then holds.
    fn accept(&mut self, length: usize, value: Value, into: &Option<Variable>) -> Outcome<()> {
        self.at += length;
        into.iter().try_for_each(|variable| self.set(variable, value.clone()))
    }

    /// Tells the watcher what an action is about to read.
    fn announce(&mut self, action: &Action) -> Outcome<()> {
        let mut pair = |(low, high): &(Expr, Expr)| {
            Ok([self.value(low)?.to_string(), self.value(high)?.to_string()])
        };
        let (wanted, into) = match action {
            Action::Byte(byte) => (Wanted::Literal(vec![*byte]), &None),
            Action::Text(text) => (Wanted::Literal(self.value(text)?.text()?.to_vec()), &None),
            Action::Integer { range, into } => {
                let [low, high] = pair(range)?.map(|bound| bound.parse().ok());
                (Wanted::Integer(low.zip(high)), into)
            }
            Action::Float { range, decimals, into, .. } => {
                let [low, high] = pair(range)?.map(|bound| scaled_bound(&bound));
                let places = decimals.as_ref().map(pair).transpose()?;
                let places = places.and_then(|[a, b]| a.parse().ok().zip(b.parse().ok()));
                (Wanted::Decimal { range: low.zip(high), places }, into)
            }
            Action::Pattern(pattern, into) => {
                let pattern = super::pattern::translate(self.value(pattern)?.text()?).ok();
                (Wanted::Text { lengths: None, pattern: pattern.map(Into::into) }, into)
            }
            _ => return Ok(()),
        };
        let name = into.as_ref().map(|own| self.script.variable_names[own.name].clone());
        self.note(name.unwrap_or_default(), wanted)
    }

    fn note(&mut self, name: String, wanted: Wanted) -> Outcome<()> {
        let is_at_end = self.rest().is_empty() && wanted != Wanted::Literal(Vec::new());
        let Some(watcher) = &mut self.watcher else { return Ok(()) };
        watcher.reads.push(Read { at: self.at, site: self.step_at as u64, name, wanted });
        watcher.needs_more = is_at_end && watcher.chooser.is_some();
        if watcher.needs_more { Err(Stop::Invalid(String::new())) } else { Ok(()) }
    }

    /// Past the end of an input that may go on: a number below `count`.
    fn choose(&mut self, count: usize) -> Option<usize> {
        let is_at_end = self.rest().is_empty();
        Some(self.watcher.as_mut().filter(|_| is_at_end)?.chooser.as_mut()?.index(count))
    }

    fn step(&mut self, step: &Step) -> Outcome<()> {
        self.step_at = step.at;
        self.spend(1)?;
        if self.watcher.is_some() {
            self.announce(&step.action)?;
        }
        let rest = self.rest();
        match &step.action {
            Action::Byte(byte) if rest.first() == Some(byte) => self.at += 1,
            Action::Byte(byte) => {
                return Err(self.unexpected(if *byte == b' ' { "a space" } else { "a line end" }));
            }
            Action::End if rest.is_empty() => {}
            Action::End => return Err(self.unexpected("the end of the input")),
            Action::Integer { range, into } => {
                let length = whole_number(rest).filter(|_| !rest.starts_with(b"-0"));
                let found = length
                    .and_then(|length| Some((length, Value::parse_integer(&rest[..length])?)));
                self.number("an integer", found, range, into)?;
            }
            Action::Float { range, decimals, into, has_exponent } => {
                let places = match decimals {
                    Some((fewest, most)) => {
                        Some((self.value(fewest)?.count()?, self.value(most)?.count()?))
                    }
                    None => None,
                };
                let what = places.map_or_else(
                    || "a number".to_owned(),
                    |(fewest, most)| format!("a number with {fewest} to {most} decimals"),
                );
                self.number(&what, float(rest, *has_exponent, places), range, into)?;
            }
            Action::Text(text) => match self.value(text)? {
                text if rest.starts_with(text.text()?) => self.at += text.text()?.len(),
                text => return Err(self.unexpected(text)),
            },
            Action::Pattern(pattern, into) => {
                let pattern = self.value(pattern)?;
                let length =
                    self.script.patterns.longest(pattern.text()?, rest).map_err(Stop::Broken)?;
                let length =
                    length.ok_or_else(|| self.unexpected(format!("a match of {pattern}")))?;
                self.spend(length as u64)?;
                self.accept(length, Value::Text(rest[..length].into()), into)?;
            }
            Action::Assert(test) if self.holds(test)? => {}
            Action::Assert(_) => return Err(Stop::Invalid("the assertion fails".to_owned())),
            Action::Set(assignments) => {
                for (variable, value) in assignments {
                    let value = self.value(value)?;
                    self.set(variable, value)?;
                }
            }
            Action::Unset(names) => names
                .iter()
                .for_each(|&name| self.stored_bytes -= std::mem::take(&mut self.cells[name]).bytes),
            Action::If(test, then, otherwise) => {
                let steps = if self.holds(test)? { then } else { otherwise };
                self.block(steps)?;
            }
            Action::Loop { counter, until, separator, body } => {
                let count = if let Until::Count(count) = until {
                    self.value(count)?.count()?.into()
                } else {
                    0
                };
                for pass in 0.. {
                    self.step_at = step.at;
                    self.spend(1)?;
                    self.accept(0, Value::Small(pass), counter)?;
                    if !if let Until::Fails(test) = until {
                        self.holds(test)?
                    } else {
                        pass < count
                    } {
                        break;
                    }
                    separator
                        .iter()
                        .filter(|_| pass > 0)
                        .try_for_each(|separator| self.step(separator))?;
                    self.block(body)?;
                }
            }
        }
        Ok(())
    }

    fn number(
        &mut self,
        what: &str,
        found: Option<(usize, Value)>,
        (low, high): &(Expr, Expr),
        into: &Option<Variable>,
    ) -> Outcome<()> {
        let (low, high) = (self.value(low)?, self.value(high)?);
        self.spend(found.as_ref().map_or(0, |(_, value)| value.size()))?;
        match found {
            Some((length, value))
                if value.compare(&low)?.is_ge() && value.compare(&high)?.is_le() =>
            {
                self.accept(length, value, into)
            }
            _ => Err(self.unexpected(format!("{what} from {low} to {high}"))),
        }
    }

    fn indices(&mut self, variable: &Variable) -> Outcome<Vec<Value>> {
        variable.indices.iter().map(|index| self.value(index)).collect()
    }

    fn set(&mut self, variable: &Variable, value: Value) -> Outcome<()> {
        let indices = self.indices(variable)?;
        let cell = &mut self.cells[variable.name];
        if self.script.searched_names.contains(&variable.name)
            && cell.history.insert(value.clone().into_key())
        {
            let size = ENTRY_BYTES + value.size();
            (cell.bytes, self.stored_bytes) = (cell.bytes + size, self.stored_bytes + size);
        }
        if indices.is_empty() {
            cell.single = Some(value);
            return self.check_memory();
        }
        let size = |value: &Value| {
            ENTRY_BYTES + value.size() + indices.iter().map(|index| 24 + index.size()).sum::<u64>()
        };
        let (added, old) = (size(&value), cell.array.get(&indices).cloned());
        let removed = old.as_ref().map_or(0, size);

        cell.array.insert(indices, value);
        (cell.bytes, self.stored_bytes) =
            (cell.bytes + added - removed, self.stored_bytes + added - removed);
        self.check_memory()
    }

    /// The original fails on an array that has no element, too.
    fn defined(&self, name: Name) -> Outcome<&Cell> {
        let cell =
            Some(&self.cells[name]).filter(|cell| cell.single.is_some() || !cell.array.is_empty());
        cell.ok_or_else(|| {
            Stop::Invalid(format!("`{}` has no value here", self.script.variable_names[name]))
        })
    }

    fn check_memory(&self) -> Outcome<()> {
        if self.stored_bytes > MAX_STORED_BYTES { Err(Stop::TooLarge("memory")) } else { Ok(()) }
    }

    fn value(&mut self, expr: &Expr) -> Outcome<Value> {
        match expr {
            Expr::Constant(value) => Ok(value.clone()),
            Expr::Length(text) => Ok(Value::Small(self.value(text)?.text()?.len() as i64)),
            Expr::Binary(operation, sides) => {
                let (left, right) = (self.value(&sides.0)?, self.value(&sides.1)?);
                let result = left.apply(*operation, &right)?;
                self.spend(left.size() + result.size()).map(|()| result)
            }
            Expr::Variable(variable) => {
                let (indices, cell) = (self.indices(variable)?, &self.cells[variable.name]);
                let value = if indices.is_empty() {
                    cell.single.as_ref()
                } else {
                    cell.array.get(&indices)
                };
                // The input decides which elements are set.
                let name = &self.script.variable_names[variable.name];
                let stop = if indices.is_empty() { Stop::Broken } else { Stop::Invalid };
                value.cloned().ok_or_else(|| stop(format!("`{name}` has no value here")))
            }
        }
    }

    fn holds(&mut self, test: &Test) -> Outcome<bool> {
        Ok(match test {
            Test::Not(inner) => !self.holds(inner)?,
            Test::And(sides) => self.holds(&sides.0)? && self.holds(&sides.1)?,
            Test::Or(sides) => self.holds(&sides.0)? || self.holds(&sides.1)?,
            Test::Compare(holds_if, left, right) => {
                holds_if[(self.value(left)?.compare(&self.value(right)?)? as i8 + 1) as usize]
            }
            Test::AtEnd => self.choose(4).map_or(self.rest().is_empty(), |choice| choice == 0),
            Test::NextIsOneOf(letters) => {
                let letters = self.value(letters)?.text()?.clone();
                if let Some(&letter) =
                    self.choose(2 * letters.len()).and_then(|own| letters.get(own))
                {
                    self.note(String::new(), Wanted::Literal(vec![letter]))?;
                }
                self.rest().first().is_some_and(|next| letters.contains(next))
            }
            // In the original a repeat fails the input at once, even under a `!` or an `IF`.
            Test::Unique(names) if self.are_unique(names)? => true,
            Test::Unique(_) => return Err(Stop::Invalid("the values are not unique".to_owned())),
            Test::InArray(value, name) => {
                let value = self.value(value)?.into_key();
                self.defined(*name)?.history.contains(&value)
            }
        })
    }

    fn are_unique(&mut self, names: &[Name]) -> Outcome<bool> {
        self.spend(self.cells[names[0]].array.len() as u64)?;
        let arrays = names
            .iter()
            .map(|&name| Ok(&self.defined(name)?.array))
            .collect::<Outcome<Vec<_>>>()?;
        let mut seen = HashSet::new();
        let is_new = |indices: &Vec<Value>| {
            let tuple = arrays.iter().map(|array| array.get(indices).cloned().map(Value::into_key));
            tuple.collect::<Option<Vec<_>>>().is_some_and(|tuple| seen.insert(tuple))
        };
        Ok(arrays.iter().all(|array| array.len() == arrays[0].len())
            && arrays[0].keys().all(is_new))
    }
}

fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The length of an optional minus and some digits with no leading zero.
fn whole_number(text: &[u8]) -> Option<usize> {
    let sign = usize::from(text.starts_with(b"-"));
    let count = digits(&text[sign..]);
    (count == 1 || count > 1 && text[sign] != b'0').then_some(sign + count)
}

fn float(
    text: &[u8],
    has_exponent: Option<bool>,
    places: Option<(u32, u32)>,
) -> Option<(usize, Value)> {
    let whole = whole_number(text)?;
    let decimals = text[whole..].strip_prefix(b".").map(digits);
    let mut length = whole + decimals.map_or(0, |count| count + 1);
    let is_marked = matches!(text.get(length), Some(b'e' | b'E'));
    let is_scientific = has_exponent.unwrap_or(is_marked);
    if decimals == Some(0) || is_scientific && !is_marked {
        return None;
    }
    if is_scientific {
        length += 1 + usize::from(
            text[length + 1..].starts_with(b"+") && !text[length + 1..].starts_with(b"+-"),
        );
        length += whole_number(&text[length..])?;
    }
    let is_normal = matches!(text.strip_prefix(b"-").unwrap_or(text), [b'1'..=b'9', b'.', ..]);
    let fits = |(fewest, most): (u32, u32)| {
        (fewest as usize..=most as usize).contains(&decimals.unwrap_or(0))
            && (is_normal || !is_scientific)
    };
    Some((length, Value::parse_float(str::from_utf8(&text[..length]).ok()?)?))
        .filter(|_| places.is_none_or(fits))
}
