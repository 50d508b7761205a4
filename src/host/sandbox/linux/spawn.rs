//! Starting one child, as cheaply as `vfork` does.

use std::ffi::{CString, c_char, c_int, c_long, c_void};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{io, ptr};

use rustix::process::{self, Pid, Resource, Rlimit};
use seccompiler::BpfProgram;

use super::errors::{Step, check};
use super::{protocol, seccomp};
use crate::host::sandbox::call::Limits;

const STACK_WORDS: usize = 16 << 10;
const OPEN_FILES: u64 = 256;
/// Above every descriptor that a child is given, so that placing one never overwrites another.
const SPARE_DESCRIPTORS: c_int = protocol::MAX_DESCRIPTORS as c_int + 3;

pub struct Launcher {
    pub ruleset: Option<OwnedFd>,
    /// For each child to install, unless it is empty.
    pub filter: BpfProgram,
    env: Vec<CString>,
    /// Holds each child until its `execve`; `u128` gives the alignment.
    stack: Vec<u128>,
    host_memory: u64,
    host_tasks: u64,
}

pub struct Child {
    pub pid: Pid,
    /// Readable once the child has ended.
    pub pidfd: OwnedFd,
}

/// All that the child needs, made beforehand because it may not allocate.
struct Plan<'a> {
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    descriptors: Vec<c_int>,
    rlimits: [(Resource, Rlimit); 6],
    ruleset: Option<c_int>,
    pass: u64,
    filter: &'a mut [seccompiler::sock_filter],
    failure: Option<io::Error>,
}

impl Launcher {
    pub fn new(env: &[String], workdir: &Path) -> io::Result<Self> {
        let folders =
            ["HOME=", "TMPDIR="].map(|n| [n.as_bytes(), workdir.as_os_str().as_bytes()].concat());
        let env = env.iter().map(|entry| entry.clone().into_bytes()).chain(folders);
        let host = rustix::system::sysinfo();
        Ok(Self {
            ruleset: None,
            filter: Vec::new(),
            env: env.map(CString::new).collect::<Result<_, _>>()?,
            stack: vec![0; STACK_WORDS],
            host_memory: host.totalram * u64::from(host.mem_unit),
            host_tasks: host.procs.into(),
        })
    }

