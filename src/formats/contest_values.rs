//! The values that both kinds of contest file have. An error is the message to show.

use std::path::{Path, PathBuf};

use toml::value::Datetime;

use crate::util::files;

const COLORS: [(&str, &str); 22] = [
    ("black", "#000000"),
    ("white", "#ffffff"),
    ("gray", "#808080"),
    ("grey", "#808080"),
    ("silver", "#c0c0c0"),
    ("red", "#ff0000"),
    ("maroon", "#800000"),
    ("orange", "#ffa500"),
    ("gold", "#ffd700"),
    ("yellow", "#ffff00"),
    ("olive", "#808000"),
    ("lime", "#00ff00"),
    ("green", "#008000"),
    ("teal", "#008080"),
    ("cyan", "#00ffff"),
    ("blue", "#0000ff"),
    ("navy", "#000080"),
    ("purple", "#800080"),
    ("violet", "#ee82ee"),
    ("magenta", "#ff00ff"),
    ("pink", "#ffc0cb"),
    ("brown", "#a52a2a"),
];

pub fn color(given: &str) -> Result<String, String> {
    let lower = given.trim().to_ascii_lowercase();
    let named = COLORS.iter().find(|(name, _)| *name == lower).map(|(_, code)| *code);
    let digits = named.unwrap_or(&lower).trim_start_matches('#');
    match (digits.len(), digits.bytes().all(|digit| digit.is_ascii_hexdigit())) {
        (6, true) => Ok(format!("#{digits}")),
        (3, true) => Ok(digits.chars().fold("#".to_owned(), |all, own| format!("{all}{own}{own}"))),
        _ => Err(format!("`{given}` is no colour: write one such as \"#ff8000\" or \"orange\"")),
    }
}

pub fn letter(given: &str) -> Result<String, String> {
    let letter = given.trim();
    if (1..=8).contains(&letter.len()) && letter.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Ok(letter.to_owned());
    }
    Err(format!("`{given}` cannot be a problem's letter: use up to 8 of A to Z and 0 to 9"))
}

/// A to Z, and then AA.
pub fn letter_at(index: usize) -> String {
    let before = if index < 26 { String::new() } else { letter_at(index / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (index % 26) as u8))
}

pub fn duration(given: &str) -> Result<String, String> {
    let parts = given.trim().trim_end_matches(".000").split(':');
    match Vec::from_iter(parts.map(|part| part.parse::<u32>().ok()))[..] {
        [Some(hours), Some(minutes @ ..60)] => Ok(format!("{hours}:{minutes:02}:00")),
        [Some(hours), Some(minutes @ ..60), Some(seconds @ ..60)] => {
            Ok(format!("{hours}:{minutes:02}:{seconds:02}"))
        }
        _ => Err(format!("`{given}` is no duration: write hours and minutes, as in \"5:00\"")),
    }
}

/// A time with no zone is refused, since the contest system's may be any.
pub fn start(given: &str) -> Result<String, String> {
    match given.trim().parse() {
        Ok(Datetime { date: Some(date), time: Some(time), offset: Some(offset) }) => {
            let (hour, minute, second) = (time.hour, time.minute, time.second.unwrap_or(0));
            let zone = offset.to_string().replace('Z', "+00:00");
            Ok(format!("{date}T{hour:02}:{minute:02}:{second:02}{zone}"))
        }
        _ => Err(format!(
            "`{given}` is no start: write a date, a time and its zone, as in 2030-03-01T10:00:00+01:00"
        )),
    }
}

pub fn problem_path(root: &Path, given: &str) -> Result<PathBuf, String> {
    let inside = files::inside(Path::new(&given.trim().replace('\\', "/")));
    let inside = inside.filter(|path| *path != Path::new("")).map(|path| root.join(path));
    inside.ok_or_else(|| format!("`{given}` is not a folder inside the contest"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_as_people_type_them_get_one_form() {
        for (given, code) in [("#F80", "#ff8800"), ("FF8000", "#ff8000"), (" Navy", "#000080")] {
            assert_eq!(color(given).unwrap(), code);
        }
        assert_eq!([0, 25, 26, 27, 702].map(letter_at), ["A", "Z", "AA", "AB", "AAA"]);
        assert_eq!(["5:00", "05:00:00.000"].map(|own| duration(own).unwrap()), ["5:00:00"; 2]);
        assert_eq!(start("2030-03-01 10:00:00Z").unwrap(), "2030-03-01T10:00:00+00:00");
        let refused = [color("#12"), letter("../A"), duration("5"), start("2030-03-01T10:00:00")];
        assert!(refused.iter().all(Result::is_err), "{refused:?}");
    }
}
