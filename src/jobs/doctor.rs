//! Finding out what works on this host.

use std::path::PathBuf;
use std::sync::Arc;

use crate::host::toolchain::tex::Tex;
use crate::host::{Cache, HostSettings, Sandbox, Tier, Toolchains, WorkerSandbox};
use crate::util::{Result, parallel};

pub struct Diagnosis {
    /// Each isolating tier, with the reason if it cannot start.
    pub tiers: Vec<(Tier, Option<String>)>,
    /// The tier that commands would use.
    pub tier: Result<Tier>,
    pub languages: Vec<LanguageStatus>,
    pub tex: Result<Tex>,
    pub cache: PathBuf,
}

pub struct LanguageStatus {
    pub id: String,
    pub name: String,
    pub tool: Result<ToolStatus>,
}

pub struct ToolStatus {
    pub path: PathBuf,
    pub version: String,
    pub flags: Vec<String>,
}

pub fn diagnose(settings: &HostSettings<'_>) -> Result<Diagnosis> {
    let (cache, table) = (Cache::of_user()?, settings.table()?);
    let refusal = |tier| {
        WorkerSandbox::new(Some(tier), cache.scratch()).err().and_then(|error| {
            Some(error.message.lines().last()?.trim_start_matches(&format!("{tier}: ")).to_owned())
        })
    };
    let tiers = [Tier::Container, Tier::Landlock].map(|tier| (tier, refusal(tier))).into();
    let sandbox = WorkerSandbox::new(settings.tier, cache.scratch());
    let tier = sandbox.as_ref().map(WorkerSandbox::tier).map_err(Clone::clone);
    // The probes are the table's own programs, so they can run without isolation.
    let sandbox = sandbox.or_else(|_| WorkerSandbox::new(Some(Tier::None), cache.scratch()))?;
    let toolchains = Toolchains::new(table, Arc::new(sandbox), cache.clone());
    let entries: Vec<_> = toolchains.table.0.iter().collect();
    let languages = parallel::map(settings.jobs, &entries, |&(id, language)| {
        let tool = toolchains.compiler(id).map(|compiler| ToolStatus {
            path: compiler.tool.path.clone(),
            version: compiler.tool.version.clone(),
            flags: [&compiler.supported, language.flags.words()].concat(),
        });
        LanguageStatus { id: id.clone(), name: language.name.clone(), tool }
    });
    Ok(Diagnosis {
        tiers,
        tier,
        languages,
        tex: Tex::locate(&cache),
        cache: cache.root().to_owned(),
    })
}
