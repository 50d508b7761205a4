//! Building a solution with the grader of its language.

use std::path::Path;

use super::build_settings::Graders;
use super::source::Source;
use super::table::{Language, Table};
use crate::host::sandbox::File;
use crate::util::{Error, Result, files, limits, text};

impl Graders {
    /// Puts `source`, which is the solution, under the grader of its language.
    pub fn add_to(&self, source: &mut Source, language: &Language, table: &Table) -> Result<()> {
        let family = |own: &Language| match &*own.id {
            "pypy" | "python2" => "python".to_owned(),
            other => other.to_owned(),
        };
        let known =
            self.sources.iter().filter_map(|path| Some((path, table.identify(path).ok()?.1)));
        let Some((path, _)) = known.clone().find(|(_, own)| family(own) == family(language)) else {
            let others = Vec::from_iter(known.map(|(_, own)| &*own.name)).join(", ");
            let message = format!("the task has no grader for {}", language.name);
            return Err(Error::usage(message).help(format!("it has graders for: {others}")));
        };
        let read = |path: &Path| -> Result<File> {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            Ok(File { name, bytes: files::read_clean(path, limits::SOURCE_BYTES, "a grader")? })
        };
        let mut grader = read(path)?;
        if language.names_files_by_class() {
            let own = Source::new(grader.bytes, path, language);
            (grader.bytes, source.main_class) =
                (text::decode(&own.main().bytes).as_bytes().into(), own.main_class);
        }
        let name = format!("{}.{}", self.module, path.extension().unwrap_or_default().display());
        let old_name = std::mem::replace(&mut source.files[0].name, name.clone());
        source
            .units
            .iter_mut()
            .filter(|unit| **unit == old_name)
            .for_each(|unit| unit.clone_from(&name));
        source.units.insert(0, grader.name.clone());
        (source.included_count, source.grader) =
            (source.included_count + 1, Some(grader.name.clone()));
        let headers =
            self.headers.iter().filter(|own| files::has_extension(own, &language.headers));
        for file in headers.map(|own| read(own)).chain([Ok(grader)]) {
            let file = file?;
            // The task's own file replaces a copy that lies beside the solution.
            source.files.retain(|other| other.name != file.name || other.name == name);
            source.files.push(file);
        }
        Ok(())
    }
}
