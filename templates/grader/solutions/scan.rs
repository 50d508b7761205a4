pub fn longest_rise(a: &[u32]) -> usize {
    let (mut best, mut length) = (1, 1);
    for pair in a.windows(2) {
        length = if pair[0] < pair[1] { length + 1 } else { 1 };
        best = best.max(length);
    }
    best
}
