//! Naming the keys, the files and the folders of a Kattis package that are not obeyed.

use std::path::Path;

use super::loader::Loader;
use super::settings::{self, Settings};
use crate::util::{files, text};

const OBEYED_KEYS: [&str; 8] = [
    "problem_format_version",
    "type",
    "limits",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
    "constants",
];
/// These have no bearing on a verdict, or get a warning of their own.
const OTHER_KEYS: [&str; 13] = [
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "keywords",
    "languages",
    "allow_file_writing",
];
const GRADING_KEYS: [&str; 6] =
    ["objective", "show_test_data_groups", "accept_score", "reject_score", "range", "on_reject"];
/// What a package may ask of the judge, and the most that Rinkside gives.
const RESOURCES: [(&str, f64); 4] = [
    ("compilation_time", 60.0),
    ("compilation_memory", 2048.0),
    ("validation_memory", 2048.0),
    ("validation_output", 256.0),
];
const FOLDERS: [&str; 11] = [
    "data",
    "submissions",
    "generators",
    "graders",
    "include",
    "input_validators",
    "input_format_validators",
    "output_validator",
    "output_validators",
    "answer_validators",
    "static_validator",
];
/// Each file of settings, and the folder that it belongs in.
const SETTINGS_FILES: [(&str, &str); 7] = [
    ("problem.yaml", ""),
    ("domjudge-problem.ini", ""),
    (".timelimit", ""),
    ("submissions.yaml", "submissions"),
    ("generators.yaml", "generators"),
    ("test_group.yaml", "data"),
    ("testdata.yaml", "data"),
];

impl Loader<'_> {
    /// Such a file is only looked for under its own name and in its own folder.
    pub fn warn_of_misplaced_settings(&mut self) {
        for folder in ["", "generators", "data"] {
            let entries = files::entries(&self.root.join(folder)).unwrap_or_default();
            for path in entries.iter().filter(|path| path.is_file()) {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let meant = SETTINGS_FILES.iter().find(|(known, _)| is_slip(&name, known));
                let meant = meant.map(|(known, home)| Path::new(home).join(known));
                if let Some(meant) = meant.filter(|meant| !self.root.join(meant).eq(path)) {
                    let (path, meant) = (path.display(), meant.display());
                    self.warn(format!("{path} is not used; did you mean `{meant}`?"));
                }
            }
        }
    }

    pub fn warn_of_ignored_settings(&mut self) {
        let (config, limits) = (self.config.clone(), self.config.get("limits"));
        self.problem
            .warnings
            .extend(config.ignored_keys(&[&OBEYED_KEYS[..], &OTHER_KEYS].concat()));
        self.problem
            .warnings
            .extend(config.any(&["grading", "scoring"]).ignored_keys(&GRADING_KEYS));
        let (languages, writing) = (config.get("languages"), config.get("allow_file_writing"));
        let unenforced = [
            (
                languages.is_given() && languages.value != "all",
                languages,
                "every language is judged",
            ),
            (
                writing.value.as_str().is_some_and(|own| own.eq_ignore_ascii_case("false")),
                writing,
                "a program may write in its working folder",
            ),
            (limits.get("code").is_given(), limits.get("code"), "a source may have 1 MiB"),
        ];
        for (_, key, instead) in unenforced.into_iter().filter(|(applies, ..)| *applies) {
            self.warn(format!("{}: `{}` is not enforced: {instead}", key.place(), key.key()));
        }
        for (key, most) in RESOURCES {
            if limits.get(key).number().is_ok_and(|asked| asked > Some(most)) {
                self.warn(format!("{}: `{key}` is held to {most}", limits.get(key).place()));
            }
        }
    }

    pub fn warn_of_ignored_folders(&mut self) {
        let has_grader = self
            .problem
            .rules
            .groups
            .iter()
            .any(|group| group.grading().is_some_and(|own| own.program.is_some()));
        let has_newer_validator = !self.entries("output_validator").is_empty();
        for (folder, is_unused, why) in [
            ("answer_validators", true, "answer validators are not run"),
            ("graders", !has_grader, "no group has `grading: custom`"),
            ("output_validators", has_newer_validator, "there is an output_validator too"),
        ] {
            let entries = if is_unused { self.entries(folder) } else { Vec::new() };
            self.warn_of_files(&entries, why);
        }
        let folders = files::entries(self.root).unwrap_or_default();
        for path in folders.iter().filter(|path| path.is_dir()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let meant = FOLDERS.iter().find(|known| is_slip(&name, known));
            if let Some(meant) = meant.filter(|_| !FOLDERS.contains(&&*name)) {
                self.warn(format!("{} is not used; did you mean `{meant}`?", path.display()));
            }
        }
    }

    /// `foreign` has the keys about scores that belong to another version or type of package.
    pub fn warn_of_ignored_group_keys(&mut self, settings: &Settings, foreign: &[&str]) {
        self.problem
            .warnings
            .extend(settings.0.values().flat_map(|file| file.ignored_keys(&settings::KEYS)));
        for key in foreign {
            let given = settings.0.values().map(|file| file.get(key)).filter(|own| own.is_given());
            let places = Vec::from_iter(given.map(|own| own.place().to_string()));
            if !places.is_empty() {
                let places = text::some_of(places.iter());
                self.warn(format!(
                    "{places}: `{key}` is ignored in a package of this version and type"
                ));
            }
        }
    }
}

fn is_slip(name: &str, known: &str) -> bool {
    strsim::osa_distance(&name.to_lowercase(), known) <= 1
}
