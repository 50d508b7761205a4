use super::{Plan, Scale, Spec, WHOLE_SHARE};
use crate::generators::Sampler;
use crate::generators::geometry::{Point, turn};
use crate::generators::series::Window;

const SPECS: [&str; 9] = [
    "n: int 1..99; repeat n { a: decimal -9..9 places 0..2, b: int -1e18..1e18, c: int -5..5, d: int 0..0 }",
    "n: int 2..300, m: int 0..400; repeat m distinct { u: int 1..n - 1, v: int u + 1..n }",
    "t: int 1..50; repeat t { n: int 1..400; a: int[n] -1e18..1e18 }; require sum(n) <= 400",
    "n: int 2..300, m: int 0..900; e: graph(n, m) simple connected, w: int 1..1e9",
    "n: int 2..300, m: int 1..900; e: graph(n, m) simple directed, w: int 0..5",
    "n: int 1..300; p: permutation(n); q: parents(n); d: decimal[n] -5..5 places 0..3 distinct",
    "r: int 1..30, c: int 2..40; g: grid(r, c) of '.#S'; require count(g, 'S') == 1",
    "n: int 1..99; p: points(n) distinct, x: int -50..50, y: int 0..1e9; s: string[n] 1..30 of 'a-z'",
    "n: int 1..99, q: int 1..200; repeat q { choose { 'add', i: int 1..n; 'sum', l: int 1..n, r: int l..n } }",
];

fn parsed(text: &str) -> Spec {
    Spec::parse("input.spec".as_ref(), text).unwrap()
}

fn full_draws(spec: &Spec, count: u64) -> impl Iterator<Item = (Plan, String)> {
    (0..count).filter_map(|seed| {
        let plan = Plan::random(spec, Scale::Full, &mut Sampler::new("plans", seed));
        spec.follow(&plan, seed).map(|input| (plan, String::from_utf8(input).unwrap()))
    })
}

#[test]
fn the_basic_plans_have_small_items_for_a_large_budget_and_queries_from_end_to_end() {
    let spec =
        parsed("n: int 1..3, b: int 1..99; a: int[n] 1..9; repeat 2 { l: int 1..n, r: int l..n }");
    let all = Vec::from_iter(Plan::basics(&spec).iter().map(|own| spec.follow(own, 0).unwrap()));
    for start in ["3 99\n9 9 9\n", "3 1\n1 1 1\n", "3 99\n1 1 1\n"] {
        assert!(all.iter().any(|own| own.starts_with(start.as_bytes())), "{start}");
    }
    assert!(all.iter().any(|own| own.ends_with(b"\n1 3\n1 3\n")));
    assert_eq!(Plan::basics(&parsed("n: int 1..9; a: int[n] 1..9")).len(), 5);
}

#[test]
fn a_plan_or_an_inferred_spec_is_given_up_where_its_lengths_multiply_beyond_any_use() {
    let spec = parsed("n: int 1..1e4; repeat n { s: string n of 'a' }");
    let plan = Plan::full(&spec, Window::Whole);
    assert_eq!(spec.follow(&plan, 0).map(|own| own.len()), None);
    assert!(spec.follow(&plan.for_trial(WHOLE_SHARE / 8), 0).is_some());
    let mut options = super::SpecOptions::parse(&spec, &["n=10000".to_owned()]).unwrap();
    options.is_inferred = true;
    assert!(spec.generate(&options, 0).is_err());
}

#[test]
fn the_smallest_plans_have_the_least_sizes_with_values_at_each_end_and_at_zero() {
    let spec = parsed("n: int 2..9, k: int 3..7; a: int[n] -5..5");
    let all = Vec::from_iter(
        Plan::smallest(&spec)
            .iter()
            .map(|own| String::from_utf8(spec.follow(own, 0).unwrap()).unwrap()),
    );
    assert_eq!(Plan::smallest(&parsed("k: int 3..7")), []);
    assert_eq!(all, ["2 3\n-5 -5\n", "2 3\n0 0\n", "2 7\n5 5\n"]);
}

#[test]
fn a_basic_plan_changes_one_end_of_a_list_and_asks_about_the_other() {
    let spec = parsed("n: int 1..9; repeat 20 { choose { '+', i: int 1..n; '?', j: int 1..n } }");
    let lines = |plan| {
        let input = String::from_utf8(spec.follow(plan, 0).unwrap()).unwrap();
        std::collections::BTreeSet::from_iter(input.lines().map(str::to_owned))
    };
    assert!(Plan::basics(&spec).iter().any(|own| lines(own).iter().eq(["+ 1", "9", "? 9"])));
}

#[test]
fn a_start_and_a_goal_differ_in_the_plan_that_stands_in_for_the_plain_one() {
    let spec = parsed("from: int 0..1e9, to: int 0..1e9, n: int 1..50; a: int[n] 1..9");
    let input =
        String::from_utf8(spec.follow(&Plan::scattered(&spec).unwrap(), 0).unwrap()).unwrap();
    let first = Vec::from_iter(input.split_whitespace().take(3));
    assert!(first[0] != first[1] && first[2] == "50", "{first:?}");
    assert_eq!(Plan::scattered(&parsed("k: int 1..9, n: int 1..50; a: int[n] 1..9")), None);
}

