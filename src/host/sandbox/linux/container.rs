//! The container tier: new namespaces, and a read-only root that holds only what is granted.

use std::ffi::CString;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{self, Gid, Pid, Signal, Uid, WaitOptions};
use rustix::thread::{set_thread_groups, set_thread_res_gid, set_thread_res_uid};

use super::errors::{Step, check};
use super::workdir;

/// Holds the program's folder and the working folder.
pub const HOME: &str = "/sandbox";
/// Where the host's root is while the new one is put together.
const HOST: &str = "/.host";
/// Far above the ids that systems give to accounts and to their subordinate ranges.
const PRIVATE_IDS: u32 = 0x7800_0000;
const NOBODY: u32 = 65534;

/// Returns true inside the container, as its pid 1, and false outside, once that process has ended.
pub fn enter(
    visible: &[PathBuf],
    install: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<bool> {
    let host_pid = std::process::id();
    let privileged = unshare_namespaces()?;
    // SAFETY: the worker has one thread, so the child can go on as an ordinary process.
    let child = check(unsafe { libc::fork() }).step("fork into the pid namespace")?;
    if let Some(child) = Pid::from_raw(child as i32) {
        process::waitpid(Some(child), WaitOptions::empty())?;
        return Ok(false);
    }
    build_root(visible, install)?;
    if privileged {
        // Mounting came first, so toolchains under root's private home are within reach.
        leave_root(host_pid);
    }
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    Ok(true)
}

/// Returns whether that worked without a user namespace.
fn unshare_namespaces() -> io::Result<bool> {
    use libc::{
        CLONE_NEWIPC, CLONE_NEWNET, CLONE_NEWNS, CLONE_NEWPID, CLONE_NEWUSER, CLONE_NEWUTS,
    };
    let flags = CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS;
    // SAFETY: these flags leave the descriptor table and the address space as they are.
    let unshare = |flags| check(unsafe { libc::unshare(flags) });
    let (uid, gid) = (process::geteuid().as_raw(), process::getegid().as_raw());
    if uid == 0 && unshare(flags).is_ok() {
        return Ok(true);
    }
    unshare(flags | CLONE_NEWUSER).step("create namespaces")?;
    fs::write("/proc/self/setgroups", "deny")
        .and_then(|()| fs::write("/proc/self/uid_map", format!("{NOBODY} {uid} 1")))
        .and_then(|()| fs::write("/proc/self/gid_map", format!("{NOBODY} {gid} 1")))
        .step("map the user into the namespace")?;
    Ok(false)
}

fn build_root(
    visible: &[PathBuf],
    install: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    // Links have to be followed while the host's root is still the root.
    let resolve =
        |path: &PathBuf| Some((path.clone(), path.canonicalize().ok()?, path.is_symlink()));
    let resolved: Vec<_> = visible.iter().filter_map(resolve).collect();
    let plain = MountFlags::NOSUID | MountFlags::NODEV;

    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount::mount_change("/", private).step("make mounts private")?;
    // Any folder will do as the mount point; `pivot_root` uncovers it again.
    mount::mount("root", "/dev", "tmpfs", plain, c"mode=755").step("mount the root")?;
    fs::create_dir(format!("/dev{HOST}"))?;
    process::pivot_root("/dev", format!("/dev{HOST}")).step("change the root")?;
    process::chdir("/")?;

    for (path, real, is_link) in resolved {
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        let shown = if is_link { symlink(&real, &path) } else { bind(&real, &path) };
        shown.step(format_args!("show {}", path.display()))?;
    }
    add_devices().step("add devices")?;
    fs::create_dir("/proc")?;
    mount::mount("proc", "/proc", "proc", plain | MountFlags::NOEXEC, c"subset=pid")
        .step("mount /proc")?;
    mount::unmount(HOST, UnmountFlags::DETACH).step("detach the host's root")?;
    fs::remove_dir(HOST)?;
    install(Path::new(HOME))?;
    make_all_read_only().step("make the root read-only")?;

    let options =
        format!("mode=777,size={},nr_inodes={}", workdir::MAX_BYTES, workdir::MAX_ENTRIES);
    let work = Path::new(HOME).join(workdir::WORK);
    mount::mount("work", work, "tmpfs", plain, CString::new(options)?.as_c_str())
        .step("mount the working folder")?;
    rustix::system::sethostname(b"sandbox").step("set the host name")
}

fn bind(host_path: &Path, target: &Path) -> io::Result<()> {
    let source = Path::new(HOST).join(host_path.strip_prefix("/").unwrap_or(host_path));
    if source.is_dir() { fs::create_dir(target) } else { fs::write(target, "") }?;
    Ok(mount::mount_bind_recursive(source, target)?)
}

fn add_devices() -> io::Result<()> {
    let dev = Path::new("/dev");
    fs::create_dir_all(dev)?;
    // A shared map of the real /dev/zero is memory that no process is charged for. /dev/full
    // reads the same and cannot be mapped.
    for (host, name) in
        [("null", "null"), ("full", "zero"), ("urandom", "urandom"), ("urandom", "random")]
    {
        bind(&dev.join(host), &dev.join(name))?;
    }
    for (name, number) in [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")] {
        symlink(format!("/proc/self/fd{number}"), dev.join(name))?;
    }
    Ok(())
}

fn make_all_read_only() -> io::Result<()> {
    let attributes = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    let (root, size) = (c"/".as_ptr(), size_of_val(&attributes));
    // SAFETY: the path and the attributes outlive the call, and the size is theirs.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            root,
            libc::AT_RECURSIVE,
            &raw const attributes,
            size,
        )
    };
    check(result).map(drop)
}

/// Becomes a user that owns nothing. Inside someone else's container few ids may exist, or only 0;
/// then the loss of all capabilities and the read-only root have to do.
fn leave_root(host_pid: u32) {
    let _ = set_thread_groups(&[]);
    for id in [PRIVATE_IDS + host_pid, NOBODY] {
        let (uid, gid) = (Uid::from_raw(id), Gid::from_raw(id));
        if set_thread_res_gid(gid, gid, gid)
            .and_then(|()| set_thread_res_uid(uid, uid, uid))
            .is_ok()
        {
            return;
        }
    }
}
