//! A formula as MathML that holds nothing else.

use math_core::{LatexToMathML, MathDisplay};

use crate::input::picture::markup;
use crate::util::parallel;

const LONGEST_FORMULA: usize = 4000;

pub fn mathml(formula: &str, is_displayed: bool) -> Option<String> {
    let display = if is_displayed { MathDisplay::Block } else { MathDisplay::Inline };
    let convert =
        || Some(LatexToMathML::default().convert_with_local_state(formula, display).ok()?.mathml);
    let converted = (formula.len() <= LONGEST_FORMULA)
        .then(|| parallel::on_deep_stack(32 * formula.len(), convert));
    markup::MATHML.clean(&converted???).ok()
}
