use proptest::prelude::*;

use super::syntax::Language::*;
use super::*;

/// The lines that each mutation changes.
fn changed(language: Language, source: &str) -> Vec<String> {
    let lines = |mutation: &Mutation| {
        let mutated = String::from_utf8(mutation.apply(source.as_bytes())).unwrap();
        let new = mutated.lines().filter(|line| source.lines().all(|old| old != *line));
        new.map(str::trim).collect::<Vec<_>>().join(" | ")
    };
    mutations(language, source.as_bytes(), &[]).iter().map(lines).collect()
}

#[track_caller]
fn makes(language: Language, source: &str, wanted: &[&str]) {
    let all = changed(language, source);
    for line in wanted {
        assert!(all.iter().any(|made| made == line), "no `{line}` in {all:#?}");
    }
}

const CPP: &str = r#"#define N 200005
typedef long long ll;
int a[N][N], n, m;
int main() {
    ll sum = 0;
    const ll inf = 1e18;
    for (int i = 0; i < n; i++) {
        sum = (sum - a[i][m] + 7) % 7;
        if (n == 1 && m) break;
        sum = std::min(inf, sum + 1);
        seen.clear();
    }
    printf("%lld\n", 1LL * n * m);
    return 0;
}
"#;

#[test]
fn cpp_gets_every_kind_of_mistake() {
    makes(
        Cpp,
        CPP,
        &[
            "#define N 100002",
            "typedef int ll;",
            r#"typedef int ll; | printf("%d\n", 1 * n * m);"#,
            r#"printf("%lld\n", 1 * n * m);"#,
            "int sum = 0;",
            "const ll inf = 1e9;",
            "for (int i = 0; i <= n; i++) {",
            "for (int i = 1; i < n; i++) {",
            "for (int i = 0; i < m; i++) {",
            "sum = (sum - a[i][m] + 7);",
            "sum = (sum - a[i][m]) % 7;",
            "sum = (sum - a[m][i] + 7) % 7;",
            "if (false) break;",
            "if (m) break;",
            "if (n >= 1 && m) break;",
            "sum = std::max(inf, sum + 1);",
            "sum = (sum + 1);",
            "sum = std::min(inf, sum);",
            ";",
        ],
    );
    assert!(!changed(Cpp, CPP).contains(&"return 1;".to_owned()));
}

#[test]
fn the_other_languages_get_theirs() {
    makes(
        C,
        "int main() {\nlong long x = f();\nif (x > 2) x %= 5;\n}",
        &["int x = f();", "if (0) x %= 5;", "if (x > 2) ;"],
    );
    makes(
        Python,
        "best = 10**18\nfor i in range(n):\n    best = min(best, g[i][j] // 2)\n    seen[i] = False\n    if 0 < i < n or x:\n        f(best)\n",
        &[
            "best = 10**9",
            "for i in range(n - 1):",
            "for i in range(1, n):",
            "best = min(best, int(g[i][j] / 2))",
            "best = min(best, g[j][i] // 2)",
            "pass",
            "if 0 < i <= n or x:",
            "if x:",
            "if False:",
        ],
    );
    makes(
        Rust,
        "fn main() {\nlet mut sum = 0_i64;\nlet v = vec![0i64; n + 1];\nfor i in 0..n {\nsum = sum.max(v[i] as i64);\n}\nprintln!(\"{}\", sum % 9);\n}\n",
        &[
            "let mut sum = 0_i32; | let v = vec![0i32; n + 1]; | sum = sum.max(v[i] as i32);",
            "let v = vec![0i64; n];",
            "for i in 0..=n {",
            "sum = sum.min(v[i] as i64);",
            "println!(\"{}\", sum);",
        ],
    );
    makes(
        Java,
        "class A {\npublic static void main(String[] x) {\nlong n = in.nextLong();\nlong best = Long.MAX_VALUE;\nbest = n > 0 ? Math.abs(n) : best;\nArrays.sort(a);\n}}",
        &[
            "int n = in.nextInt(); | int best = Integer.MAX_VALUE;",
            "long best = 1000000000;",
            "best = true ? Math.abs(n) : best;",
            "best = n > 0 ? n : best;",
            ";",
        ],
    );
}

