//! Where the vertices of a small graph go.

pub type Point = [f64; 2];

const STEP: Point = [36.0, 52.0];
/// The length that an edge would like to have.
const SPRING: f64 = 75.0;
const ROUNDS: u32 = 300;

/// The first vertex is on top, and each other one is below its parent.
pub fn in_levels(size: usize, edges: &[(usize, usize)]) -> Vec<Point> {
    fn place(
        vertex: usize,
        depth: f64,
        edges: &[(usize, usize)],
        points: &mut [Option<Point>],
        leaves: &mut f64,
    ) {
        points[vertex] = Some([0.0; 2]);
        let first_leaf = *leaves;
        for &(a, b) in edges.iter().filter(|&&(a, b)| a == vertex || b == vertex) {
            if points[a + b - vertex].is_none() {
                place(a + b - vertex, depth + 1.0, edges, points, leaves);
            }
        }
        *leaves = leaves.max(first_leaf + 1.0);
        points[vertex] = Some([(first_leaf + *leaves) / 2.0 * STEP[0], depth * STEP[1]]);
    }
    let mut points = vec![None; size];
    place(0, 0.0, edges, &mut points, &mut 0.0);
    points.into_iter().map(Option::unwrap_or_default).collect()
}

/// Vertices push each other away and edges pull them together, from a circle and in ever smaller steps.
pub fn by_springs(size: usize, edges: &[(usize, usize)]) -> Vec<Point> {
    let on_circle = |vertex: usize| {
        let (sine, cosine) = (std::f64::consts::TAU * vertex as f64 / size as f64 + 0.1).sin_cos();
        // An uneven circle, since perfect symmetry can hold a tangle in place.
        let radius = SPRING * (size as f64).sqrt() + (vertex * 7 % 5) as f64;
        [radius * sine, -radius * cosine]
    };
    let mut points = Vec::from_iter((0..size).map(on_circle));
    let mut is_joined = vec![false; size * size];
    edges
        .iter()
        .for_each(|&(a, b)| (is_joined[a * size + b], is_joined[b * size + a]) = (true, true));
    for round in 0..ROUNDS {
        let reach = SPRING * f64::from(ROUNDS - round) / f64::from(ROUNDS);
        for vertex in 0..size {
            // A pull to the middle keeps separate parts near.
            let mut force = points[vertex].map(|coordinate| -0.6 * coordinate);
            for other in (0..size).filter(|&other| other != vertex) {
                let away = [0, 1].map(|axis| points[vertex][axis] - points[other][axis]);
                let distance = away[0].hypot(away[1]).max(1.0);
                let pull = if is_joined[vertex * size + other] { distance / SPRING } else { 0.0 };
                force = [0, 1]
                    .map(|axis| force[axis] + away[axis] * ((SPRING / distance).powi(2) - pull));
            }
            let share = (reach / force[0].hypot(force[1]).max(1.0)).min(0.2);
            points[vertex] = [0, 1].map(|axis| points[vertex][axis] + force[axis] * share);
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_vertices_overlap() {
        let path = Vec::from_iter((1..20).map(|vertex| (vertex - 1, vertex)));
        let star = Vec::from_iter((1..20).map(|vertex| (7, vertex)).chain([(0, 1)]));
        let clique = Vec::from_iter((0..12).flat_map(|a| (0..a).map(move |b| (a, b))));
        for points in [
            in_levels(20, &path),
            in_levels(20, &star),
            by_springs(20, &path),
            by_springs(20, &star),
            by_springs(20, &clique),
            by_springs(20, &[]),
        ] {
            for (index, a) in points.iter().enumerate() {
                assert!(
                    points[..index].iter().all(|b| (a[0] - b[0]).hypot(a[1] - b[1]) > 24.0),
                    "{points:?}"
                );
            }
        }
    }
}
