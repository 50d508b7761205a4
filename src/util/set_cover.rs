//! The fewest sets that together hold every item, such as the fewest tests that catch every wrong program.

/// After this many branches, the best cover so far has to do.
const MOST_BRANCHES: usize = 20_000;

/// `choices` has, for each item, the sets that hold it. Items that no set holds are ignored. Among
/// equally good sets the lower number is preferred, and the result is in ascending order.
/// Also says whether the search was finished, so that no smaller cover exists.
pub fn smallest(choices: &[Vec<usize>]) -> (Vec<usize>, bool) {
    let items: Vec<&[usize]> =
        choices.iter().filter(|sets| !sets.is_empty()).map(Vec::as_slice).collect();
    let mut search = Search { best: None, chosen: Vec::new(), branches: 0 };
    search.extend(&items);
    let mut best = search.best.unwrap_or_default();
    best.sort_unstable();
    (best, search.branches <= MOST_BRANCHES)
}

struct Search {
    best: Option<Vec<usize>>,
    chosen: Vec<usize>,
    branches: usize,
}

impl Search {
    /// Some set has to hold the item with the fewest choices. The one that holds most is tried first.
    fn extend(&mut self, open: &[&[usize]]) {
        let Some(&hardest) = open.iter().min_by_key(|sets| sets.len()) else {
            self.best = Some(self.chosen.clone());
            return;
        };
        let mut held = std::collections::HashMap::<usize, usize>::new();
        open.iter().copied().flatten().for_each(|&set| *held.entry(set).or_default() += 1);
        let mut sets = hardest.to_vec();
        sets.sort_by_key(|set| (std::cmp::Reverse(held[set]), *set));
        for set in sets {
            if self.best.as_ref().is_some_and(|best| {
                best.len() <= self.chosen.len() + 1 || self.branches > MOST_BRANCHES
            }) {
                return;
            }
            self.branches += 1 + held.len() / 100;
            self.chosen.push(set);
            self.extend(&Vec::from_iter(open.iter().copied().filter(|sets| !sets.contains(&set))));
            self.chosen.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_search_that_gives_up_says_so() {
        let choices = Vec::from_iter(
            (0..400).map(|item| vec![item % 61, item * item % 59, item * 7 % 53 + 8]),
        );
        let (cover, is_exact) = smallest(&choices);
        assert!(!is_exact && choices.iter().all(|sets| sets.iter().any(|set| cover.contains(set))));
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(300))]

        #[test]
        fn it_is_as_small_as_trying_every_subset_finds(masks in prop::collection::vec(1..256_u32, 0..14)) {
            let sets_of = |mask: &u32| (0..8).filter(|set| mask >> set & 1 == 1).collect::<Vec<usize>>();
            let (cover, is_exact) = smallest(&masks.iter().map(sets_of).collect::<Vec<_>>());
            prop_assert!(is_exact);
            let covers = |chosen: u32| masks.iter().all(|mask| mask & chosen != 0);
            prop_assert!(covers(cover.iter().map(|set| 1 << set).sum()));
            let fewest = (0..256).filter(|&chosen| covers(chosen)).map(u32::count_ones).min();
            prop_assert_eq!(Some(cover.len() as u32), fewest);
        }
    }
}