#[test]
fn input_assertions_comments_and_unused_code_are_left_alone() {
    let cpp = "const int MOD = 998244353;\nlong long power(long long a) { return a * a % MOD; }\nstruct Tree { int f() { return power(1); } };\n\
        #ifdef LOCAL\nint x = g(1 + 1);\n#endif\nint main() {\n// a < b\nfor (int i = 0; i < n; i++) cin >> a[i + 1];\nassert(n < 5);\ncerr << n + 1;\n}\n";
    assert_eq!(changed(Cpp, cpp), [""; 0]);
    let python = "def unused(a: int) -> int:\n    return a + 1\nn = int(input()) - 1\nassert n > 0\nif __name__ == '__main__':\n    print(n)\n";
    assert_eq!(changed(Python, python), [""; 0]);
    assert!(!mutations(Python, python.as_bytes(), &[b"unused(3)"]).is_empty());
}

#[test]
fn a_plain_sum_gets_mutants_that_change_it() {
    let source = "if a > b:\n    print(a + b)\nelse:\n    total += a // b\nwhile a:\n    f()\n";
    makes(
        Python,
        source,
        &["print(a - b)", "print(a)", "total = a // b", "total += (a + b - 1) // b", "if a:"],
    );
}

#[test]
fn a_compiler_s_message_names_the_switched_mutant_that_it_is_about() {
    let all = mutations(Cpp, CPP.as_bytes(), &[]);
    let switches = Switches::new(Cpp, CPP.as_bytes(), &all, &Vec::from_iter(0..all.len()));
    let source = String::from_utf8(switches.source.clone()).unwrap();
    let line = source.lines().position(|line| line.contains("a[m][i]")).unwrap() + 1;
    let message = format!("a.cpp:{line}:9: error: no\na.cpp:{}:1: warning: odd\n", line + 1);
    let blamed = switches.blamed_by(&message, "a.cpp");
    assert_eq!(
        Vec::from_iter(blamed.iter().map(|&own| all[own].mistake)),
        ["two indices are swapped"]
    );
    let alone = (0..all.len()).filter(|own| !switches.site_of.contains_key(own));
    let alone =
        std::collections::BTreeSet::from_iter(alone.map(|own| all[own].line(CPP.as_bytes())));
    assert_eq!(Vec::from_iter(alone), [1, 2, 5, 6]);
}

#[test]
fn deep_nesting_does_not_exhaust_the_stack() {
    let source = format!("print({}1{})", "(".repeat(50_000), ")".repeat(50_000));
    assert_eq!(mutations(Python, source.as_bytes(), &[]).len(), 1);
}

proptest! {
    #![proptest_config(crate::seeded_cases(300))]

    #[test]
    fn every_mutation_of_a_damaged_source_changes_it(cuts in prop::collection::vec((0..CPP.len(), any::<u8>()), 0..12), language in 0..5_usize) {
        let mut source = CPP.as_bytes().to_vec();
        cuts.into_iter().for_each(|(at, byte)| source[at] = byte);
        for mutation in mutations([C, Cpp, Java, Python, Rust][language], &source, &[]) {
            prop_assert_ne!(&mutation.apply(&source), &source);
        }
        let language = [C, Cpp, Java, Python, Rust][language];
        let all = mutations(language, &source, &[]);
        let switches = Switches::new(language, &source, &all, &Vec::from_iter(0..all.len()));
        prop_assert!(switches.source.len() > source.len());
    }
}

#[test]
fn a_result_that_is_stored_for_later_may_not_be() {
    let source = "int up(int a) {\n    return p[a] < 0 ? a : p[a] = up(p[a]);\n}\nint main() { return up(1); }\n";
    makes(Cpp, source, &["return p[a] < 0 ? a : up(p[a]);"]);
}

#[test]
fn a_name_that_is_not_in_scope_makes_no_mutant() {
    let source = "int f(int m) { return m; }\nint main() {\nint n = f(2);\nsort(all(v));\nif (i < n) g();\nint m = 3;\nif (j < n) g();\n}\n";
    let all = changed(Cpp, source);
    assert!(all.contains(&"if (j < m) g();".to_owned()), "{all:?}");
    assert!(!all.iter().any(|own| own.contains("any(") || own.contains("i < m")), "{all:?}");
}
