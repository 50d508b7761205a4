//! Running an installed XeLaTeX, and Poppler for pictures, in the sandbox. Neither may start a program.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::query::query;
use crate::host::cache::Cache;
use crate::host::sandbox::{Call, End, File, Image, Limits, Run, Sandbox, take_file};
use crate::util::{Error, ErrorKind, MIB, Result, text};

pub const INSTALL_TEX: &str = "install TeX Live with XeLaTeX; on Debian or Ubuntu: \
    apt install texlive-xetex texlive-fonts-recommended texlive-plain-generic lmodern fonts-cmu \
    poppler-utils";
pub const MAIN_FILE: &str = "rinkside-main.tex";
const JOB: &str = "rinkside-main";
const TREES: &str = "$TEXMFROOT:$TEXMFDIST:$TEXMFLOCAL:$TEXMFSYSVAR:$TEXMFSYSCONFIG";
const FONTS: [&str; 4] =
    ["/etc/fonts", "/etc/papersize", "/usr/local/share/fonts", "/var/cache/fontconfig"];
/// TeX then reads and writes only below its working folder, besides its own trees. The same source
/// gives the same bytes, and no line of the log is broken.
const ENVIRONMENT: [&str; 7] = [
    "openin_any=p",
    "openout_any=p",
    "shell_escape=f",
    "MKTEXTFM=0",
    "MKTEXPK=0",
    "SOURCE_DATE_EPOCH=0",
    "max_print_line=10000",
];
const MOST_RUNS: usize = 3;
const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(300),
    memory: 2048 * MIB,
    output: 64 * MIB,
    limits_stderr: true,
};

pub struct Tex {
    pub path: PathBuf,
    pub version: String,
    trees: Vec<PathBuf>,
}

pub struct Typeset {
    /// The error says how the run ended, and the log may say why.
    pub pdf: std::result::Result<Vec<u8>, String>,
    pub log: String,
}

impl Tex {
    pub fn locate(cache: &Cache) -> Result<Self> {
        let missing = |why: String| Error::new(ErrorKind::Toolchain, why).hint(INSTALL_TEX);
        let found = which::which("xelatex")
            .map_err(|_| missing("a PDF needs `xelatex`, which is not installed".to_owned()))?;
        // The program's name chooses LaTeX, so only the folder is that of the link's target.
        let real = found.canonicalize().unwrap_or(found);
        let ask = |name: &str, argument: String| {
            query(&real.with_file_name(name), &[argument], cache, |_| true)
                .map_err(|why| missing(format!("a PDF needs `{name}`, which does not work: {why}")))
        };
        let version = ask("xelatex", "--version".to_owned())?;
        let trees = ask("kpsewhich", format!("-expand-var={TREES}"))?;
        let trees = trees.split(':').chain(FONTS).map(PathBuf::from);
        Ok(Self {
            path: real.with_file_name("xelatex"),
            version: text::printable(version.lines().next().unwrap_or_default()),
            trees: trees.filter(|tree| tree.is_absolute() && tree.parent().is_some()).collect(),
        })
    }

    /// `files` has a `MAIN_FILE`.
    pub fn typeset(&self, sandbox: &Arc<dyn Sandbox>, mut files: Vec<File>) -> Result<Typeset> {
        let (expose, env) = (self.trees.clone(), ENVIRONMENT.map(String::from).into());
        let runner = sandbox.clone().load(Image { expose, env, ..Image::default() });
        let run = |tool: &Path, options: &str, files: &[File]| {
            runner.run(Call {
                arguments: &command(tool, options),
                files,
                collect_files: true,
                ..Call::new(b"", LIMITS)
            })
        };
        let options = format!(
            "-no-pdf -no-shell-escape -interaction=batchmode -halt-on-error -file-line-error {MAIN_FILE}"
        );
        let mut log = String::new();
        for _ in 0..MOST_RUNS {
            let mut done = run(&self.path, &options, &files)?;
            let bytes = take_file(&mut done.files, &format!("{JOB}.log")).unwrap_or_default();
            log = String::from_utf8_lossy(&bytes).into_owned();
            if let Some(why) = failure(&done) {
                return Ok(Typeset { pdf: Err(why), log });
            }
            files = done.files;
            if !log.contains("Rerun to get") {
                break;
            }
        }
        // Without object streams, the name of the file's maker can be read.
        let options = format!("-q -C 0x40 -V 7 -o {JOB}.pdf {JOB}.xdv");
        let mut done = run(&self.path.with_file_name("xdvipdfmx"), &options, &files)?;
        let pdf = take_file(&mut done.files, &format!("{JOB}.pdf")).unwrap_or_default();
        Ok(Typeset { pdf: failure(&done).map_or(Ok(pdf), Err), log })
    }
}

/// The first page as a PNG. The inner error completes "it …".
pub fn pdf_as_png(
    sandbox: &Arc<dyn Sandbox>,
    pdf: &[u8],
) -> Result<std::result::Result<Vec<u8>, String>> {
    let Ok(tool) = which::which("pdftoppm") else {
        return Ok(Err("is a PDF, which needs `pdftoppm` (apt install poppler-utils)".to_owned()));
    };
    let expose = FONTS.map(PathBuf::from).into_iter().chain([tool.clone()]).collect();
    let runner = sandbox.clone().load(Image { expose, ..Image::default() });
    let arguments = &command(&tool, "-png -singlefile -cropbox -scale-to 1200 -");
    let done = runner.run(Call { arguments, ..Call::new(pdf, LIMITS) })?;
    Ok(failure(&done)
        .map_or(Ok(done.stdout), |why| Err(format!("cannot be drawn: pdftoppm {why}"))))
}

fn command(tool: &Path, options: &str) -> Vec<String> {
    [tool.to_string_lossy().into_owned()]
        .into_iter()
        .chain(options.split(' ').map(String::from))
        .collect()
}

fn failure(run: &Run) -> Option<String> {
    match run.end {
        End::Exited(0) => None,
        End::Exceeded(_) => {
            Some(format!("took over {} s, or too much memory", LIMITS.cpu.as_secs()))
        }
        _ => Some(format!("failed: {}", text::tail(run.stderr.trim_ascii(), 5).trim_end())),
    }
}
