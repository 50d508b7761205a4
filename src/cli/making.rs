//! `build`, `solve`, `validate`, `gen` and `new`.

use std::fs::File;
use std::path::Path;

use serde_json::json;

use super::overrides::{find_source, load_package};
use super::{Context, Status, args};
use crate::checkers::Builtin;
use crate::formats::enclosing;
use crate::formats::native::templates;
use crate::generators::MAX_DERIVED_SEED;
use crate::judge::{Caching, Invalid, Jury, Locking, TestSet, write_out};
use crate::problem::{Checker, Generator, Problem, Recipe};
use crate::report::{json, terminal};
use crate::util::{Error, ErrorKind, Progress, Result, files, limits, shell, text};

pub fn build(Context { global, console }: &Context, args: &args::Build) -> Result<Status> {
    let problem = args.overrides.problem_with_tests(args.path.as_deref(), &args.extra)?;
    problem.warnings.iter().for_each(|warning| console.warn(warning));
    let host = global.host(console)?;
    let jury = Jury::new(&problem, &host)?;
    let set = TestSet::build(&jury, args.overrides.locking(&args.lock, Locking::Follow)?, &[])?;
    let out = args.out.as_deref();
    if let Some(folder) = out {
        write_out(&set, folder, args.force)?;
        if !matches!(problem.checker, Checker::Builtin(Builtin::Tokens))
            || problem.interactor.is_some()
        {
            console.note("note: the folder holds only tests; judging on it would leave out the package's checker or interactor\n");
        }
    }
    console.show(|| terminal::built(set.tests.len(), set.wrote_lock, out))?;
    console.document(|| json::built(&set, out))?;
    Ok(Status::Fine)
}

pub fn solve(Context { global, console }: &Context, args: &args::Solve) -> Result<Status> {
    let problem = args.overrides.problem(None)?;
    if !problem.has_reference_answers() {
        return Err(Error::usage(
            "an interactive or multi-pass problem has no one answer to print",
        )
        .hint("`rinkside replay SOURCE --input FILE` judges a program on one input"));
    }
    let (name, input) = read_input(args.file.as_deref())?;
    let input = text::clean(input);
    let host = global.host(console)?;
    let jury = Jury::new(&problem, &host)?;
    jury.validate(&input, None, Caching::Quick)?.map_err(|invalid| invalid.error(&name))?;
    let answer = jury.answer(&input, Caching::Quick)?;
    console.show_bytes(&answer)?;
    console.document(|| json!({ "answer": json::text(&answer) }))?;
    Ok(Status::Fine)
}

/// A name for the input, and its bytes. It may be a pipe; `-` or nothing is standard input.
pub fn read_input(file: Option<&Path>) -> Result<(String, Vec<u8>)> {
    let (name, bytes) = match file.filter(|path| *path != Path::new("-")) {
        Some(path) if path.is_file() => (path, files::read(path, limits::TEST_BYTES, "a test")?),
        Some(path) => {
            let stream = File::open(path).map_err(|cause| files::unreadable(path, cause))?;
            (path, files::read_stream(stream, path, 0, limits::TEST_BYTES, "a test")?)
        }
        None => {
            let name = Path::new("the input");
            (name, files::read_stream(std::io::stdin(), name, 0, limits::TEST_BYTES, "a test")?)
        }
    };
    Ok((name.display().to_string(), bytes))
}

