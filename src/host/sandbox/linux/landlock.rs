//! The Landlock tier: the host's file system, with everything closed but what is granted.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};

use super::errors::Step;
use super::workdir;

const NEWEST: ABI = ABI::V6;

/// Built once, and applied by each child to itself.
pub fn ruleset(visible: &[PathBuf], home: &Path) -> io::Result<OwnedFd> {
    let read = AccessFs::from_read(NEWEST);
    let look = AccessFs::ReadFile | AccessFs::ReadDir;
    let change = AccessFs::WriteFile | AccessFs::Truncate;
    let manage = AccessFs::MakeReg | AccessFs::MakeDir | AccessFs::RemoveFile | AccessFs::RemoveDir;
    let work = read | change | manage | AccessFs::Refer;
    let build = || -> Result<Option<OwnedFd>, RulesetError> {
        let ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(NEWEST))?
            .scope(Scope::from_all(NEWEST))?
            .create()?
            .add_rules(path_beneath_rules(visible, read))?
            .add_rules(path_beneath_rules([home.join(workdir::PROGRAM)], read))?
            .add_rules(path_beneath_rules([home.join(workdir::WORK)], work))?
            .add_rules(path_beneath_rules(
                ["/proc", "/dev/zero", "/dev/random", "/dev/urandom"],
                look,
            ))?
            .add_rules(path_beneath_rules(["/dev/null"], look | change))?;
        Ok(ruleset.into())
    };
    let ruleset = build().step("build the Landlock rules")?;
    ruleset.ok_or_else(|| io::Error::other("this kernel has no Landlock, or it is switched off"))
}

/// Whether Landlock itself keeps signals inside the sandbox, as it does from Linux 6.12.
pub fn confines_signals() -> bool {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement).scope(Scope::Signal).is_ok()
}
