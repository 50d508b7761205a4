//! Which host paths a program may read.

use std::path::{Path, PathBuf};

use crate::util::files;

/// Not the whole of `/usr`: people keep their work in `/usr/src` and `/usr/local/src`.
const SYSTEM: &[&str] = &[
    "/bin",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/share",
];

/// The system folders and `extra`, less the `secrets` (which are canonical). No path in the result
/// is inside another, and the target of each symbolic link in it is covered too.
pub fn visible_paths(extra: &[PathBuf], secrets: &[PathBuf]) -> Vec<PathBuf> {
    let mut visible = Vec::new();
    for path in SYSTEM.iter().map(Path::new).chain(extra.iter().map(PathBuf::as_path)) {
        let Ok(real) = path.canonicalize() else { continue };
        add_without_secrets(&real, secrets, &mut visible);
        if real != path && !holds_secret(&real, secrets) {
            visible.push(path.to_owned());
        }
    }
    visible.sort();
    visible.dedup_by(|inner, outer| inner.starts_with(outer));
    visible
}

fn holds_secret(path: &Path, secrets: &[PathBuf]) -> bool {
    secrets.iter().any(|secret| secret != path && secret.starts_with(path))
}

/// Neither tier can grant a folder less one part, so such a folder is granted entry by entry.
fn add_without_secrets(path: &Path, secrets: &[PathBuf], visible: &mut Vec<PathBuf>) {
    if !holds_secret(path, secrets) {
        return visible.push(path.to_owned());
    }
    for entry in files::entries(path).unwrap_or_default() {
        if !secrets.contains(&entry) && !entry.is_symlink() {
            add_without_secrets(&entry, secrets, visible);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_inside_a_toolchain_is_carved_out() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["bin", "share/doc", "share/package"] {
            std::fs::create_dir_all(root.join(name)).unwrap();
        }
        let visible = visible_paths(std::slice::from_ref(&root), &[root.join("share/package")]);
        let inside: Vec<_> = visible.into_iter().filter(|path| path.starts_with(&root)).collect();
        assert_eq!(inside, [root.join("bin"), root.join("share/doc")]);
    }
}
