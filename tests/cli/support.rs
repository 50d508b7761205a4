//! A scratch folder to run `rinkside` in, as any user and in any sandbox tier.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_rinkside");
pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const NOBODY: u32 = 65534;
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// Prints twice its input.
pub const DOUBLE_C: &str = "#include <stdio.h>\nint main(void) { long n; if (scanf(\"%ld\", &n) != 1) return 9; printf(\"%ld\\n\", 2 * n); }\n";
/// Prints twice its input, except for multiples of 7.
pub const BUGGY_C: &str = "#include <stdio.h>\nint main(void) { long n; if (scanf(\"%ld\", &n) != 1) return 9; printf(\"%ld\\n\", 2 * n + (n % 7 == 0)); }\n";
/// `gen MODULUS SEED` prints the seed modulo MODULUS.
pub const GEN_C: &str = "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) { printf(\"%d\\n\", atoi(argv[2]) % atoi(argv[1])); }\n";

/// Skips the test, loudly, if a tool is missing. In CI that is a failure.
macro_rules! needs {
    ($($tool:expr),+) => {
        if !$crate::support::has_all(&[$($tool),+], false) {
            return;
        }
    };
}
pub(crate) use needs;

pub fn has_all(tools: &[&str], system_wide: bool) -> bool {
    let find = |tool: &str| {
        if system_wide { which::which_in(tool, Some(SYSTEM_PATH), "/") } else { which::which(tool) }
    };
    let missing = tools.iter().find(|tool| find(tool).is_err());
    missing.inspect(|tool| skip(&format!("{tool} is not installed"))).is_none()
}

/// The system's tools come first, since a personal Python often takes four times as long to start.
pub fn search_path() -> String {
    format!("{SYSTEM_PATH}:{}", std::env::var("PATH").unwrap())
}

pub fn skip(why: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI may skip nothing, but {why}");
    // Written directly, since the harness hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("SKIPPED in {test}: {why}\n").as_bytes()).unwrap();
}

pub fn is_root() -> bool {
    fs::metadata("/proc/self").unwrap().uid() == 0
}

/// In a process of its own, since a thread that forks meanwhile would keep the copy open for writing.
fn copy_binary(to: &Path) {
    let copied = Command::new("cp").arg("--remove-destination").arg(BINARY).arg(to).status();
    assert!(copied.unwrap().success());
}

pub fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(CHECKOUT).join("tests/fixtures").join(name)).unwrap()
}

pub struct Workspace {
    folder: tempfile::TempDir,
    pub cache: PathBuf,
    pub tier: Option<&'static str>,
    as_nobody: bool,
}

