use super::node::plain_text;
use super::*;
use crate::formats::statement::Words;

fn parsed(text: &str) -> Parsed {
    parse(text, &Words::default(), &|link, _| (link != "lost").then(|| link.into()))
}

/// With `<Element …>` around each element.
fn outline(nodes: &[Node]) -> String {
    let shown = |node: &Node| match node {
        Node::Element(element, children) => format!("<{element:?} {}>", outline(children).trim()),
        Node::Text(_) | Node::Maths(_) => plain_text(std::slice::from_ref(node)),
        other => format!("[{other:?}]"),
    };
    nodes.iter().map(shown).collect()
}

#[test]
fn text_becomes_what_tex_would_print() {
    for (text, expected) in [
        ("``A''---b~c 50\\% % note\nd", "“A”—b\u{a0}c 50% d"),
        ("\\texttt{a--b} \\verb|%\\x| {\\bf x}y", "<Code a--b> <Code %\\x> <Bold x>y"),
        ("\\\"o\\ldots\\vskip -2em\\vspace*{1cm}.", "o\u{308}…."),
        ("\\newcommand{\\m}[2][10]{#1^#2}$\\m{5}$ and \\def\\n#1{(#1)}\\n x", "105 and (x)"),
        ("a\\iffalse secret \\ifx b\\fi\\else c\\fi\\begin{comment}\nsecret\\end{comment}", "ac"),
        ("\\href{https://a.org/%20#b}{c}", "<Link(\"https://a.org/%20#b\") c>"),
        ("\\begin{Input}x\\end{Input}", "<Heading(2) Input>x"),
        (
            "\\begin{itemize}\\item a \\item[b] c\\end{itemize}",
            "<List { is_numbered: false } <Item a><Item <Bold b>  c>>",
        ),
        (
            "\\begin{tabular}{|c|c|}\\hline\\bf a & b\\\\ \\multicolumn{2}{c}{c}\\\\ \\hline\\end{tabular}",
            "<Table <Row <Cell(1) <Bold a>><Cell(1) b>><Row <Cell(2) c>>>",
        ),
        (
            "\\ref{f}\\begin{figure}[h]\\includegraphics[width=.5\\textwidth]{p}\\caption{c}\\label{f}\\end{figure}",
            "1<Block [Picture(\"p\", Some(50))]<Caption Figure 1: c>>",
        ),
    ] {
        let Parsed { nodes, left_out, .. } = parsed(text);
        assert_eq!((outline(&nodes).trim(), left_out.len()), (expected, 0), "{text}");
    }
    assert_eq!(parsed("\\problemname{A\\\\ \\& $x$}").title.unwrap(), "A & x");
    assert_eq!(parsed("\\problemname{\\problemyamlname}").title, None);
}

#[test]
fn what_cannot_be_shown_is_named_and_nothing_runs_away() {
    let Parsed { nodes, left_out, .. } = parsed("\\odd{a} \\includegraphics{lost} $\\worse$");
    let named = Vec::from_iter(left_out).join("\n");
    assert!(["`\\odd`", "`lost`", "`\\worse"].iter().all(|name| named.contains(name)), "{named}");
    assert!(outline(&nodes).starts_with('a'));
    for endless in ["\\def\\a{\\a}\\a", "\\def\\a#1{\\a{#1#1}}$\\a x$", "\\def\\a{{\\bf\\a}}\\a"] {
        assert!(parsed(endless).left_out.iter().any(|what| what.contains("never ends")));
    }
    let deep = "\\problemname{\\problemname{x}}".to_owned() + &"\\textbf{".repeat(300) + "x";
    assert_eq!(plain_text(&parsed(&deep).nodes), "x");
}
