"""Counts the statements of other people's packages that become PDFs, and pages with no raw LaTeX.

Each language of a package is one statement. docs/statements.md has the figures.
"""

import argparse
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from pathlib import Path

RAW_LATEX = re.compile(r"\\[a-zA-Z]{2,}|\$[^$\s][^$]*\$")


class Prose(HTMLParser):
    """A page's text without its styles and its blocks of code, where a backslash may be meant."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.depth = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.depth += tag in ("pre", "style")

    def handle_endtag(self, tag: str) -> None:
        self.depth -= tag in ("pre", "style")

    def handle_data(self, data: str) -> None:
        self.text += "" if self.depth else data


def raw_latex(page: str) -> list[str]:
    r"""
    >>> raw_latex(r"<p>A \foo and <code>$x^2$</code> cost $5</p><pre>\bar</pre>")
    ['\\foo', '$x^2$']
    """
    prose = Prose()
    prose.feed(page)
    return RAW_LATEX.findall(prose.text)


def report(rinkside: str, package: Path, language: str, out: Path) -> tuple[bool, str]:
    command = [rinkside, "report", str(package), "--statement", "--lang", language]
    # With a limit, no solution has to be timed.
    done = subprocess.run(
        [*command, "--time-limit", "9", "--out", str(out)],
        capture_output=True,
        text=True,
        check=False,
    )
    return done.returncode == 0, done.stderr


def languages(rinkside: str, package: Path, folder: Path) -> list[str]:
    """The error for a language that it lacks lists those that it has."""
    said = report(rinkside, package, "none", folder / "none.html")[1]
    listed = re.search(r"only in: (.*)", said)
    if not listed:
        print(f"{package}: not counted: {said.strip()}")
    return listed[1].split(", ") if listed else []


def measure(rinkside: str, package: Path, language: str, folder: Path) -> tuple[bool, bool]:
    stem = folder / f"{package.resolve().parent.name}-{package.name}-{language}"
    is_printed, said = report(rinkside, package, language, Path(f"{stem}.pdf"))
    is_shown, said_of_page = report(rinkside, package, language, Path(f"{stem}.html"))
    raw = raw_latex(Path(f"{stem}.html").read_text()) if is_shown else []
    # A command that is dropped with a warning is a failure too.
    is_clean = is_shown and not raw and "a page cannot show" not in said_of_page
    if said or said_of_page or raw:
        print(
            f"{package} ({language}): pdf {is_printed}, page {is_clean} {raw}\n{said}{said_of_page}"
        )
    return is_printed, is_clean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path)
    parser.add_argument("--rinkside", default="target/release/rinkside")
    parser.add_argument("--keep", type=Path, help="a folder for the PDFs and the pages")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        folder, rinkside = options.keep or Path(scratch), options.rinkside
        folder.mkdir(exist_ok=True)
        statements = [
            (package, language)
            for package in options.packages
            for language in languages(rinkside, package, folder)
        ]
        results = list(pool.map(lambda own: measure(rinkside, own[0], own[1], folder), statements))
    printed, clean = (sum(column) for column in zip(*results, strict=True))
    print(f"{len(results)} statements: {printed} PDFs, {clean} pages with no raw LaTeX")


if __name__ == "__main__":
    main()