    /// Starts `argv` in a process group of its own, with `descriptors` as its 0, 1, 2, …
    pub fn spawn(
        &mut self,
        argv: &[String],
        descriptors: &[BorrowedFd<'_>],
        limits: &Limits,
    ) -> io::Result<Child> {
        let name = argv.first().ok_or(io::ErrorKind::InvalidInput)?;
        let arguments =
            argv.iter().map(|a| CString::new(a.as_str())).collect::<Result<Vec<_>, _>>()?;
        let (mut filter, pass) = (self.filter.clone(), *seccomp::PASS);
        let mut plan = Plan {
            argv: pointers(&arguments),
            env: pointers(&self.env),
            descriptors: descriptors.iter().map(AsRawFd::as_raw_fd).collect(),
            rlimits: self.rlimits(limits),
            ruleset: self.ruleset.as_ref().map(AsRawFd::as_raw_fd),
            pass,
            filter: &mut filter,
            failure: None,
        };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
        let stack_top = self.stack.as_mut_ptr_range().end.cast();
        let mut pidfd: c_int = -1;
        // SAFETY: CLONE_VFORK suspends this single-threaded process until the child execs or exits,
        // so the child has `plan` and the stack to itself. No signal handler is installed. With these
        // flags the kernel ignores the last two arguments, whose order depends on the architecture.
        let pid = unsafe {
            libc::clone(
                child_main,
                stack_top,
                flags,
                (&raw mut plan).cast(),
                &raw mut pidfd,
                pass,
                pass,
            )
        };
        let pid = Pid::from_raw(check(pid).step("start a process")? as i32);
        let pid = pid.ok_or(io::ErrorKind::InvalidData)?;
        if pidfd < 0 {
            return Err(io::Error::other("this kernel has no pidfd"));
        }
        // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
        let pidfd = unsafe { OwnedFd::from_raw_fd(pidfd) };
        match plan.failure {
            Some(cause) => Err(cause).step(format_args!("run {name}")),
            None => Ok(Child { pid, pidfd }),
        }
    }

    /// There is no address-space limit: it would turn MLE into RE, and break Java and Node.
    fn rlimits(&self, limits: &Limits) -> [(Resource, Rlimit); 6] {
        // Well above the memory limit, so that runaway recursion meets that first. Each thread
        // reserves as much, and the kernel refuses a reservation near the size of the host's memory.
        let stack = (4 * limits.memory).min(self.host_memory / 2);
        let wanted = [
            (Resource::Stack, stack),
            (Resource::Fsize, limits.file_size()),
            (Resource::Nofile, OPEN_FILES),
            // Unlike 0, a limit of 1 also stops dumps that are piped to a crash reporter.
            (Resource::Core, 1),
            // These two only back up the supervisor. The second may count all the user's tasks.
            (Resource::Cpu, limits.cpu.as_secs() + 3),
            (Resource::Nproc, self.host_tasks + 8 * Limits::TASKS),
        ];
        wanted.map(|(resource, value)| {
            let ceiling = process::getrlimit(resource).maximum;
            let current = Some(ceiling.map_or(value, |ceiling| ceiling.min(value)));
            // Solutions often raise their own stack limit, and fail if they cannot.
            let maximum = if resource == Resource::Stack { ceiling } else { current };
            (resource, Rlimit { current, maximum })
        })
    }
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

extern "C" fn child_main(plan: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Plan`, and is suspended for as long as this runs.
    let plan = unsafe { &mut *plan.cast::<Plan<'_>>() };
    plan.failure = confine_and_exec(plan).err();
    127
}

fn confine_and_exec(plan: &mut Plan<'_>) -> io::Result<()> {
    let (option, signal) = (c_long::from(libc::PR_SET_PDEATHSIG), c_long::from(libc::SIGKILL));
    for (call, [first, second]) in
        [(libc::SYS_setpgid, [0, 0]), (libc::SYS_prctl, [option, signal])]
    {
        // SAFETY: both calls take two numbers, ignore the rest and touch no memory.
        check(unsafe { libc::syscall(call, first, second, 0, plan.pass) })?;
    }
    if let Some(ruleset) = plan.ruleset {
        // SAFETY: the call takes a descriptor and flags, and touches no memory.
        check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) })?;
    }
    let count = plan.descriptors.len() as c_int;
    for descriptor in plan.descriptors.iter_mut().filter(|descriptor| **descriptor < count) {
        // SAFETY: the child has its own descriptor table, which no Rust value owns.
        let moved = unsafe { libc::fcntl(*descriptor, libc::F_DUPFD_CLOEXEC, SPARE_DESCRIPTORS) };
        *descriptor = check(moved)? as c_int;
    }
    for (&descriptor, number) in plan.descriptors.iter().zip(0..) {
        // SAFETY: as above. All the other descriptors close on exec.
        check(unsafe { libc::dup2(descriptor, number) })?;
    }
    for (resource, limit) in plan.rlimits {
        process::setrlimit(resource, limit)?;
    }
    if !plan.filter.is_empty() {
        let pid = process::getpid().as_raw_nonzero().get() as u32;
        for instruction in plan.filter.iter_mut().filter(|i| i.k == seccomp::OWN_PID) {
            instruction.k = pid;
        }
        let program = libc::sock_fprog {
            len: plan.filter.len() as u16,
            filter: plan.filter.as_mut_ptr().cast(),
        };
        // SAFETY: both crates' `sock_filter` have the kernel's layout, and `program` outlives the call.
        check(unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &raw const program)
        })?;
    }
    // SAFETY: a zeroed signal set is the empty one; `argv` and `env` are null-terminated lists of
    // strings that `spawn` keeps alive, and `argv` has a first entry.
    unsafe {
        libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), ptr::null_mut());
        libc::execve(plan.argv[0], plan.argv.as_ptr(), plan.env.as_ptr());
    }
    Err(io::Error::last_os_error())
}
