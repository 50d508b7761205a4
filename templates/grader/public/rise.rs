pub fn longest_rise(_a: &[u32]) -> usize {
    0
}
