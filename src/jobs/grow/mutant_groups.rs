//! Running many mutants as one program. Most inputs kill none of those that have passed many, and one run shows that.

use std::collections::{BTreeMap, HashSet};

use parking_lot::Mutex;

use crate::util::Result;

/// A larger group saves little more, and is likelier to have two mutants that fail only together.
const MOST_IN_A_GROUP: usize = 16;

/// Whether the program with all of these mutants fails.
type Fails<'a> = &'a dyn Fn(&[usize]) -> Result<bool>;

#[derive(Default)]
pub struct MutantGroups {
    /// Pairs that fail only together, such as two that each drop one of two equal checks.
    apart: Mutex<HashSet<[usize; 2]>>,
}

impl MutantGroups {
    /// Those of `mutants` that there is time to run, each with whether it fails alone.
    pub fn run(
        &self,
        mutants: &[usize],
        site_of: &BTreeMap<usize, usize>,
        fails: Fails<'_>,
        should_stop: impl Fn() -> bool,
    ) -> Result<Vec<(usize, bool)>> {
        let mut results = Vec::new();
        for group in self.groups(mutants, site_of).into_iter().take_while(|_| !should_stop()) {
            let causes = if fails(&group)? { self.causes(&group, fails)? } else { Vec::new() };
            results.extend(group.into_iter().map(|own| (own, causes.contains(&own))));
        }
        Ok(results)
    }

    fn groups(&self, mutants: &[usize], site_of: &BTreeMap<usize, usize>) -> Vec<Vec<usize>> {
        let (apart, mut groups) = (self.apart.lock(), Vec::<Vec<usize>>::new());
        for &mutant in mutants {
            let fits = |&other: &usize| {
                site_of.get(&other) != site_of.get(&mutant)
                    && !apart.contains(&[other.min(mutant), other.max(mutant)])
            };
            match groups.iter_mut().find(|own| own.len() < MOST_IN_A_GROUP && own.iter().all(fits))
            {
                Some(group) => group.push(mutant),
                None => groups.push(vec![mutant]),
            }
        }
        groups
    }

    /// `group` fails.
    fn causes(&self, group: &[usize], fails: Fails<'_>) -> Result<Vec<usize>> {
        if group.len() == 1 {
            return Ok(group.to_vec());
        }
        let ((first, second), mut causes) = (group.split_at(group.len() / 2), None::<Vec<_>>);
        for half in [first, second] {
            if fails(half)? {
                causes.get_or_insert_default().extend(self.causes(half, fails)?);
            }
        }
        if causes.is_none() {
            let one = needed(first, second, fails)?;
            let other = needed(second, &[one], fails)?;
            self.apart.lock().insert([one.min(other), one.max(other)]);
        }
        Ok(causes.unwrap_or_default())
    }
}

/// One of `some`, which fail together with `others`, that is needed for that.
fn needed(mut some: &[usize], others: &[usize], fails: Fails<'_>) -> Result<usize> {
    while some.len() > 1 {
        let (first, second) = some.split_at(some.len() / 2);
        some = if fails(&[first, others].concat())? { first } else { second };
    }
    Ok(some[0])
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// Of 48 mutants with three at each site: those that fail, and the runs that it takes.
    fn search(groups: &MutantGroups, fails: impl Fn(&[usize]) -> bool) -> (Vec<usize>, usize) {
        let (site_of, runs) =
            (BTreeMap::from_iter((0..48).map(|own| (own, own / 3))), Cell::new(0));
        let run = |group: &[usize]| {
            assert!(group.iter().all(|a| group.iter().all(|b| a == b || a / 3 != b / 3)));
            runs.set(runs.get() + 1);
            Ok(fails(group))
        };
        let results = groups.run(&Vec::from_iter(0..48), &site_of, &run, || false).unwrap();
        let mut failing = Vec::from_iter(results.iter().filter(|own| own.1).map(|own| own.0));
        failing.sort_unstable();
        (failing, runs.get())
    }

    #[test]
    fn a_few_runs_clear_all_the_mutants_or_find_each_that_fails() {
        let groups = MutantGroups::default();
        assert_eq!(search(&groups, |_| false), (vec![], 3));
        assert_eq!(search(&groups, |own| own.contains(&7)), (vec![7], 11));
        let wrong = [4, 5, 7, 46];
        assert_eq!(search(&groups, |own| wrong.iter().any(|one| own.contains(one))).0, wrong);
    }

    #[test]
    fn a_mutant_that_there_was_no_time_for_has_no_result() {
        let (site_of, has_run) = (BTreeMap::from([(0, 0), (1, 0), (2, 1)]), Cell::new(false));
        let fails = |_: &[usize]| Ok(has_run.replace(true));
        let results = MutantGroups::default().run(&[0, 1, 2], &site_of, &fails, || has_run.get());
        assert_eq!(results.unwrap(), [(0, false), (2, false)]);
    }

    #[test]
    fn two_that_fail_only_together_are_not_blamed_and_are_then_kept_apart() {
        let (groups, both) =
            (MutantGroups::default(), |own: &[usize]| own.contains(&9) && own.contains(&33));
        assert!(matches!(search(&groups, both), (failing, 5..) if failing.is_empty()));
        assert!(matches!(search(&groups, both), (failing, ..=4) if failing.is_empty()));
    }
}
