//! Finding the limits that only a large input reaches, such as one on the sum of `n` over the cases.

use super::draft::{Draft, Measure, Rule};
use super::learner::Learner;
use crate::input::spec::{Expr, Spec};
use crate::util::Result;

const LARGEST: &str = "size=max style=random";
/// Limits are sought from this size on, and it grows tenfold.
const FIRST_SIZE: i128 = 30;
const MOST_SIZE: i128 = 3_000_000;
const MOST_NARROWED: i128 = 3000;
const CHEAP_BYTES: usize = 100_000;
const MOST_LIMITS: usize = 4;
const MOST_TRIES: usize = 10;

impl Learner<'_> {
    /// Adds to `draft` what makes it valid at larger sizes, and returns the limits among that.
    pub fn find_limits(&mut self, draft: &mut Draft) -> Result<Vec<Rule>> {
        let (mut limits, mut size, mut last) = (Vec::new(), FIRST_SIZE, Vec::new());
        if self.try_out(draft, Some(LARGEST), 1)?.accepted == 1 {
            return Ok(limits);
        }
        while self.runs > 0 && limits.len() < MOST_LIMITS {
            let recipe = if size > MOST_SIZE {
                LARGEST.to_owned()
            } else {
                format!("size={size} style=random")
            };
            let Some(input) = draft.spec().and_then(|spec| self.draw(&spec, &recipe)) else {
                break;
            };
            if self.accepts(&input)? {
                if size > MOST_SIZE {
                    break;
                }
                // An input that has stopped growing is at its bounds, unless the cases share a budget.
                size = if input.len() < 2 * last.len() { MOST_SIZE + 1 } else { 10 * size };
                last = input;
                continue;
            }
            let found = self.limits_against(draft, &recipe, &last, &input)?;
            if found.is_empty() {
                // A rule that a smaller input meets by luck.
                let count = draft.rules.len();
                if size <= MOST_NARROWED {
                    *draft = self.narrowed(draft.clone(), &recipe, 3)?;
                }
                if draft.rules.len() == count {
                    break;
                }
                continue;
            }
            draft.rules.extend(found.clone());
            size = MOST_SIZE + 1;
            limits.extend(found);
        }
        Ok(limits)
    }

    /// Limits that `accepted` keeps and `refused` breaks, and that make the recipe valid.
    fn limits_against(
        &mut self,
        draft: &Draft,
        recipe: &str,
        accepted: &[u8],
        refused: &[u8],
    ) -> Result<Vec<Rule>> {
        let Some(now) = draft.spec() else { return Ok(Vec::new()) };
        let rule =
            |measure: &Measure, limit| Rule::Require(measure.clone(), "<=", Expr::Constant(limit));
        let (mut likeliest, mut others) = (Vec::new(), Vec::new());
        for (measure, usual) in draft.limited_measures() {
            let spec = |limit| draft.with(&rule(&measure, limit)).spec();
            let admits = |limit, input: &[u8]| {
                spec(limit).is_some_and(|own: Spec| input.is_empty() || own.validate(input).is_ok())
            };
            let ladder = Vec::from_iter(
                self.hints.constants.iter().copied().filter(|&own| own >= 10).chain(usual),
            );
            let ladder = Vec::from_iter(std::collections::BTreeSet::from_iter(ladder));
            let first = ladder.partition_point(|&limit| !admits(limit, accepted));
            let end = first + ladder[first..].partition_point(|&limit| !admits(limit, refused));
            let is_sound = |limit: &i128| spec(*limit).is_some_and(|own| self.is_sound(&own, &now));
            let possible =
                Vec::from_iter(ladder[first..end].iter().copied().rev().filter(is_sound).take(3));
            likeliest.extend(
                usual.filter(|own| possible.contains(own)).map(|limit| rule(&measure, limit)),
            );
            others.extend(
                possible.into_iter().enumerate().map(|(rank, limit)| (rank, rule(&measure, limit))),
            );
        }
        others.sort_by_key(|(rank, _)| *rank);
        let singles = others.into_iter().map(|(_, own)| vec![own]).take(MOST_TRIES);
        let together = (likeliest.len() > 1).then(|| likeliest.clone());
        // A smaller input is more often valid by luck, so where it is cheap one draw is not enough.
        let draws = if refused.len() < CHEAP_BYTES { 6 } else { 1 };
        for mut rules in singles.chain(together) {
            let mut works = |rules: &[Rule]| {
                self.try_out(&draft.with_all(rules), Some(recipe), draws)
                    .map(|trial| trial.accepted == draws)
            };
            if works(&rules)? {
                for index in (0..rules.len()).rev().filter(|_| likeliest.len() > 2) {
                    let fewer = [&rules[..index], &rules[index + 1..]].concat();
                    if !fewer.is_empty() && works(&fewer)? {
                        rules = fewer;
                    }
                }
                if !self.is_lucky(draft, &rules, recipe, draws)? {
                    return Ok(rules);
                }
            }
        }
        Ok(Vec::new())
    }

    /// Whether an input just past the limits is valid too. Then they only make an unknown rule likely to hold.
    fn is_lucky(
        &mut self,
        draft: &Draft,
        limits: &[Rule],
        recipe: &str,
        draws: usize,
    ) -> Result<bool> {
        let raised = limits.iter().map(|rule| match rule {
            Rule::Require(measure, sign, Expr::Constant(limit)) => {
                Rule::Require(measure.clone(), sign, Expr::Constant(limit + 1 + limit / 8))
            }
            other => other.clone(),
        });
        let raised = draft.with_all(&Vec::from_iter(raised));
        let (Some(exact), Some(raised)) = (draft.with_all(limits).spec(), raised.spec()) else {
            return Ok(false);
        };
        for _ in 0..draws {
            let past = self.draw(&raised, recipe).filter(|input| exact.validate(input).is_err());
            if past.map_or(Ok(false), |input| self.accepts(&input))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
