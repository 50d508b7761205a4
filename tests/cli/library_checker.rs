//! Problems of Library Checker, used in place.

use crate::support::{Workspace, needs};

const INFO: &str = "title = 'Double'\ntimelimit = 1.0\nforum = 'x'
[[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'near_max.cpp'\nnumber = 2
[[solutions]]\nname = 'wrong.cpp'\nexpect = 'WA'\n[[solutions]]\nname = 'part.cpp'\nfunction = true
[params]\nN_MAX = 1_000\n";
const READ: &str = "#include <cstdio>\nint main() { long n; if (scanf(\"%ld\", &n) != 1) return 1;";

fn problem() -> Workspace {
    let work = Workspace::new();
    let compare = "#include <fstream>\nint main(int, char **v) { long a = 0, b = 1; std::ifstream(v[2]) >> a; std::ifstream(v[3]) >> b; return a != b; }";
    work.write("common/shared.h", "#include <cstdio>\n#include <cstdlib>\n")
        .write("math/p/info.toml", INFO)
        .write("math/p/gen/example_00.in", "2\n")
        .write("math/p/gen/near_max.cpp", "#include \"shared.h\"\n#include \"../params.h\"\nint main(int, char **v) { printf(\"%lld\\n\", N_MAX - atoi(v[1])); }")
        .write("math/p/verifier.cpp", format!("#include \"params.h\"\n{READ} return n > N_MAX; }}"))
        .write("math/p/checker.cpp", compare)
        .write("math/p/sol/correct.cpp", format!("{READ} printf(\"%ld\\n\", 2 * n); }}"))
        .write("math/p/sol/wrong.cpp", format!("{READ} printf(\"%ld\\n\", 2 * n + (n == 999)); }}"))
        .write("math/p/sol/part.cpp", "#include \"solve.hpp\"\nlong solve(long n) { return n + n; }")
        .write("math/p/grader/solve.hpp", "long solve(long);")
        .write("math/p/grader/grader.cpp", format!("#include \"solve.hpp\"\n{READ} printf(\"%ld\\n\", solve(n)); }}"));
    work
}

#[test]
fn its_tests_are_made_and_its_solutions_held_to_what_it_says() {
    needs!("g++");
    let work = problem();
    work.write("math/p/sol/stray.cpp", "");
    work.run("verify .").exits(0).says("3 solutions as expected").says("stray.cpp is not listed");
    work.run("build math/p --out built").exits(0);
    assert_eq!(
        ["near_max_00.in", "near_max_01.ans"].map(|name| work.read(&format!("built/{name}"))),
        ["1000\n", "1998\n"]
    );
    work.edit("math/p/info.toml", "expect = 'WA'", "wrong = true");
    work.run("verify math/p").exits(0).says("3 solutions as expected");
    work.edit("math/p/info.toml", "wrong = true", "allow_tle = true\nexpekt = 1");
    work.run("verify math/p")
        .exits(1)
        .says("gets WA on test `near_max_01`")
        .says("`expekt` is not known");
}

#[test]
fn tests_are_added_with_their_hashes_and_a_stale_hash_is_named() {
    needs!("g++");
    let work = problem();
    work.write("math/p/hash.json", "{}").edit("math/p/info.toml", "number = 2", "number = 1");
    work.edit("math/p/sol/wrong.cpp", "n == 999", "n % 2");
    work.run("harden math/p --apply --no-mutants --suspects math/p/sol/wrong.cpp").exits(1);
    assert!(work.read("math/p/info.toml").contains("name = \"hardened-1.in\""));
    work.run("verify math/p")
        .exits(0)
        .says("do not match math/p/hash.json: example_00, near_max_00\n");
}
