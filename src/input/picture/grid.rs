//! A grid of letters or a matrix, with a shade for each value.

use maud::html;

use super::drawing::{Drawing, INK};
use crate::util::text;

const MOST_CELLS: usize = 1000;
const LONGEST_SIDE: usize = 100;
const SIDE: usize = 24;
const SHADES: [&str; 6] = ["#bfe3f5", "#ffd9a0", "#c5e8c0", "#e6cdf0", "#f7c4c4", "#f3eea6"];

pub fn draw(rows: &[Vec<String>]) -> Option<Drawing> {
    let columns = rows.iter().map(Vec::len).max()?;
    if !(1..=MOST_CELLS).contains(&(rows.len() * columns)) || rows.len().max(columns) > LONGEST_SIDE
    {
        return None;
    }
    let mut values = Vec::from_iter(rows.iter().flatten().map(String::as_str));
    values.sort_unstable();
    values.dedup();
    values.retain(|value| ![".", "0", "#"].contains(value));
    let width = SIDE.max(8 + 8 * values.iter().map(|value| value.len().min(13)).max().unwrap_or(0));
    let shade = |value: &str| match values.binary_search(&value) {
        Ok(index) if values.len() <= SHADES.len() => SHADES[index],
        _ if value == "#" => INK,
        _ => "#fff",
    };
    let body = html! {
        @for (y, row) in rows.iter().enumerate() {
            @for (x, value) in row.iter().enumerate() {
                rect x=(x * width) y=(y * SIDE) width=(width) height=(SIDE) fill=(shade(value)) stroke="#9aa7b4" {}
                @if value != "." && value != "#" {
                    text x=(x * width + width / 2) y=(y * SIDE + 16) { (text::snippet(value.as_bytes(), 12)) }
                }
            }
        }
    };
    Some(Drawing { width: (columns * width) as f64, height: (rows.len() * SIDE) as f64, body })
}