#[test]
fn basic_plans_count_up_and_down_in_every_list_or_only_in_the_indices() {
    let spec = parsed("n: int 1..4; a: int[n] 1..1e9; repeat n { i: int 1..n }");
    let all = Vec::from_iter(Plan::basics(&spec).iter().map(|own| spec.follow(own, 0).unwrap()));
    let greatest = format!("4\n{}\n1\n2\n3\n4\n", ["1000000000"; 4].join(" "));
    for wanted in ["4\n1 2 3 4\n1\n2\n3\n4\n", "4\n4 3 2 1\n4\n3\n2\n1\n", &greatest] {
        assert!(all.contains(&wanted.into()), "{wanted}");
    }
}

#[test]
fn most_plans_give_an_input_and_every_input_is_valid() {
    for text in SPECS {
        let (spec, mut made) = (parsed(text), 0);
        for seed in 0..300 {
            let scale = [Scale::Small, Scale::Medium, Scale::Full][seed as usize % 3];
            let sampler = &mut Sampler::new("plans", seed);
            let plan = Plan::random(&spec, scale, sampler).varied(&spec, sampler);
            if let Some(input) = spec.follow(&plan, seed) {
                assert!(spec.validate(&input).is_ok(), "{text}: {plan:?}");
                made += 1;
            }
        }
        assert!(made > 240, "{text}: {made}");
    }
}

#[test]
fn plans_reach_structures_that_chance_does_not() {
    let spec = parsed("n: int 1..100; p: parents(n) from 0");
    let all = Vec::from_iter(full_draws(&spec, 600).map(|(_, own)| own));
    let parents = |step: i32| {
        let list = Vec::from_iter((1..100).map(|child| (child - step).max(0).to_string()));
        format!("100\n{}\n", list.join(" "))
    };
    for (name, step) in [("a path", 1), ("a path from its middle", 2), ("a star", 100)] {
        assert!(all.contains(&parents(step)), "{name}");
    }
}

#[test]
fn a_trial_shortens_the_lists_and_keeps_the_small_sizes() {
    let text = "n: int 1..102400, c: int 1..7, k: int 1..n; a: int[n] 1..9; b: int[c] 1..9";
    let spec = parsed(text);
    let input = spec.follow(&Plan::full(&spec, Window::Whole).for_trial(WHOLE_SHARE / 1024), 0);
    let input = String::from_utf8(input.unwrap()).unwrap();
    let first =
        Vec::from_iter(input.split_whitespace().take(3).map(|own| own.parse::<u32>().unwrap()));
    assert_eq!(first[..2], [100, 7]);
    assert!(
        (39..=62).contains(&first[2]),
        "a window as long as its list is no hard case: {first:?}"
    );
}

#[test]
fn a_star_that_lacks_one_edge_is_among_a_few_plans() {
    let text = "n: int 1..50, m: int 0..200; e: graph(n, m) simple";
    let spec = parsed(text);
    let is_wanted = |input: &String| {
        let edges = input.strip_prefix("50 48\n").unwrap_or_default();
        let degree = |vertex| edges.split_whitespace().filter(|own| *own == vertex).count();
        edges.split_whitespace().take(2).any(|vertex| degree(vertex) == 48)
    };
    let all = full_draws(&spec, 1000).map(|(_, own)| own);
    assert!(all.filter(is_wanted).count() >= 10);
}

#[test]
fn long_bars_that_do_not_overlap_are_among_a_few_plans() {
    let text = "n: int 1..60; repeat n { a: int 0..999998, b: int 0..999998, c: int a + 1..1e6, d: int b + 1..1e6 }";
    let spec = parsed(text);
    let is_wanted = |(plan, input): &(Plan, String)| {
        let numbers = input.split_whitespace().skip(1).map(|own| own.parse::<i64>().unwrap());
        let mut boxes = Vec::from_iter(numbers).as_chunks::<4>().0.to_vec();
        boxes.sort_unstable();
        boxes.len() == 60
            && boxes.windows(2).all(|own| own[0][2] <= own[1][0])
            && boxes.iter().filter(|own| own[3] - own[1] > 50_000).count() > 30
            && plan.phrases(&spec).iter().any(|own| own.text.starts_with("(a, b, c, d) as bars"))
    };
    assert!(full_draws(&spec, 600).filter(is_wanted).count() >= 2);
}

#[test]
fn operations_that_remove_only_what_was_added_are_among_a_few_plans() {
    let text = "q: int 1..300; repeat q { choose { '+', a: int 1..1e9, b: int 1..1e9; '-', c: int 1..1e9, d: int 1..1e9; '?', e: int 1..9 } }";
    let spec = parsed(text);
    let is_wanted = |(_, input): &(Plan, String)| {
        let mut present = Vec::new();
        let is_possible = |line| match str::split_once(line, ' ') {
            Some(("+", item)) => (present.push(item), true).1,
            Some(("-", item)) => {
                present.iter().position(|own| *own == item).map(|at| present.remove(at)).is_some()
            }
            _ => true,
        };
        input.lines().all(is_possible) && input.matches('-').count() > 50
    };
    assert!(full_draws(&spec, 200).filter(is_wanted).count() >= 10);
}

