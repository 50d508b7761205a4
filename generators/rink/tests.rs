use crate::generators::tests::generate;

struct Rink(Vec<Vec<u8>>);

impl Rink {
    fn new(recipe: &str, seed: u64) -> Self {
        let text = generate(recipe, seed).unwrap();
        let (size, rows) = text.split_once('\n').unwrap();
        let rink = Self(rows.lines().map(|row| row.into()).collect());
        assert!(rink.0.iter().all(|row| size == format!("{} {}", rink.0.len(), row.len())));
        assert_eq!([rink.find(b"G").len(), rink.find(b"D").len()], [1, 1], "{text}");
        rink
    }

    fn find(&self, kinds: &[u8]) -> Vec<(usize, usize)> {
        let cells = (0..self.0.len()).flat_map(|r| (0..self.0[r].len()).map(move |c| (r, c)));
        cells.filter(|&(r, c)| kinds.contains(&self.0[r][c])).collect()
    }

    fn reachable(&self) -> Vec<(usize, usize)> {
        let (mut seen, ice) = (self.find(b"G"), self.find(b".D"));
        while let Some(&next) =
            ice.iter().find(|c| !seen.contains(c) && seen.iter().any(|s| adjacent(*s, **c)))
        {
            seen.push(next);
        }
        seen
    }

    fn is_connected(&self) -> bool {
        self.reachable().len() == self.find(b"GD.").len()
    }

    fn runs_over(&self, cells: &[(usize, usize)]) -> u64 {
        fn walk(at: (usize, usize), left: &[(usize, usize)], drain: (usize, usize)) -> u64 {
            let left: Vec<_> = left.iter().copied().filter(|&cell| cell != at).collect();
            if at == drain {
                return u64::from(left.is_empty());
            }
            left.iter()
                .filter(|&&next| adjacent(at, next))
                .map(|&next| walk(next, &left, drain))
                .sum()
        }
        walk(self.find(b"G")[0], cells, self.find(b"D")[0])
    }

    fn runs(&self) -> u64 {
        self.runs_over(&self.find(b"GD."))
    }

    fn passes_colouring(&self) -> bool {
        let balance = |kinds| -> i32 {
            self.find(kinds).iter().map(|(r, c)| if (r + c) % 2 == 0 { 1 } else { -1 }).sum()
        };
        2 * balance(b"GD.") == balance(b"GD")
    }
}

fn adjacent(a: (usize, usize), b: (usize, usize)) -> bool {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1
}

fn holds_for_all(family: &str, claim: impl Fn(&Rink) -> bool) {
    let recipe = format!("{family} rows=1..20 cols=1..20 cells=2..20");
    for seed in 0..300 {
        assert!(claim(&Rink::new(&recipe, seed)), "{}", generate(&recipe, seed).unwrap());
    }
}

#[test]
fn each_family_keeps_its_promise() {
    holds_for_all("rink.random", |rink| rink.find(b"GD.#").len() <= 20);
    holds_for_all("rink.planted", |rink| rink.runs() > 0);
    holds_for_all("rink.planted blocked=100", |rink| rink.find(b"GD.").len() == 2);
    holds_for_all("rink.open ends=corners", |rink| rink.find(b"#").is_empty());
    holds_for_all("rink.corridor", |rink| rink.runs() == 1);
    holds_for_all("rink.miscoloured", |rink| rink.is_connected() && !rink.passes_colouring());
    holds_for_all("rink.dead-end", |rink| {
        rink.is_connected() && rink.passes_colouring() && rink.runs() == 0
    });
    holds_for_all("rink.sealed", |rink| {
        !rink.is_connected() && rink.runs_over(&rink.reachable()) > 0
    });
}

#[test]
fn a_planted_rink_comes_close_to_the_share_of_obstacles_asked_for() {
    for (rows, cols) in [(4, 5), (1, 60), (12, 33), (300, 300)] {
        let rink = Rink::new(&format!("rink.planted rows={rows} cols={cols} blocked=20"), 1);
        assert_eq!(rink.find(b"#").len(), rows * cols / 5, "{rows}×{cols}");
    }
}

#[test]
fn every_family_takes_large_rinks() {
    for family in super::FAMILIES {
        let rink = Rink::new(&format!("{} rows=200 cols=300", family.name), 1);
        assert!(rink.find(b".").len() > 5_000, "{}", family.name);
    }
}

#[test]
fn a_size_that_cannot_work_is_an_error() {
    for recipe in
        ["rink.planted rows=1 cols=1", "rink.sealed rows=2 cols=2", "rink.open rows=4e6 cols=2"]
    {
        assert!(generate(recipe, 1).is_err(), "{recipe}");
    }
}
