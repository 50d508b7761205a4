//! Statements as PDFs and as pages.

use crate::support::{Output, Workspace, needs};

const TITLE: &str = "50% & $x_1$ <b>";
const SAMPLE: &str = "tests = [{ name = 'one', input = '21011', answer = '42022', sample = true }]";
const PICTURE: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";

/// With single spaces between its words. A form feed ends each page.
pub fn text_of(work: &Workspace, pdf: &str) -> String {
    let output = Output::of(work.program("pdftotext").args(["-layout", pdf, "-"]), b"");
    let words = output.exits(0).stdout.split([' ', '\n']).filter(|word| !word.is_empty());
    Vec::from_iter(words).join(" ")
}

#[track_caller]
fn printed(work: &Workspace, arguments: &str) -> String {
    work.run(&format!("report {arguments} --statement --out s.pdf")).exits(0);
    text_of(work, "s.pdf")
}

#[track_caller]
fn page(work: &Workspace, arguments: &str) -> String {
    work.run(&format!("report {arguments} --statement --out s.html")).exits(0);
    work.read("s.html").split_once("<body>").unwrap().1.to_owned()
}

#[track_caller]
pub fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest =
            rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in its place in {text}")).1;
    }
}

fn kattis_package(work: &Workspace, statement: &str) {
    use base64::prelude::{BASE64_STANDARD, Engine};
    work.write("k/problem.yaml", "name: Twice\n").write("k/.timelimit", "1");
    work.write("k/problem_statement/problem.en.tex", statement);
    work.write("k/problem_statement/dot.png", BASE64_STANDARD.decode(PICTURE).unwrap());
    work.write("k/data/sample/1.in", "21011\n").write("k/data/sample/1.ans", "42022\n");
}

#[test]
fn titles_and_samples_stay_text_in_each_language() {
    needs!("gcc", "xelatex", "pdftotext");
    let work = Workspace::new();
    work.doubling_package(&format!(
        "name = '{TITLE}'\n{}",
        SAMPLE.replace("42022", r"\input{x} 5%")
    ));
    work.write("p/statement.md", "# T\n\nPrint $2n$, 100% of \\relax.\n");
    work.write("p/statement.ru.md", "# Дважды\n\nУдвойте число.\n");
    let parts = [TITLE, "Time limit: ", "100% of \\relax.", "21011", r"\input{x} 5%"];
    assert_in_order(&printed(&work, "p"), &parts);
    assert_in_order(
        &printed(&work, "p --lang ru"),
        &["Дважды", "Удвойте число.", "Пример ввода 1"],
    );
    assert!(page(&work, "p").contains("<h1>50% &amp; $x_1$ &lt;b&gt;</h1>"));
    assert_in_order(&page(&work, "p --lang ru"), &["lang=\"ru\"", "Дважды", "Пример ввода 1"]);
    work.run("report p --statement --out s.html --lang de").exits(2).says("en, ru");
}

#[test]
fn kattis_latex_is_printed_and_becomes_text_and_formulas() {
    needs!("xelatex", "pdftotext");
    let work = Workspace::new();
    kattis_package(
        &work,
        r"\problemname{Twice}
\newcommand{\most}{10^9}
\illustration{0.3}{dot}{A dot}
If $a<\most$, \emph{double} it. % a trap
\begin{Input}
\begin{itemize}\item One line\end{itemize}
\end{Input}
",
    );
    let before = work.list("k/problem_statement");
    assert_in_order(
        &printed(&work, "k"),
        &["Twice", "double it.", "Input", "One line", "21011 42022"],
    );
    let page = page(&work, "k");
    let parts =
        ["data:image/png", "A dot", "<mn>9</mn>", "<em>double</em>", "Input</h2>", "<li>", "21011"];
    assert_in_order(&page, &parts);
    assert!(!page.contains(['\\', '$']) && !page.contains("a trap"), "{page}");
    assert_eq!(work.list("k/problem_statement"), before);
}

#[test]
fn a_statement_places_its_samples_or_hides_them() {
    needs!("xelatex", "pdftotext");
    let work = Workspace::new();
    kattis_package(
        &work,
        r"Before\nextsample After\newsavebox\hidden\sbox\hidden{\remainingsamples}",
    );
    work.write("k/data/sample/2.in", "777\n").write("k/data/sample/2.ans", "1554\n");
    let text = printed(&work, "k");
    assert_in_order(&text, &["Before", "21011", "After"]);
    assert!(!text.contains("777"), "{text}");
    assert_in_order(&page(&work, "k"), &["Before", "21011", "After"]);
}

