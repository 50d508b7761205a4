//! Comparing tokens line by line. Only blank lines at the end are ignored.

use super::mismatch::Mismatch;
use super::tokens;

pub fn compare(answer: &[u8], output: &[u8]) -> Result<(), Mismatch> {
    tokens::compare(answer, output, |a, b| a == b)?;
    let (mut offsets, mut wanted) = ((0, 0), answer.split_inclusive(|&byte| byte == b'\n'));
    for (line, number) in output.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let own = wanted.next().unwrap_or_default();
        if !tokens::split(own).eq(tokens::split(line)) {
            let message =
                format!("line {number}: the tokens are right, but the line breaks are not");
            return Err(Mismatch { message, offsets: Some(offsets) });
        }
        offsets = (offsets.0 + own.len(), offsets.1 + line.len());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn line_breaks_count_and_other_spaces_do_not() {
        let accepts = |output: &str| super::compare(b"1 2\n\n3\n", output.as_bytes()).is_ok();
        assert!([" 1\t2 \r\n\r\n3", "1 2\n \n3\n\n\n"].into_iter().all(accepts));
        assert!(
            !["1 2\n3\n", "1\n2\n3\n", "\n1 2\n\n3\n", "1 2\n\n4\n", ""].into_iter().any(accepts)
        );
    }
}
