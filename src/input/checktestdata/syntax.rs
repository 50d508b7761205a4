//! A parsed script.

use std::path::PathBuf;
use std::sync::Arc;

use super::pattern;
use super::value::{Arithmetic, Value};

pub type Name = usize;

#[derive(Debug)]
pub struct Step {
    /// Its offset in the script.
    pub at: usize,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    Byte(u8),
    End,
    Integer {
        range: (Expr, Expr),
        into: Option<Variable>,
    },
    Float {
        range: (Expr, Expr),
        decimals: Option<(Expr, Expr)>,
        into: Option<Variable>,
        has_exponent: Option<bool>,
    },
    Text(Expr),
    Pattern(Expr, Option<Variable>),
    Assert(Test),
    Set(Vec<(Variable, Expr)>),
    Unset(Vec<Name>),
    Loop {
        counter: Option<Variable>,
        until: Until,
        separator: Option<Box<Step>>,
        body: Vec<Step>,
    },
    If(Test, Vec<Step>, Vec<Step>),
}

#[derive(Debug)]
pub enum Until {
    Count(Expr),
    Fails(Test),
}

#[derive(Debug)]
pub struct Variable {
    pub name: Name,
    pub indices: Vec<Expr>,
}

#[derive(Debug)]
pub enum Expr {
    Constant(Value),
    Variable(Variable),
    Length(Box<Expr>),
    Binary(Arithmetic, Box<(Expr, Expr)>),
}

#[derive(Debug)]
pub enum Test {
    Not(Box<Test>),
    And(Box<(Test, Test)>),
    Or(Box<(Test, Test)>),
    /// Whether it holds when the first is less, equal or greater.
    Compare([bool; 3], Expr, Expr),
    AtEnd,
    NextIsOneOf(Expr),
    Unique(Vec<Name>),
    InArray(Expr, Name),
}

#[derive(Debug)]
pub struct Script {
    pub path: PathBuf,
    pub text: Arc<str>,
    pub steps: Vec<Step>,
    pub variable_names: Vec<String>,
    /// Those that `INARRAY` looks in.
    pub searched_names: Vec<Name>,
    pub patterns: pattern::Cache,
}
