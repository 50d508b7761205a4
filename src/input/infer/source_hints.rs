//! What the text of a program suggests of its input, in any language: limits, words, letters and names.

use std::collections::BTreeSet;

use regex_automata::meta::Regex;

const LARGEST: i128 = 10_i128.pow(19);

#[derive(Clone, Default)]
pub struct Hints {
    /// The numbers in it, and the products and powers of numbers that stand together.
    pub constants: BTreeSet<i128>,
    /// The signs in its short quoted texts.
    pub letters: BTreeSet<u8>,
    /// Its quoted texts that are no formats.
    pub words: BTreeSet<String>,
    /// The variables that get their values from the input, in order.
    pub names: Vec<String>,
}

fn matches<'t>(pattern: &str, text: &'t str) -> Vec<&'t str> {
    let regex = Regex::new(pattern).ok();
    regex.iter().flat_map(|regex| regex.find_iter(text)).map(|found| &text[found.range()]).collect()
}

impl Hints {
    pub fn add(&mut self, source: &str) {
        const NUMBER: &str = r"[0-9][0-9_']*(\.[0-9]*)?([eE][0-9]+)?[uUlL]*";
        let chain = format!(r"(?-u:\b){NUMBER}( *(\*\*|\*|\^|<<) *{NUMBER})*");
        let chains = matches(&chain, source);
        // One search for all the parts, since a solution may hold a table of thousands.
        let joined = chains.join(" ");
        let parts = matches(NUMBER, &joined).into_iter().filter_map(number);
        let products = chains.into_iter().filter_map(product);
        self.constants.extend(parts.chain(products).filter(|own| *own <= LARGEST));
        let quoted = matches(r#""[^"\n]{1,20}"|'[^'\n]{1,20}'"#, source);
        let letters = quoted.iter().flat_map(|own| own.as_bytes()[1..own.len() - 1].iter());
        self.letters
            .extend(letters.filter(|own| own.is_ascii_punctuation() && !b"\\\"'".contains(own)));
        let texts = matches(r#""[^"\n]*"|(?-u:\B)'[^'\n]*'"#, source)
            .into_iter()
            .map(|own| &own[1..own.len() - 1]);
        let is_word =
            |own: &&str| !own.is_empty() && own.trim() == *own && !own.contains(['%', '\\', '{']);
        self.words.extend(texts.filter(is_word).map(String::from));
        for line in source.lines().filter(|line| line.contains("int(") || line.contains("(int,")) {
            let targets = line.split_once('=').map_or("", |(targets, _)| targets);
            if targets.bytes().all(|own| own.is_ascii_alphanumeric() || b"_, \t()".contains(&own)) {
                self.names.extend(
                    matches(r"[A-Za-z_][A-Za-z_0-9]*", targets).into_iter().map(String::from),
                );
            }
        }
    }
}

fn number(text: &str) -> Option<i128> {
    let text = text.replace(['_', '\''], "").to_lowercase();
    let (digits, exponent) = text
        .trim_end_matches(['u', 'l'])
        .split_once('e')
        .unwrap_or((text.trim_end_matches(['u', 'l']), "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let scaled = format!("{whole}{fraction}")
        .parse::<i128>()
        .ok()?
        .checked_mul(10_i128.checked_pow(exponent.parse().ok()?)?)?;
    Some(scaled / 10_i128.checked_pow(fraction.len() as u32)?)
}

fn product(text: &str) -> Option<i128> {
    let factor = |own: &str| match (own.split_once('^'), own.split_once("<<")) {
        (Some((base, power)), _) => number(base)?.checked_pow(number(power)?.try_into().ok()?),
        (_, Some((base, shift))) => {
            number(base)?.checked_mul(2_i128.checked_pow(number(shift)?.try_into().ok()?)?)
        }
        _ => number(own),
    };
    let text = text.replace(' ', "").replace("**", "^");
    text.split('*').try_fold(1_i128, |all, own| all.checked_mul(factor(own)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_found_however_they_are_written() {
        let mut hints = Hints::default();
        hints.add("n, m = map(int, input().split())\nassert n <= 2 * 10**5 and x1 < 1<<20\n");
        hints.add("const int A = 300'000, B = 2.5e3; long long C = 1_000_000_007LL; '#'");
        for limit in [200_000, 1 << 20, 300_000, 2500, 1_000_000_007] {
            assert!(hints.constants.contains(&limit), "{limit} is not in {:?}", hints.constants);
        }
        assert_eq!(hints.words, ["#".to_owned()].into());
        assert_eq!((hints.names, hints.letters), (vec!["n".into(), "m".into()], [b'#'].into()));
    }
}