#[test]
fn strings_repeat_earlier_ones_and_parts_of_them() {
    let spec = parsed("t: string 40 of 'a-z'; repeat 9 { s: string 6 of 'a-z' }");
    let is_found = |(_, input): &(Plan, String)| {
        let (text, queries) = input.split_once('\n').unwrap();
        let is_varied = std::collections::HashSet::<char>::from_iter(text.chars()).len() > 12;
        is_varied && queries.lines().all(|own| text.contains(own))
    };
    assert!(full_draws(&spec, 200).filter(is_found).count() >= 3);
}

#[test]
fn a_trial_keeps_the_values_about_as_dense_as_at_full_size() {
    let spec = parsed("n: int 1..64000, w: int 1..64000, k: int 1..1e9; a: int[n] 1..w");
    let trial = Plan::full(&spec, Window::Whole).for_trial(WHOLE_SHARE / 64);
    assert!(spec.follow(&trial, 0).unwrap().starts_with(b"1000 1000 1000000000\n"));
}

#[test]
fn a_flaw_moves_one_point_of_a_figure() {
    let spec = parsed("n: int 1..50; repeat n { x: int 0..1e9, y: int 0..1e9 }");
    let with_figure = full_draws(&spec, 100).enumerate().filter(|(_, own)| own.0.figure.is_some());
    let changed = Vec::from_iter(with_figure.map(|(seed, (plan, _))| {
        let flawed = plan.flawed(&spec, &mut Sampler::new("flaw", seed as u64));
        let [before, after] =
            [plan, flawed].map(|own| String::from_utf8(spec.follow(&own, 0).unwrap()).unwrap());
        before.lines().zip(after.lines()).filter(|(a, b)| a != b).count()
    }));
    assert!(changed.contains(&1) && changed.iter().all(|own| *own <= 2), "{changed:?}");
}

#[test]
fn a_shape_is_scaled_into_what_a_rule_leaves_of_its_range() {
    let spec = parsed("n: int 1..1000; repeat n { i: int 0..1e9; require i <= n }");
    let plan = Plan::full(&spec, Window::Whole);
    let input = String::from_utf8(spec.follow(&plan, 0).unwrap()).unwrap();
    let values = std::collections::HashSet::<&str>::from_iter(input.lines());
    assert!(values.len() > 500, "{}", values.len());
}

#[test]
fn a_graph_with_a_point_for_each_vertex_is_drawn_without_crossings() {
    let points = "repeat n { x: int -1e6..1e6, y: int 0..1e9 }";
    for text in [
        format!(
            "n: int 4..60, m: int 3..200; {points}; repeat m {{ u: int 1..n, v: int 1..n; require u < v }}"
        ),
        format!("n: int 4..60, m: int 3..70; e: graph(n, m) simple connected; {points}"),
        format!("n: int 4..60, m: int 0..0; {points}; e: tree(n)"),
    ] {
        let spec = parsed(&text);
        let drawn = full_draws(&spec, 200).filter(|(plan, _)| plan.drawn_graph(&spec).is_some());
        let has_room =
            |input: &String| input.split(' ').next().unwrap().parse::<u32>().unwrap() > 20;
        let plain = Vec::from_iter(drawn.map(|(_, input)| input).filter(has_room));
        assert!(plain.len() > 50, "{text}: {}", plain.len());
        for input in plain {
            let pair = |line: &str| {
                line.split_once(' ').map(|(a, b)| (a.parse::<i128>().unwrap(), b.parse().unwrap()))
            };
            let mut lines = Vec::from_iter(input.lines().filter_map(pair));
            let (count, _) = lines.remove(0);
            if text.ends_with(points) {
                lines.rotate_right(count as usize);
            }
            let (points, edges) = lines.split_at(count as usize);
            let sides = edges.iter().map(|own| [own.0, own.1].map(|at| points[at as usize - 1]));
            let parts = |[a, b]: [Point; 2], [c, d]: [Point; 2]| {
                turn(a, b, c) as i8 * turn(a, b, d) as i8 == -1
            };
            let crosses = |one| sides.clone().any(|other| parts(one, other) && parts(other, one));
            assert!(!sides.clone().any(crosses), "{text}: {input}");
        }
    }
}

#[test]
fn a_small_plan_stays_small_where_a_size_may_be_negative() {
    let spec = parsed("n: int -900..900; a: int[n * n] 0..9");
    for seed in 0..60 {
        let plan = Plan::random(&spec, Scale::Small, &mut Sampler::new("plan", seed));
        let input = String::from_utf8(spec.follow(&plan, seed).unwrap()).unwrap();
        assert!(input.len() < 20_000, "{}", &input[..20]);
    }
}
