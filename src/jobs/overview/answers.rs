//! How the answers are spread: the commonest ones, or for numbers their sizes.

use std::collections::{BTreeMap, HashMap};

use crate::problem::TestSet;
use crate::util::{Digest, Result, text};

const MOST_ROWS: usize = 10;

pub fn spread(set: &TestSet) -> Result<Vec<(String, usize)>> {
    let (mut counts, mut numbers) = (HashMap::<Digest, (String, usize)>::new(), Vec::new());
    for test in &set.tests {
        let answer = set.answer(test)?;
        let answer = answer.trim_ascii();
        counts.entry(Digest::of(answer)).or_insert_with(|| (text::snippet(answer, 40), 0)).1 += 1;
        let number = str::from_utf8(answer).ok().and_then(|text| text.parse::<f64>().ok());
        numbers.extend(number.filter(|number| number.is_finite()));
    }
    if counts.len() > MOST_ROWS && numbers.len() == set.tests.len() {
        return Ok(by_size(&numbers));
    }
    let mut rows = Vec::from_iter(counts.into_values());
    rows.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| text::natural_order(&a.0, &b.0)));
    if rows.len() > MOST_ROWS {
        let rest = rows.split_off(MOST_ROWS - 1);
        rows.push((format!("({} others)", rest.len()), rest.iter().map(|(_, count)| count).sum()));
    }
    Ok(rows)
}

fn by_size(numbers: &[f64]) -> Vec<(String, usize)> {
    let digits = |number: f64| number.log10().floor() as i32;
    let longest =
        numbers.iter().filter(|number| **number >= 1.0).map(|&number| digits(number)).max();
    let width = longest.unwrap_or(0) / (MOST_ROWS as i32 - 2) + 1;
    let power = |exponent: i32| {
        if exponent < 4 { 10_i32.pow(exponent as u32).to_string() } else { format!("1e{exponent}") }
    };
    let mut rows = BTreeMap::<i32, (String, usize)>::new();
    for &number in numbers {
        let (rank, label) = match number {
            ..0.0 => (-3, "below 0".to_owned()),
            0.0 => (-2, "0".to_owned()),
            ..1.0 => (-1, "between 0 and 1".to_owned()),
            _ => {
                let rank = digits(number) / width;
                (rank, format!("{} to under {}", power(rank * width), power((rank + 1) * width)))
            }
        };
        rows.entry(rank).or_insert((label, 0)).1 += 1;
    }
    rows.into_values().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_grouped_by_their_digits() {
        let rows = super::by_size(&[-5.0, 0.0, 0.0, 0.5, 9.0, 10.0, 99.0, 1000.0]);
        let rows = Vec::from_iter(rows.iter().map(|(label, count)| format!("{label}: {count}")));
        assert_eq!(
            rows,
            [
                "below 0: 1",
                "0: 2",
                "between 0 and 1: 1",
                "1 to under 10: 1",
                "10 to under 100: 2",
                "1000 to under 1e4: 1"
            ]
        );
    }
}
