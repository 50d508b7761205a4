//! Reading class names from Java source, so that neither the file nor the class has to be `Main`.

#[derive(Debug, PartialEq)]
pub struct Classes {
    /// `javac` insists that the file is named after it.
    pub public: String,
    /// As `java` takes it, such as `pack.Outer$Inner`.
    pub main: String,
}

/// `stem` is the file's name without its extension, which can tell two `main` methods apart.
pub fn classes(source: &str, stem: &str) -> Classes {
    let words = words(source);
    let word = |index: usize| words.get(index).copied().unwrap_or_default();
    let (mut package, mut public, mut first) = (String::new(), None, None);
    // Each class with a `main`, and its rank.
    let mut mains = Vec::new();
    // For each open brace, the type that it opens, if it opens one.
    let mut nesting: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut statement) = (None, 0);
    for (index, &current) in words.iter().enumerate() {
        let modifiers = &words[statement..index];
        match current {
            "package" if nesting.is_empty() => {
                let name = words[index + 1..].iter().copied().take_while(|&w| w != ";");
                package = name.chain(["."]).collect();
            }
            "class" | "interface" | "enum" | "record"
                if modifiers.last() != Some(&".")
                    && word(index + 1).starts_with(is_name_part)
                    && declared.is_none() =>
            {
                declared = Some(word(index + 1));
                if nesting.is_empty() {
                    first = first.or(declared);
                    public = public.or(declared.filter(|_| modifiers.contains(&"public")));
                }
            }
            "main" if modifiers.last() == Some(&"void") && word(index + 1) == "(" => {
                if let Some(path) = nesting.iter().copied().collect::<Option<Vec<_>>>() {
                    // The classic signature wins over any other method called `main`.
                    let mut parameters = words[index..].iter().take(8).take_while(|&&w| w != ")");
                    let takes_strings = parameters.any(|&w| w == "String");
                    let is_classic = modifiers.contains(&"static") && takes_strings;
                    let class = path.join("$");
                    let preference =
                        [public, Some(stem), Some("Main")].map(|name| name != Some(&class));
                    mains.push(((!is_classic, preference), class));
                }
            }
            "{" => nesting.push(declared.take()),
            "}" => drop(nesting.pop()),
            ";" => declared = None,
            _ => {}
        }
        if matches!(current, "{" | "}" | ";") {
            statement = index + 1;
        }
    }
    // A `main` outside any class belongs to a class that is named after the file.
    if mains.iter().any(|(_, class)| class.is_empty()) {
        return Classes { public: "Main".to_owned(), main: "Main".to_owned() };
    }
    let best = mains.iter().min_by_key(|(rank, _)| rank).map(|(_, class)| class.as_str());
    let main = best.or(public).or(first).unwrap_or("Main");
    let public = public.filter(|name| name.len() <= 200).unwrap_or("Main");
    Classes { public: public.to_owned(), main: package + main }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Names and single punctuation marks, without comments and literals.
fn words(mut rest: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(c) = rest.chars().next() {
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else if let Some(quote) =
            ["\"\"\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote))
        {
            literal_length(rest, quote)
        } else {
            let name = rest.find(|c| !is_name_part(c)).unwrap_or(rest.len());
            let length = name.max(c.len_utf8());
            if !c.is_whitespace() {
                words.push(&rest[..length]);
            }
            length
        };
        rest = &rest[length..];
    }
    words
}

fn literal_length(text: &str, quote: &str) -> usize {
    let mut chars = text.char_indices().skip(quote.len());
    while let Some((at, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if text[at..].starts_with(quote) {
            return at + quote.len();
        }
    }
    text.len()
}

/// The young generation. While the rest has less room than this, every collection is a full one.
const YOUNG_MIB: u64 = 32;

/// Removes the collector's lines from standard error. Returns the MiB that the last full collection
/// left in use, or the last of any kind if none was full.
pub fn take_gc_log(stderr: &mut Vec<u8>) -> Option<u64> {
    let (mut kept, mut after_full, mut after_any) = (Vec::new(), None, None);
    for line in stderr.split_inclusive(|&byte| byte == b'\n') {
        let start = ["[gc] GC(", "[gc] Using "]
            .iter()
            .find_map(|start| memchr::memmem::find(line, start.as_bytes()));
        let (own, logged) = line.split_at(start.unwrap_or(line.len()));
        kept.extend_from_slice(own);
        let logged = String::from_utf8_lossy(logged);
        let used =
            logged.split_once("M->").and_then(|(_, rest)| rest.split_once('M')?.0.parse().ok());
        after_any = used.or(after_any);
        after_full = used.filter(|_| logged.contains("Pause Full")).or(after_full);
    }
    *stderr = kept;
    after_full.or(after_any)
}

pub fn is_heap_full(used_mib: u64, limit_mib: u64) -> bool {
    used_mib + YOUNG_MIB.min(limit_mib / 8) >= limit_mib
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_public_class_and_the_one_with_main() {
        let main = "public static void main(String[] a) {}";
        for (source, public, entry) in [
            (format!("public final class Größe {{ {main} }}"), "Größe", "Größe"),
            (
                format!("class Io {{ Class<?> c = Io.class; }} class Sol {{ {main} }}"),
                "Main",
                "Sol",
            ),
            (
                format!("package a.b; public class X {{ static class Y {{ {main} }} }}"),
                "X",
                "a.b.X$Y",
            ),
            (format!("class T {{ {main} }} public class P {{ {main} }}"), "P", "P"),
            (format!("class T {{ void main(int n) {{}} }} class S {{ {main} }}"), "Main", "S"),
            (
                format!(
                    "// public class No\n/* class {{ */ public class A {{ char c = '{{'; String s = \"\\\"}}\"; {main} }}"
                ),
                "A",
                "A",
            ),
            (format!("class T {{ {main} }} class Main {{ {main} }}"), "Main", "Main"),
            (format!("class Main {{ {main} }} class Stem {{ {main} }}"), "Main", "Stem"),
            ("record P(int x) {} void main() {}".to_owned(), "Main", "Main"),
            ("} \"unclosed class".to_owned(), "Main", "Main"),
        ] {
            assert_eq!(
                classes(&source, "Stem"),
                Classes { public: public.into(), main: entry.into() },
                "{source}"
            );
        }
    }
}
