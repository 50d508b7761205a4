//! A package's solutions, and what it says of them.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::util::{Place, Verdict};

/// A program of the package, and what the package says of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Solution {
    pub source: PathBuf,
    /// Its verdict is one of these, and no test gives it any other but AC.
    /// Empty if only `groups` or `score` is expected.
    pub expect: Vec<Verdict>,
    /// Set where, as in a contest, the first failure is enough to go by. These verdicts may come before the expected one.
    pub tolerates: Option<Vec<Verdict>>,
    /// The same as `expect`, within single groups.
    pub groups: Vec<(String, Vec<Verdict>)>,
    /// The least and the most.
    pub score: Option<(f64, f64)>,
    /// The tests, plan entries or groups that it is run on. Empty means all.
    pub only: Vec<String>,
    /// It has to earn something, but not everything.
    pub is_partial: bool,
    /// With any of these, `expect` only sums them up.
    pub rules: Vec<Rule>,
    pub group_claims: Vec<GroupClaim>,
    pub pitfall: Option<Pitfall>,
    #[serde(skip)]
    pub place: Option<Place>,
}

impl Solution {
    /// Whether it has to pass every test.
    pub fn is_model(&self) -> bool {
        self.expect == [Verdict::Accepted] && self.only.is_empty()
    }

    /// Whether an inferred time limit has to leave room for its run on a test.
    pub fn bounds_time(&self, test: &str) -> bool {
        match &self.rules[..] {
            [] => self.is_model(),
            rules => rules.iter().any(|rule| rule.bounds_time && rule.covers(test)),
        }
    }

    /// It is an accepted solution only if it claims full points in each of the problem's groups.
    pub fn claiming(self, group_claims: Vec<GroupClaim>, group_count: usize) -> Self {
        let full = group_claims.iter().filter(|own| own.outcomes == [GroupOutcome::Full]);
        let is_right = HashSet::<_>::from_iter(full.map(|own| &own.group)).len() == group_count;
        let (expect, tolerates) =
            if is_right { (self.expect, None) } else { (Vec::new(), Some(Vec::new())) };
        Self { expect, tolerates, group_claims, ..self }
    }

    pub fn accepted(source: PathBuf) -> Self {
        Self {
            source,
            expect: vec![Verdict::Accepted],
            tolerates: None,
            groups: Vec::new(),
            score: None,
            only: Vec::new(),
            is_partial: false,
            rules: Vec::new(),
            group_claims: Vec::new(),
            pitfall: None,
            place: None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pitfall {
    pub name: String,
    pub why: String,
    pub claims: Vec<Claim>,
}

/// What a pitfall's solution is said to do on one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claim {
    pub test: String,
    pub does: Behaviour,
    #[serde(skip)]
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Behaviour {
    Fails,
    Passes,
    Prints(String),
}

/// How a solution fares in one group, as olympiads' tools state it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupClaim {
    pub group: String,
    /// Any one of these.
    pub outcomes: Vec<GroupOutcome>,
    /// Whether any of its failures will do, and not only the first.
    pub takes_any_failure: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum GroupOutcome {
    Full,
    /// Every test is accepted, but some with part of its score.
    Partial,
    Fails(Verdict),
}

/// What has to hold over some of the tests.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rule {
    /// `None` is every test.
    pub scope: Option<Scope>,
    /// Every test gets one of these.
    pub permitted: Option<Vec<Verdict>>,
    /// Some test gets one of these.
    pub required: Option<Vec<Verdict>>,
    /// The checker says this of some test.
    pub message: Option<String>,
    /// The least and the most, for the groups in the scope or else in all.
    pub score: Option<(f64, f64)>,
    /// Whether an inferred time limit has to leave room for these runs.
    pub bounds_time: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scope {
    pub written: String,
    /// Of the tests and the groups in it.
    pub names: HashSet<String>,
}

impl Rule {
    pub fn covers(&self, name: &str) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.names.contains(name))
    }
}
