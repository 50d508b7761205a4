"""Checks that a folder imports only from the rows above it, and that no files import in a circle.

Run it from the top of the checkout. docs/architecture.md explains the rows.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROWS = [
    "util",
    "checkers",
    "generators",
    "host",
    "input",
    "problem",
    "formats",
    "judge",
    "search",
    "jobs",
    "report",
    "cli",
]
MOST_ENTRIES = 12
COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'""", re.DOTALL
)

Module = tuple[str, ...]


def module_of(path: str) -> Module:
    parts = Path(path).with_suffix("").parts
    return tuple(part for part in parts if part not in ("src", "mod", "lib"))


def paths_in(code: str) -> Iterator[list[str]]:
    """Every path with a `::` in it, and one for each name in a `use` list.

    >>> [path for path in paths_in("use a::{b, c::{d, e}}; f::g(h)") if len(path) > 1]
    [['a', 'b'], ['a', 'c', 'd'], ['a', 'c', 'e'], ['f', 'g']]
    """
    prefixes: list[list[str]] = [[]]
    for path, mark in re.findall(r"(\w+(?:::[\w*]+)*)(::\{)?|(?=\})", code.replace("r#", "")):
        if mark:
            prefixes.append(prefixes[-1] + path.split("::"))
        elif path:
            yield prefixes[-1] + path.split("::")
        elif len(prefixes) > 1:
            prefixes.pop()


def imports(own: Module, text: str, modules: set[Module]) -> set[Module]:
    code = COMMENT_OR_LITERAL.sub("", text).replace("use super::*;", "")
    # Within a file's own tests, `super` is that file.
    code, _, tests = code.partition("mod tests {")
    found = set()
    for path in paths_in(code + re.sub(r"(?<!:)\bsuper::", "self::", tests)):
        climbs = path.count("super")
        if path[0] == "crate":
            target = tuple(path[1:])
        elif climbs or len(path) > 1 and (*own, path[0]) in modules:
            target = own[: len(own) - climbs] + tuple(path[climbs:])
        else:
            continue
        while target and target not in modules:
            target = target[:-1]
        found.add(target)
    return found - {own, ()}


def faults(sources: dict[str, str]) -> list[str]:
    """
    >>> faults({"src/cli/a.rs": "use crate::util::b::B;", "src/util/b.rs": "// crate::cli::a"})
    []
    >>> faults({"src/cli/a.rs": "", "src/util/b.rs": "fn f() { crate::cli::a::g() }"})
    ['util::b imports cli::a, which is in a lower row']
    >>> faults({"src/cli/mod.rs": "pub use a::A;", "src/cli/a.rs": "use super::{B, C};"})
    ['these import each other in a circle: cli, cli::a']
    """
    texts = {module_of(path): text for path, text in sources.items() if module_of(path)}
    graph = {own: imports(own, text, set(texts)) for own, text in sorted(texts.items())}
    found = [
        f"{'::'.join(own)} imports {'::'.join(other)}, which is in a lower row"
        for own, others in graph.items()
        for other in sorted(others)
        if ROWS.index(other[0]) > ROWS.index(own[0])
    ]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        names = ", ".join("::".join(module) for module in sorted(set(error.args[1])))
        found.append(f"these import each other in a circle: {names}")
    return found


if __name__ == "__main__":
    files = [path for top in ("src", "checkers", "generators") for path in Path(top).rglob("*.rs")]
    found = faults({str(path): path.read_text() for path in files if path.name != "main.rs"})
    if len(list(Path("src").iterdir())) > MOST_ENTRIES:
        found.append(f"src/ has more than {MOST_ENTRIES} entries")
    sys.exit("\n".join(found) or None)
