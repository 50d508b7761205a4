//! Zipped packages.

use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::support::{BUGGY_C, DOUBLE_C, Output, Workspace, needs};

const PACKAGE: [(&str, &str); 5] = [
    ("problem.yaml", "name: Zipped"),
    (".timelimit", "1"),
    ("data/secret/a/1.in", "7\n"),
    ("data/secret/a/1.ans", "14\n"),
    ("submissions/accepted/a.c", DOUBLE_C),
];

/// Contents that start with `->` make a link.
fn zip(work: &Workspace, name: &str, folder: &str, more: &[(&str, &str)]) {
    let (mut zip, options) =
        (zip::ZipWriter::new(std::io::Cursor::new(Vec::new())), SimpleFileOptions::default());
    for (name, contents) in PACKAGE.iter().chain(more) {
        let name = format!("{folder}{name}");
        match contents.strip_prefix("->") {
            Some(target) => zip.add_symlink(name, target, options).unwrap(),
            None => zip
                .start_file(name, options)
                .map(|()| zip.write_all(contents.as_bytes()).unwrap())
                .unwrap(),
        }
    }
    work.write(name, zip.finish().unwrap().into_inner());
}

#[test]
fn every_command_takes_a_zip_file_and_leaves_it_alone() {
    needs!("gcc");
    let work = Workspace::new();
    zip(
        &work,
        "all/flat.zip",
        "",
        &[
            ("data/secret/b", "->a"),
            ("data/secret/c.in", "->b/1.in"),
            ("data/secret/c.ans", "->a/1.ans"),
        ],
    );
    zip(&work, "all/nested.kpp", "nested/", &[]);
    work.run("verify all")
        .exits(0)
        .says("3 tests")
        .says("verified all/flat.zip")
        .says("verified all/nested.kpp");
    assert_eq!(work.feed("solve -p all/flat.zip", "4").stdout, "8\n");
    let output = work.write("b.c", BUGGY_C).run("judge b.c -p all/flat.zip");
    work.paste(output.exits(1).says("-p all/flat.zip").reproduction()).exits(1);
    work.feed("replay b.c -p all/flat.zip --input - --save x", "7")
        .exits(2)
        .says("cannot save into");
    assert_eq!(work.list("all"), ["flat.zip", "nested.kpp"]);
}

#[test]
fn nothing_in_a_zip_file_reaches_outside() {
    let work = Workspace::new().with_empty_cache();
    let outside = work.write("outside/2.in", "1\n").write("outside/2.ans", "2\n").path("outside");
    let outside = outside.to_str().unwrap();
    for name in ["../../../../../escaped", "..\\escaped", &format!("{outside}/escaped")] {
        zip(&work, "p.zip", "", &[(name, "x")]);
        work.run("build p.zip").exits(2).says("outside the archive");
    }
    zip(
        &work,
        "p.zip",
        "",
        &[
            ("data/secret/b", &format!("->{outside}")),
            ("data/secret/b/escaped", "x"),
            ("data/secret/up", "->.."),
        ],
    );
    work.run("build p.zip")
        .exits(0)
        .says("built 1 test")
        .says("is a link to nothing in the archive");
    assert_eq!(work.list("outside"), ["2.ans", "2.in"]);
    work.write("p.zip", "not a zip").run("build p.zip").exits(2).says("cannot unzip p.zip");
}

#[test]
fn a_zip_file_cannot_unpack_to_more_than_the_limit_or_than_it_claims() {
    let work = Workspace::new();
    for (claimed, complaint) in [(0xf000_0000_u32, "4096 MiB"), (1, "p.zip")] {
        zip(&work, "p.zip", "", &[]);
        let mut bytes = std::fs::read(work.path("p.zip")).unwrap();
        // An entry's size lies 24 bytes into its record in the directory.
        for record in memchr::memmem::find_iter(&bytes.clone(), b"PK\x01\x02") {
            bytes[record + 24..record + 28].copy_from_slice(&claimed.to_le_bytes());
        }
        work.write("p.zip", bytes).run("build p.zip").exits(2).says("cannot unzip").says(complaint);
    }
}

#[test]
fn a_damaged_copy_is_unpacked_again_and_copies_keep_to_the_cache_s_cap() {
    needs!("gcc");
    let work = Workspace::new().with_empty_cache();
    let copies = || work.list("../cache/v1/unpacked");
    zip(&work, "a.zip", "", &[("data/secret/0.in", "1\n"), ("data/secret/0.ans", "2\n")]);
    work.write("b.c", BUGGY_C).run("judge b.c -p a.zip").exits(1);
    let tests = format!("../cache/v1/unpacked/{}/package/data/secret/a", copies()[0]);
    work.write(&format!("{tests}/1.ans"), "15\n").run("judge b.c -p a.zip").exits(1);
    std::fs::remove_dir_all(work.path(&tests)).unwrap();
    work.run("judge b.c -p a.zip").exits(1);
    for filler in ["a", "b", "c"] {
        zip(&work, "a.zip", "", &[("statement/big.pdf", &filler.repeat(2 << 20))]);
        Output::of(work.command("build a.zip").env("RINKSIDE_CACHE_MIB", "1"), b"").exits(0);
        assert_eq!(copies().len(), 1);
    }
}

#[test]
fn messages_and_commands_name_the_zip_file_and_not_the_cache() {
    needs!("gcc");
    let work = Workspace::new();
    zip(&work, "a $b.zip", "p/", &[("submissions/accepted/b.c", BUGGY_C)]);
    let output = work.run("verify 'a $b.zip'");
    output.exits(1).says("a $b.zip/submissions/accepted/b.c should get").never_says("unpacked");
    work.paste(output.reproduction()).exits(1).says("WA");
    zip(&work, "b.zip", "", &[("data/testdata.yaml", "[")]);
    work.run("build b.zip --json").exits(2).says("b.zip/data/testdata.yaml").never_says("unpacked");
}

#[test]
fn harden_proves_a_hole_in_a_zip_file() {
    needs!("gcc");
    let work = Workspace::new();
    zip(&work, "a.zip", "", &[("input_validators/v.ctd", "INT(0,9) NEWLINE")]);
    work.write("b.c", "int main(void) { __builtin_puts(\"14\"); }");
    work.run("harden a.zip --no-mutants --suspects b.c")
        .exits(1)
        .says("tried 1 of 1 program: 1 hole");
}
