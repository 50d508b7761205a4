use super::*;

fn rejection(script: &str, input: &str) -> Result<Option<String>> {
    Script::parse(Path::new("v.ctd"), script.into())?
        .rejection(input.as_bytes(), Duration::from_millis(300))
}

#[test]
fn each_command_takes_what_it_should_and_nothing_near_it() {
    let cases: [(&str, &str, &[&str]); 19] = [
        ("FLOAT(1E-100000, 1E100000)", "1e99999", &["1.1e100000", "9e-100001", "0"]),
        (
            "FLOAT(0, 1, a[0]) SPACE FLOAT(0, 1, a[1]) ASSERT(UNIQUE(a))",
            "0.5 0.25",
            &["0.50 5e-1", "0.0 0"],
        ),
        (r#"REGEX("a+?b")"#, "b", &["ac"]),
        (r#"REGEX("[[:d:][.-.]]+.")"#, "1-x", &["d1", "1\0"]),
        ("INT(0,1,n) IF(n==1) SET(a[0]=1) END ASSERT(!INARRAY(5,a))", "1", &["0"]),
        ("INT(0,1,a[0]) SET(a[1]=1) ASSERT(UNIQUE(a) || 1==1)", "0", &["1"]),
        (
            "INT(-5, 10^30) NEWLINE",
            "999999999999999999999999999999\n",
            &["-6\n", "01\n", "-0\n", "+1\n", "1", "1\n\n", "1\r\n"],
        ),
        (
            "INT(0,9,n) NEWLINE REPI(i,n,SPACE) INT(i,i) END ASSERT(i==n)",
            "3\n0 1 2",
            &["3\n0 1", "2\n0 1 ", "2\n1 0"],
        ),
        ("FLOAT(0, 0.1)", "1.0e-1", &["0.10000000000000000000001", ".1", "0.", "00.1", "1e"]),
        ("FLOATP(-9, 9, 2, 2, x, FIXED)", "-1.50", &["1.5", "1.500", "1.50e0"]),
        ("FLOATP(0, 99, 1, 1, x, SCIENTIFIC)", "1.5E+1", &["1.5", "15.0e0", "1.5e01"]),
        (r#"REGEX("a|ab|[]\-]+", s) ASSERT(STRLEN(s) == 2)"#, "ab", &["a", "b"]),
        (r#"REGEX("[]\-]+[[:digit:]]{2}\.")"#, "]\\-12.", &["]12x", "a12."]),
        (r#"STRING("a\tb\41") # comment"#, "a\tb!", &["a b!", "a\tb"]),
        (
            "REPI(i,3,SPACE) INT(0,9,x[i]) SPACE INT(0,9,y[i]) END ASSERT(UNIQUE(x,y))",
            "1 1 1 2 2 1",
            &["1 1 1 2 1 1"],
        ),
        (
            "SET(a=0) WHILEI(i,!ISEOF) INT(0,9,v) NEWLINE ASSERT(!INARRAY(v,a)) SET(a[0]=v) END",
            "1\n2\n",
            &["1\n1\n", "1\n2\n1\n", "0\n"],
        ),
        (r#"IF(MATCH("xy")) REGEX(".") ELSE INT(1,1) END"#, "y", &["z", "2"]),
        (
            "INT(-9,9,n) ASSERT((n/2 == -3) && (n%2)*1 == -1 && -2^2 == -4 && 2^3^2 == 64)",
            "-7",
            &["-6"],
        ),
        (
            "SET(a[1]=1, a[2]=1.0) INT(0,1,n) IF(n==1) UNSET(a) SET(a[1]=1) END ASSERT(UNIQUE(a))",
            "1",
            &["0"],
        ),
    ];
    for (script, valid, invalid) in cases {
        assert_eq!(rejection(script, valid).unwrap(), None, "{script}");
        for input in invalid {
            assert!(rejection(script, input).unwrap().is_some(), "{script} takes {input:?}");
        }
    }
}

#[test]
fn a_rejection_names_both_places() {
    let said =
        rejection("INT(1,5) NEWLINE\nINT(1,5) SPACE INT(1,5)", "1\n2 77\n").unwrap().unwrap();
    assert_eq!(said, "v.ctd:2 says: line 2, column 3: expected an integer from 1 to 5, found `77`");
}

#[test]
fn a_broken_or_greedy_script_is_an_error_at_its_line() {
    for (script, complaint) in [
        ("SPACE\nINT(1 2)", "v.ctd:2: expected `,`, found `2`"),
        ("REP(1) SPACE", "expected `END`"),
        ("\nASSERT(n > 0)", "v.ctd:2: `n` has no value"),
        ("WHILE(0 < 1) END", "too much time"),
        ("SET(a = 9^4000000000)", "too much memory"),
        ("REGEX(\"(\")", "cannot be used"),
        (r#"REGEX("\\d")"#, "POSIX has no `\\d`"),
        (r#"REGEX("(?i)a")"#, "POSIX has no `(?`"),
        (&format!("ASSERT({}", "(".repeat(9999)), "nested more than"),
        (&format!("SET(a = a{})", "+a".repeat(99999)), "nested more than"),
    ] {
        let error = rejection(script, " ").unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}