#[test]
fn polygons_sections_are_put_together() {
    needs!("gcc", "xelatex", "pdftotext");
    let work = crate::polygon::with_points("complete-group");
    for (section, text) in
        [("legend", "Double $n$ --- \\t{now}."), ("input", "A number."), ("notes", "Easy.")]
    {
        work.write(&format!("t/statement-sections/english/{section}.tex"), text);
    }
    let parts = ["Double", "—", "now", "Input", "A number.", "Notes", "Easy."];
    assert_in_order(&printed(&work, "t"), &parts);
    assert_in_order(&page(&work, "t"), &parts);
}

#[test]
fn a_tex_error_gives_the_statements_file_and_line() {
    needs!("gcc", "xelatex");
    let work = Workspace::new();
    kattis_package(&work, "\\problemname{Twice}\n\\input{more}\n");
    work.write("k/problem_statement/more.tex", "Fine.\n\nNot \\nosuch fine.\n");
    work.doubling_package(SAMPLE)
        .write("p/statement.md", "# T\n\n- Fine.\n\n\n\nNot $\\nosuch$.\n");
    for (package, file, line) in
        [("k", "k/problem_statement/more.tex", 3), ("p", "p/statement.md", 7)]
    {
        let output = work.run(&format!("report {package} --statement --out s.pdf --json"));
        let error = &output.exits(2).says("unknown command `\\nosuch`").json()["error"];
        assert_eq!((error["file"].as_str(), error["line"].as_u64()), (Some(file), Some(line)));
    }
    assert!(!work.path("s.pdf").exists());
}

#[test]
fn a_statement_reads_nothing_outside_its_package_and_runs_no_command() {
    for work in Workspace::in_every_sandbox(&["xelatex", "pdftotext"]) {
        work.write("private.tex", "Hidden words\n")
            .write("k/problem_statement/own.tex", "Own words\n");
        std::os::unix::fs::symlink("../../private.tex", work.path("k/problem_statement/link.tex"))
            .unwrap();
        let [private, made] =
            ["private.tex", "made"].map(|name| work.path(name).display().to_string());
        let tries = [&private, "../../private.tex", "link.tex", "own.tex"]
            .map(|path| format!("\\IfFileExists{{{path}}}{{\\input{{{path}}}}}{{None.}}\n"));
        let command = format!("\\immediate\\write18{{touch {made}}} Shell \\the\\shellescape.\n");
        kattis_package(&work, &(tries.concat() + &command));
        assert_in_order(&printed(&work, "k"), &["None. None. None. Own words", "Shell 0."]);
        assert!(!page(&work, "k").contains("Hidden") && !work.path("made").exists());
    }
}

#[test]
fn with_no_tex_the_error_and_doctor_say_what_to_install() {
    let work = Workspace::new();
    kattis_package(&work, "Twice.");
    let run = |arguments: &str| Output::of(work.command(arguments).env("PATH", "/nowhere"), b"");
    run("report k --statement --out s.pdf").exits(3).says("apt install texlive-xetex");
    run("doctor").says("apt install texlive-xetex");
    run("report k --statement --out s.html").exits(0);
    run("report k --out s.pdf").exits(2).says("--statement");
    work.write("mine.pdf", "%PDF-1.7")
        .run("report k --statement --out mine.pdf")
        .exits(2)
        .says("already exists");
}

#[test]
fn samples_show_every_pass_and_the_whole_conversation() {
    needs!("python3", "xelatex", "pdftotext");
    let work = Workspace::new();
    let plan = "reference = 'next.py'\nchecker = 'kattis:check.py'\npasses = 2\ntests = [{ name = 'a', sample = true, input = '700' }]";
    work.write("p/problem.toml", plan).write("p/statement.md", "Add one, twice.");
    work.write("p/next.py", "print(int(input()) + 1)\n");
    work.write(
        "p/check.py",
        "import sys\nif input() == '701':\n    open(sys.argv[3] + '/nextpass.in', 'w').write('800\\n')\nsys.exit(42)\n",
    );
    for text in [printed(&work, "p"), page(&work, "p")] {
        assert_in_order(&text, &["(Pass 1)", "700", "701", "(Pass 2)", "800", "801"]);
    }
    work.run("new guess --from interactive").exits(0);
    for text in [printed(&work, "guess"), page(&work, "guess")] {
        assert_in_order(
            &text,
            &["Sample interaction 1", "Write", "10", "5", "higher", "8", "lower", "7"],
        );
        assert!(!text.contains("10 7"), "{text}");
    }
}
