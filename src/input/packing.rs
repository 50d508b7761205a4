//! Putting the cases of several inputs into one.

/// How a format says how many cases there are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Packing {
    /// On the first line.
    Counted,
    /// They go on to the end of the input.
    Uncounted,
}

impl Packing {
    pub const ALL: [Self; 2] = [Self::Counted, Self::Uncounted];

    /// `None` if an input does not start with a count.
    pub fn pack(self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        if self == Self::Uncounted {
            return Some(inputs.concat());
        }
        let (mut count, mut cases) = (0_u64, Vec::new());
        for input in inputs {
            let (first, rest) = input.split_at(memchr::memchr(b'\n', input)? + 1);
            count = count.checked_add(std::str::from_utf8(first).ok()?.trim().parse().ok()?)?;
            cases.extend_from_slice(rest);
        }
        Some([format!("{count}\n").as_bytes(), &cases].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_add_up() {
        let packed = Packing::Counted.pack(&[b"2\na\nb\n", b"1\nc\n"]);
        assert_eq!(packed.unwrap(), b"3\na\nb\nc\n");
        assert_eq!(Packing::Counted.pack(&[b"1 2\n"]), None);
    }
}
