//! Rewriting SVG and MathML so that only drawing is left: no script, no link and nothing to load.

use maud::html;
use roxmltree::{Document, Node, ParsingOptions};

use crate::util::parallel;

const DEEPEST: usize = 100;

pub struct Vocabulary {
    root: &'static str,
    namespace: &'static str,
    elements: &'static str,
}

pub const SVG: Vocabulary = Vocabulary {
    root: "svg",
    namespace: "http://www.w3.org/2000/svg",
    elements: "svg g defs use symbol title desc style path rect circle ellipse line polyline polygon text \
        tspan marker clipPath mask pattern linearGradient radialGradient stop",
};

pub const MATHML: Vocabulary = Vocabulary {
    root: "math",
    namespace: "http://www.w3.org/1998/Math/MathML",
    elements: "math mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot mover munder \
        munderover mmultiscripts mprescripts mtable mtr mtd mstyle mpadded mphantom menclose",
};

impl Vocabulary {
    /// An error completes "it …".
    pub fn clean(&self, xml: &str) -> Result<String, String> {
        let options = || ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document =
            parallel::on_deep_stack(xml.len(), || Document::parse_with_options(xml, options()))
                .ok_or("is too large")?
                .map_err(|cause| format!("is not valid XML: {cause}"))?;
        if document.root_element().tag_name().name() != self.root {
            return Err(format!("does not start with <{}>", self.root));
        }
        let mut clean = String::new();
        self.copy(document.root_element(), 0, &mut clean);
        Ok(clean)
    }

    fn copy(&self, node: Node<'_, '_>, depth: usize, out: &mut String) {
        if node.is_text() {
            return *out += &escaped(node.text().unwrap_or_default());
        }
        let name = node.tag_name().name();
        let is_known = self.elements.split(' ').any(|known| known == name);
        let texts = || node.descendants().filter(Node::is_text);
        let text = || String::from_iter(texts().filter_map(|text| text.text()));
        if !node.is_element()
            || depth > DEEPEST
            || name == "script"
            || name == "style" && !(is_known && loads_nothing(&text()))
        {
            return;
        }
        // A link or a font is unwrapped, so that what it holds still shows.
        if !is_known {
            let is_wrapper = ["a", "b", "i", "span", "code"].contains(&name);
            return node
                .children()
                .filter(|_| is_wrapper)
                .for_each(|child| self.copy(child, depth + 1, out));
        }
        *out += &format!("<{name}");
        if depth == 0 {
            *out += &format!(" xmlns=\"{}\"", self.namespace);
        }
        let mut seen = Vec::new();
        for attribute in node.attributes() {
            let (key, value) = (attribute.name(), attribute.value());
            let is_plain = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
            let is_inert = !key.to_lowercase().starts_with("on") && loads_nothing(value);
            let is_link = key.eq_ignore_ascii_case("href");
            let stays_inside =
                if is_link { value.starts_with('#') } else { attribute.namespace().is_none() };
            // In the page itself, a name could take the place of one of the page's own.
            let is_name = self.root == "math" && ["id", "class", "name"].contains(&key);
            if is_plain && is_inert && stays_inside && !is_name && !seen.contains(&key) {
                seen.push(key);
                *out += &format!(" {key}=\"{}\"", escaped(value));
            }
        }
        out.push('>');
        match name {
            "style" => *out += &escaped(&text()),
            _ => node.children().for_each(|child| self.copy(child, depth + 1, out)),
        }
        *out += &format!("</{name}>");
    }
}

fn escaped(text: &str) -> String {
    html!((text)).into_string()
}

/// Whether CSS refers to nothing but parts of its own picture.
fn loads_nothing(css: &str) -> bool {
    let css = css.to_lowercase().replace("url(#", "");
    !["url(", "image-set(", "@import", "javascript:", "\\"].iter().any(|sign| css.contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_drawing_is_left() {
        let svg = r##"<?xml-stylesheet href="x.css"?><svg xmlns:l="http://www.w3.org/1999/xlink" onload="a()">
<script>a()</script><foreignObject><p>x</p></foreignObject><image href="x.png"/><style>@im<!---->port "x";</style>
<a href="x"><rect fill="url(#g)" style="fill:URL(x)" ONCLICK="a()"><set attributeName="x"/></rect></a>
<use l:href="#g"/><use href="x#g"/><text>&lt;b&gt;</text></svg>"##;
        assert_eq!(
            SVG.clean(svg).unwrap().replace('\n', ""),
            r##"<svg xmlns="http://www.w3.org/2000/svg"><rect fill="url(#g)"></rect><use href="#g"></use><use></use><text>&lt;b&gt;</text></svg>"##
        );
    }

    #[test]
    fn other_documents_and_endless_nesting_do_no_harm() {
        assert_eq!(SVG.clean("<html/>").unwrap_err(), "does not start with <svg>");
        assert!(SVG.clean(&format!("<svg>{}", "<g>".repeat(100_000))).is_err());
    }
}
