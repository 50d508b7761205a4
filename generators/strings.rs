//! Strings over an alphabet.

use super::sampler::Sampler;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Random,
    Equal,
    /// One letter, with a few others strewn in.
    Sparse,
    /// Two letters at random.
    Few,
    Periodic,
    Palindrome,
    /// It breaks polynomial hashes modulo a power of two.
    ThueMorse,
}

pub const SHAPES: [(&str, Shape); 7] = [
    ("random", Shape::Random),
    ("equal", Shape::Equal),
    ("sparse", Shape::Sparse),
    ("few", Shape::Few),
    ("periodic", Shape::Periodic),
    ("palindrome", Shape::Palindrome),
    ("thue-morse", Shape::ThueMorse),
];

/// Expands `a-z01`. A `-` at either end stands for itself.
pub fn alphabet(text: &str) -> Result<Vec<u8>, String> {
    if text.is_empty() || !text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) {
        return Err("an alphabet is one or more printable ASCII characters".to_owned());
    }
    let (mut letters, mut rest) = (Vec::new(), text.as_bytes());
    while let [first, after @ ..] = rest {
        let (last, after) =
            if let [b'-', last, after @ ..] = after { (last, after) } else { (first, after) };
        let class = |byte: &u8| {
            [byte.is_ascii_digit(), byte.is_ascii_lowercase(), byte.is_ascii_uppercase()]
        };
        if last < first || class(first) != class(last) {
            let range = String::from_utf8_lossy(&rest[..3]);
            return Err(format!(
                "`{range}` is not a range of characters; for a plain `-`, put it last"
            ));
        }
        for letter in *first..=*last {
            letters.extend((!letters.contains(&letter)).then_some(letter));
        }
        rest = after;
    }
    Ok(letters)
}

/// `letters` must not be empty.
pub fn draw(shape: Shape, length: usize, letters: &[u8], sampler: &mut Sampler) -> Vec<u8> {
    let first = sampler.index(letters.len());
    let pair =
        [letters[first], letters[(first + 1 + sampler.index(letters.len() - 1)) % letters.len()]];
    let mut random = |length, from: &[u8]| {
        (0..length).map(|_| from[sampler.index(from.len())]).collect::<Vec<u8>>()
    };
    match shape {
        Shape::Random => random(length, letters),
        Shape::Equal => vec![pair[0]; length],
        Shape::Few => random(length, &pair),
        Shape::Sparse => random(length, &[&vec![pair[0]; 6 * letters.len()], letters].concat()),
        Shape::ThueMorse => {
            (0..length).map(|index| pair[index.count_ones() as usize % 2]).collect()
        }
        Shape::Palindrome => {
            let half = random(length.div_ceil(2), letters);
            (0..length).map(|index| half[index.min(length - 1 - index)]).collect()
        }
        Shape::Periodic => {
            let unit = random((length / 2).clamp(1, 8), letters);
            let period = unit.len() - sampler.index(unit.len() - 1);
            (0..length).map(|index| unit[index % period]).collect()
        }
    }
}

/// Any letter but `opening` closes a bracket.
pub fn is_balanced(text: &[u8], opening: u8) -> bool {
    let step = |depth: usize, &letter| {
        if letter == opening { Some(depth + 1) } else { depth.checked_sub(1) }
    };
    text.iter().try_fold(0, step) == Some(0)
}

/// Changes as few letters as it must, so that a text of one letter becomes nested or flat brackets.
pub fn balance(text: &mut [u8], [opening, closing]: [u8; 2]) {
    let (mut depth, length) = (0, text.len());
    for (at, letter) in text.iter_mut().enumerate() {
        let opens = depth == 0 || depth < length - at && *letter == opening;
        (*letter, depth) = if opens { (opening, depth + 1) } else { (closing, depth - 1) };
    }
}