pub fn validate(Context { global, console }: &Context, args: &args::Validate) -> Result<Status> {
    let (problem, group) = (args.overrides.problem(None)?, args.group.as_deref());
    let is_of_tests =
        problem.tests.iter().any(|test| group.is_some() && test.group.as_deref() == group);
    if problem.validators.is_empty() || group.is_some() && problem.spec().is_none() && !is_of_tests
    {
        let missing = if group.is_some() { "spec" } else { "validator" };
        return Err(Error::usage(format!("there is no {missing}"))
            .hint("name one with --validator, or with `validator` in problem.toml"));
    }
    let spec = problem
        .spec()
        .map(|spec| {
            spec.in_group(group).or_else(|error| if is_of_tests { Ok(spec) } else { Err(error) })
        })
        .transpose()?;
    // A lone spec needs no sandbox.
    let host = (spec.is_none() || problem.validators.len() > 1)
        .then(|| global.host(console))
        .transpose()?;
    let jury = host.as_ref().map(|host| Jury::new(&problem, host)).transpose()?;
    if jury.as_ref().is_some_and(|jury| !jury.has_validator()) {
        return Err(Error::new(ErrorKind::Toolchain, "none of the validators can run here"));
    }
    let (mut status, mut documents) = (Status::Fine, Vec::new());
    for file in args
        .files
        .iter()
        .map(|file| Some(file.as_path()))
        .chain(args.files.is_empty().then_some(None))
    {
        let (name, input) = read_input(file)?;
        let invalid = match &jury {
            Some(jury) => jury.validate(&input, group, Caching::Quick)?.err(),
            None => spec.and_then(|spec| spec.validate(&input).err()).map(Invalid::BySpec),
        };
        status = status.max(invalid.as_ref().map_or(Status::Fine, |_| Status::Broken));
        let valid = || format!("{} is valid\n", text::printable(&name));
        console.show(|| {
            invalid.as_ref().map_or_else(valid, |invalid| terminal::error(&invalid.error(&name)))
        })?;
        documents.push(json::validity(&name, invalid.as_ref()));
    }
    console.document(|| json!({ "inputs": documents }))?;
    Ok(status)
}

pub fn fresh_seed() -> u64 {
    rand::random_range(0..=MAX_DERIVED_SEED)
}

pub fn generate(Context { global, console }: &Context, args: &args::Gen) -> Result<Status> {
    if args.list {
        console.show(terminal::families)?;
        console.document(json::families)?;
        return Ok(Status::Fine);
    }
    let overrides = &args.overrides;
    let root = overrides.package.clone().or_else(enclosing);
    let find = |path: &Path| find_source(path, root.as_deref());
    let words = [&args.words[..], overrides.recipe.as_slice()].concat();
    let parse = |spec| match &words[..] {
        [whole] => Recipe::parse(whole, spec, find),
        words => Recipe::from_words(words.to_vec(), spec, find),
    };
    // A family needs no package, and neither it nor a spec needs the sandbox.
    let mut problem = Problem::default();
    if !parse(None).is_ok_and(|recipe| matches!(recipe.generator, Generator::Family(..))) {
        problem = root.as_deref().map_or(Ok(problem), load_package)?;
    }
    overrides.apply(&mut problem)?;
    let (recipe, seed) = (parse(problem.spec())?, args.seed.unwrap_or_else(fresh_seed));
    let input = match &recipe.generator {
        Generator::Family(family, values) if overrides.validator.is_empty() => {
            family.generate(values, seed)?
        }
        Generator::Spec(spec, options) if problem.validators.len() <= 1 => {
            spec.generate(options, seed)?
        }
        _ => {
            let host = global.host(console)?;
            let jury = Jury::new(&problem, &host)?;
            let input = jury.generate(&recipe, seed, Caching::Quick)?;
            if !overrides.validator.is_empty() {
                jury.validate(&input, None, Caching::Quick)?
                    .map_err(|invalid| invalid.error("the input"))?;
            }
            input
        }
    };
    if args.seed.is_none() {
        console.note(&format!("seed {seed}\n"));
    }
    console.show_bytes(&input)?;
    console.document(|| json!({ "recipe": recipe.for_command_line(), "seed": seed.to_string(), "input": json::text(&input) }))?;
    Ok(Status::Fine)
}

pub fn new(Context { global, console }: &Context, args: &args::New) -> Result<Status> {
    let table = global.table()?;
    let is_installed = |source: &Path| {
        table
            .identify(source)
            .is_ok_and(|(_, language)| language.tools.iter().any(|tool| which::which(tool).is_ok()))
    };
    templates::create(&args.name, &args.from, is_installed)?;
    let folder = shell::join([&args.name]);
    console.show(|| format!("created {folder}; start with its problem.toml, and check it with:\n  rinkside verify {folder}\n"))?;
    console.document(|| json!({ "path": json::path(&args.name), "template": args.from }))?;
    Ok(Status::Fine)
}
