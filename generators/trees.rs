//! Trees, as the parent of each vertex from 1 on. A parent always has the smaller number.

use super::sampler::Sampler;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Uniform over labelled trees, once it is relabelled at random.
    Uniform,
    Path,
    Star,
    /// A path of half the vertices, with the rest hanging from it.
    Caterpillar,
    Binary,
}

pub const SHAPES: [(&str, Shape); 5] = [
    ("uniform", Shape::Uniform),
    ("path", Shape::Path),
    ("star", Shape::Star),
    ("caterpillar", Shape::Caterpillar),
    ("binary", Shape::Binary),
];

pub fn parents(shape: Shape, size: usize, sampler: &mut Sampler) -> Vec<usize> {
    let (children, spine) = (1..size, size.div_ceil(2));
    match shape {
        Shape::Path => children.map(|child| child - 1).collect(),
        Shape::Star => children.map(|_| 0).collect(),
        Shape::Binary => children.map(|child| (child - 1) / 2).collect(),
        Shape::Caterpillar => children
            .map(|child| if child < spine { child - 1 } else { sampler.index(spine) })
            .collect(),
        // Aldous's construction: it has the distribution of a uniform Prüfer code's tree.
        Shape::Uniform => children.map(|child| sampler.index(size).min(child - 1)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of the 16 labelled trees on four vertices, 4 are stars.
    #[test]
    fn a_uniform_tree_is_a_star_as_often_as_it_should_be() {
        let mut sampler = Sampler::new("stars", 1);
        let is_star = |parents: &Vec<usize>| parents == &[0, 0, 0] || parents == &[0, 1, 1];
        let stars =
            (0..8000).map(|_| parents(Shape::Uniform, 4, &mut sampler)).filter(is_star).count();
        assert!((1880..2120).contains(&stars), "{stars}");
    }
}
