//! A package in a scratch folder, whose programs are closures.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::formats::load_package;
use crate::host::sandbox::{Image, Runner};
use crate::host::{Cache, Call, End, File, Host, Limit, Run, Sandbox, Table, Tier, Toolchains};
use crate::jobs::verify::{Verification, Verifier};
use crate::judge::{
    Depth, Helpers, Judge, Judgement, Locking, Reproducer, build_tests, infer_time_limit,
};
use crate::problem::Problem;
use crate::util::{MIB, Progress, Result, TomlFile};

const LANGUAGE: &str = "[fake]\nextensions = ['fake']\ntools = ['true']\nrun = '{tool} {source}'";

type Behaviour = Arc<dyn Fn(Call<'_>) -> Run + Send + Sync>;

pub fn prints(output: impl ToString) -> Run {
    Run { end: End::Exited(0), stdout: output.to_string().into_bytes(), ..Run::default() }
}

pub fn exits(code: i32) -> Run {
    Run { end: End::Exited(code), ..Run::default() }
}

pub fn after(milliseconds: u64, run: Run) -> Run {
    Run { cpu: Duration::from_millis(milliseconds), ..run }
}

pub fn numbers(input: &[u8]) -> Vec<i64> {
    String::from_utf8_lossy(input).split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// A fake source holds its own name, by which its closure is found.
#[derive(Default)]
struct FakeSandbox {
    behaviours: Mutex<HashMap<Vec<u8>, Behaviour>>,
    inputs: Mutex<Vec<(Vec<u8>, Vec<u8>)>>,
}

struct FakeRunner(Arc<FakeSandbox>, Vec<File>);

impl Sandbox for FakeSandbox {
    fn tier(&self) -> Tier {
        Tier::Container
    }

    fn hide(&self, _: &Path) {}

    fn load(self: Arc<Self>, image: Image) -> Arc<dyn Runner> {
        Arc::new(FakeRunner(self, image.files))
    }
}

impl Runner for FakeRunner {
    fn run(&self, call: Call<'_>) -> Result<Run> {
        let name = self.1[0].bytes.trim_ascii();
        self.0.inputs.lock().push((name.to_vec(), call.stdin.to_vec()));
        let behaviour = self.0.behaviours.lock()[name].clone();
        let run = behaviour(call);
        Ok(match run.cpu > call.limits.cpu {
            true => Run { end: End::Exceeded(Limit::Cpu), cpu: call.limits.cpu, ..run },
            false => run,
        })
    }

    fn files(&self) -> &[File] {
        &self.1
    }

    fn release(&self) {}
}

#[derive(Default)]
pub struct Warnings(pub Mutex<Vec<String>>);

impl Progress for Warnings {
    fn stage(&self, _: &str, _: Option<usize>) {}
    fn step(&self) {}
    fn relabel(&self, _: &str) {}
    fn warn(&self, message: &str) {
        self.0.lock().push(message.to_owned());
    }
    fn catch_interrupts(&self) {}
    fn hold_signals(&self) {}
    fn is_interrupted(&self) -> bool {
        false
    }
}

pub struct FakePackage {
    folder: tempfile::TempDir,
    sandbox: Arc<FakeSandbox>,
    pub warnings: Warnings,
    pub jobs: usize,
}

impl FakePackage {
    pub fn new() -> Self {
        let (sandbox, warnings) = Default::default();
        Self { folder: tempfile::tempdir().unwrap(), sandbox, warnings, jobs: 1 }
    }

    /// One whose reference doubles a number, with `rest` after that in its manifest.
    pub fn doubling(rest: &str) -> Self {
        let package = Self::new();
        package.write("problem.toml", &format!("reference = 'double.fake'\n{rest}"));
        package.solution("double.fake", |n| prints(2 * n));
        package
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.folder.path().join("package").join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    pub fn program(&self, name: &str, run: impl Fn(Call<'_>) -> Run + Send + Sync + 'static) {
        self.sandbox.behaviours.lock().insert(name.into(), Arc::new(run));
        self.write(name, name);
    }

    /// A program that reads one number.
    pub fn solution(&self, name: &str, run: impl Fn(i64) -> Run + Send + Sync + 'static) {
        self.program(name, move |call| run(numbers(call.stdin)[0]));
    }

    /// The first number of each input that the program has been run on.
    pub fn inputs_of(&self, name: &str) -> Vec<i64> {
        let inputs = self.sandbox.inputs.lock();
        let own = inputs.iter().filter(|(program, _)| program == name.as_bytes());
        own.map(|(_, input)| numbers(input)[0]).collect()
    }

    pub fn host(&self) -> Host<'_> {
        let table = Table::load(&[TomlFile { path: "fake.toml".into(), text: LANGUAGE.into() }]);
        let cache = Arc::new(Cache::open(&self.folder.path().join("cache"), 64 * MIB).unwrap());
        let sandbox = self.sandbox.clone();
        let toolchains = Arc::new(Toolchains::new(table.unwrap(), sandbox.clone(), cache.clone()));
        Host { toolchains, sandbox, cache, jobs: self.jobs, progress: &self.warnings }
    }

    pub fn problem(&self) -> Problem {
        load_package(&self.path("")).unwrap()
    }

    pub fn judge(&self, name: &str) -> Judgement {
        let (problem, host, source) = (self.problem(), self.host(), self.path(name));
        let helpers = Helpers::new(&problem, &host).unwrap();
        let set = build_tests(&helpers, Locking::Check, &[]).unwrap();
        let compiled = helpers.programs.compile_submission(&source);
        let depth = Depth::for_submission(false);
        Judge::new(&helpers.evaluator, &set, &reproducer()).judge(&source, &compiled, depth)
    }

    pub fn verify(&self) -> Verification {
        let (mut problem, host) = (self.problem(), self.host());
        let measured = &infer_time_limit(&mut problem, &host).unwrap();
        Verifier {
            reproducer: &reproducer(),
            locking: Locking::Check,
            measured,
            reruns: false,
            runs_every_test: false,
        }
        .run(&self.path(""), &problem, &host)
    }
}

pub fn reproducer() -> Reproducer {
    Reproducer { binary: "rinkside".into(), options: Vec::new(), test_options: Vec::new() }
}

/// `[[tests]]` entries called `t1`, `t2` and so on, after the number that each holds.
pub fn tests(group: &str, inputs: &[i64]) -> String {
    let group = if group.is_empty() { String::new() } else { format!("group = '{group}'") };
    inputs.iter().map(|n| format!("[[tests]]\nname = 't{n}'\ninput = '{n}'\n{group}\n")).collect()
}

/// Every error and warning, one on each line.
pub fn findings(verification: &Verification) -> String {
    verification.findings.iter().map(|finding| format!("{}\n", finding.error)).collect()
}
