//! A formula as MathML that holds nothing else.

use math_core::{LatexToMathML, MathDisplay};

use crate::input::picture::markup;
use crate::util::parallel;

const LONGEST_FORMULA: usize = 4000;

pub fn mathml(formula: &str, is_displayed: bool) -> Option<String> {
    let formula = &with_maths_outside_text(formula);
    let display = if is_displayed { MathDisplay::Block } else { MathDisplay::Inline };
    let convert =
        || Some(LatexToMathML::default().convert_with_local_state(formula, display).ok()?.mathml);
    let converted = (formula.len() <= LONGEST_FORMULA)
        .then(|| parallel::on_deep_stack(32 * formula.len(), convert));
    markup::MATHML.clean(&converted???).ok()
}

/// The converter would print the dollars of `\text{for each $i$}`.
fn with_maths_outside_text(formula: &str) -> String {
    let mut marks = ["}", "\\text{"].into_iter().cycle();
    let part = |part: &str| match part.strip_suffix('$') {
        Some(before) if !before.ends_with('\\') => {
            format!("{before}{}", marks.next().unwrap_or_default())
        }
        _ => part.to_owned(),
    };
    formula.split_inclusive('$').map(part).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn maths_within_text_is_maths() {
        let mathml = super::mathml(r"\text{\$ for $i$ too}", false).unwrap();
        assert!(mathml.contains("<mi>i</mi>") && mathml.matches('$').count() == 1, "{mathml}");
    }
}
