//! How long jobs say where they are, without knowing whether anyone looks.

pub trait Progress: Sync {
    /// Starts a stage of `total` steps, or of an unknown number.
    fn stage(&self, label: &str, total: Option<usize>);
    fn step(&self);
    fn warn(&self, message: &str);
}