impl Workspace {
    /// Shares one cache with the other tests, so that each fixture compiles once.
    pub fn new() -> Self {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("work")).unwrap();
        Self { folder, cache, tier: None, as_nobody: false }
    }

    pub fn with_empty_cache(mut self) -> Self {
        self.cache = self.folder.path().join("cache");
        self
    }

    /// Each tier that works here, as this user and, for root, as an ordinary user too.
    pub fn in_every_sandbox(tools: &[&str]) -> Vec<Self> {
        let mut workspaces = Vec::new();
        for tier in ["container", "landlock"] {
            for as_nobody in [false, true] {
                if as_nobody && !is_root() || !has_all(tools, as_nobody) {
                    continue;
                }
                let work = Self { tier: Some(tier), ..Self::new() };
                let work = if as_nobody { work.hand_to_nobody() } else { work };
                work.write("probe/1.in", "").write("probe/1.ans", "");
                match work.run("build probe") {
                    Output { status: 3, stderr, .. } => {
                        skip(&format!("the {tier} tier does not work: {stderr}"))
                    }
                    _ => workspaces.push(work),
                }
            }
        }
        workspaces
    }

    fn hand_to_nobody(self) -> Self {
        // A link to the binary itself would change its times, and so empty the other tests' caches.
        static COPY: LazyLock<PathBuf> = LazyLock::new(|| {
            let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rinkside");
            copy_binary(&copy);
            copy
        });
        let own = self.folder.path().join("rinkside");
        fs::hard_link(&*COPY, &own).unwrap_or_else(|_| copy_binary(&own));
        for folder in [self.folder.path(), &self.path("")] {
            fs::set_permissions(folder, fs::Permissions::from_mode(0o777)).unwrap();
        }
        // That user may not be able to reach the checkout.
        let cache = std::env::temp_dir().join(format!("rinkside-test-cache-{NOBODY}"));
        Self { as_nobody: true, cache, ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        if self.as_nobody {
            // The user owns the files, so that only the sandbox can be what protects them.
            for owned in path.ancestors().take_while(|owned| *owned != self.folder.path()) {
                std::os::unix::fs::chown(owned, Some(NOBODY), Some(NOBODY)).unwrap();
            }
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no {from}");
        self.write(name, text.replacen(from, to, 1))
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A plain folder `t` with one test.
    pub fn one_test(&self, input: &str, answer: &str) -> &Self {
        self.write("t/1.in", input).write("t/1.ans", answer)
    }

    /// A package `p` that doubles a number, with `rest` after the reference in its manifest.
    pub fn doubling_package(&self, rest: &str) -> &Self {
        self.write("p/double.c", DOUBLE_C).write("p/buggy.c", BUGGY_C).write("p/gen.c", GEN_C);
        self.write("p/problem.toml", format!("format = 1\nreference = \"double.c\"\n{rest}\n"))
    }

    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.path("")).env("RINKSIDE_CACHE_DIR", &self.cache);
        command.env("XDG_CONFIG_HOME", self.path("config")).env_remove("CLICOLOR_FORCE");
        command.env("PATH", search_path());
        if self.as_nobody {
            command.uid(NOBODY).gid(NOBODY).env("PATH", SYSTEM_PATH).env("HOME", self.path(""));
        }
        command
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(if self.as_nobody {
            self.folder.path().join("rinkside")
        } else {
            BINARY.into()
        });
        command
            .args(self.tier.iter().flat_map(|tier| ["--sandbox", tier]))
            .args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, stdin: impl AsRef<[u8]>) -> Output {
        Output::of(&mut self.command(arguments), stdin.as_ref())
    }

    /// Runs a command that `rinkside` printed, as if pasted.
    pub fn paste(&self, line: &str) -> Output {
        Output::of(self.program("/bin/bash").args(["-c", line]), b"")
    }

    /// Judges one source on the folder `t`, and returns its entry in the JSON.
    pub fn judge(&self, name: &str, source: &str, options: &str) -> Judged {
        self.write(name, source);
        let output = self
            .run(&format!("judge --json -p t {options} -- {}", shlex::try_quote(name).unwrap()));
        Judged { submission: output.json()["submissions"][0].clone(), output }
    }
}

pub struct Judged {
    pub submission: Value,
    pub output: Output,
}

impl Judged {
    #[track_caller]
    pub fn is(&self, verdict: &str) -> &Self {
        assert_eq!(self.submission["verdict"], verdict, "{}", self.output);
        self.output.exits(match verdict {
            "AC" => 0,
            "JE" => 2,
            _ => 1,
        });
        self
    }

    #[track_caller]
    pub fn because(&self, phrase: &str) -> &Self {
        assert!(
            self.submission["message"].as_str().unwrap().contains(phrase),
            "no {phrase:?} in {}",
            self.output
        );
        self
    }
}

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    command: String,
}

impl Output {
    pub fn of(command: &mut Command, stdin: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let _ = child.stdin.take().unwrap().write_all(stdin);
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout,
            stderr,
            command: format!("{command:?}"),
        }
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "{self}");
        self
    }

    #[track_caller]
    pub fn says(&self, phrase: &str) -> &Self {
        assert!(
            self.stdout.contains(phrase) || self.stderr.contains(phrase),
            "no {phrase:?} in {self}"
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, phrase: &str) -> &Self {
        assert!(
            !self.stdout.contains(phrase) && !self.stderr.contains(phrase),
            "{phrase:?} in {self}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self}"))
    }

    /// The line under "reproduce:".
    #[track_caller]
    pub fn reproduction(&self) -> &str {
        let (_, rest) = self
            .stdout
            .split_once("reproduce:\n")
            .unwrap_or_else(|| panic!("no command in {self}"));
        rest.lines().next().unwrap().trim()
    }
}

impl std::fmt::Display for Output {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}\nstatus {}\n{}\n{}", self.command, self.status, self.stdout, self.stderr)
    }
}
