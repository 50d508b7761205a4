//! What inference found.

use serde::{Deserialize, Serialize};

use super::guesses::Guess;
use crate::input::trace::Backwards;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Inferred {
    /// `None` if the inputs have no structure that a spec can state.
    pub spec: Option<String>,
    pub guesses: Vec<Guess>,
    /// Whether no bound is merely what the inputs show.
    pub has_all_bounds: bool,
    /// Of some draws from the spec, how many the validator accepted, and how many there were.
    pub accepted: Option<(usize, usize)>,
    /// A spec with more rules than the validator has, where the true one draws too much that is refused.
    pub narrower: Option<String>,
    pub backwards: Backwards,
    /// Small inputs that the validator accepted.
    pub valid: Vec<Vec<u8>>,
    /// One that it refused, to get its reason from.
    pub refused: Option<Vec<u8>>,
}
