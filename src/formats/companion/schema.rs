//! The extension's JSON. Keys that bear on no verdict are passed over.

use serde::Deserialize;

use crate::problem::{NamedFiles, ProblemLimits};
use crate::util::{Error, Result, limits, text};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    pub group: Option<String>,
    pub url: Option<String>,
    pub interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    pub tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    #[serde(default)]
    pub output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

/// The problems of a contest come one by one.
#[derive(Deserialize)]
pub struct Batch {
    pub size: usize,
}

impl Task {
    pub fn parse(bytes: Vec<u8>) -> Result<Self> {
        serde_json::from_slice(&text::clean(bytes)).map_err(|cause| {
            Error::usage(format!("it is no problem from Competitive Companion: {cause}"))
        })
    }

    /// Some sites state none, or one that cannot be meant.
    pub fn limits(&self, warnings: &mut Vec<String>) -> ProblemLimits {
        let usual = ProblemLimits::default();
        let time = self.time_limit.and_then(|own| ProblemLimits::seconds(own / 1000.0).ok());
        let memory = self.memory_limit.and_then(|own| {
            ProblemLimits::mebibytes(own.ceil() as u64, limits::MAX_MEMORY_MIB).ok()
        });
        let (seconds, mib) = (usual.time.as_secs(), usual.memory_mib);
        warnings
            .extend(time.is_none().then(|| format!("it has no time limit; {seconds} s is used")));
        warnings
            .extend(memory.is_none().then(|| format!("it has no memory limit; {mib} MiB is used")));
        ProblemLimits {
            time: time.unwrap_or(usual.time),
            memory_mib: memory.unwrap_or(mib),
            ..usual
        }
    }

    pub fn named_files(&self, warnings: &mut Vec<String>) -> NamedFiles {
        let mut name = |stream: &Option<Stream>, usual: &str| {
            let Stream { r#type, file_name } = stream.as_ref().filter(|own| own.r#type != usual)?;
            let name = file_name.clone().filter(|own| r#type == "file" && NamedFiles::allows(own));
            let unclear =
                || format!("the site names no plain file in place of {usual}, so {usual} is used");
            warnings.extend(name.is_none().then(unclear));
            name
        };
        NamedFiles { input: name(&self.input, "stdin"), output: name(&self.output, "stdout") }
    }
}
