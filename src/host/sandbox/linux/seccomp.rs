//! Which system calls a program may make.
//!
//! Installing even a short filter costs a fifth as much as starting a program. So the worker installs
//! them on itself, once. It makes the calls that only it needs with a random pass in a spare argument.
//! No program can learn that: `execve` clears the registers, and the worker's memory is hidden.

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::errors::Step;

/// Stands for the child's own pid in the per-run filter, until the child knows it.
pub const OWN_PID: u32 = 0x7ead_beef;

/// The worker's fourth argument to the calls that are only for it.
pub static PASS: LazyLock<u64> = LazyLock::new(rand::random);
const PASS_ARGUMENT: u8 = 3;

#[rustfmt::skip]
const ALWAYS: &[c_long] = &[
    // Descriptors.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_sendfile, SYS_splice,
    SYS_copy_file_range, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_eventfd2,
    // Paths. Links are left out, so that the worker can trust what it finds in the working folder.
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat,
    SYS_renameat2, SYS_umask,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_membarrier,
    // Waiting and time.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_futex,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_times, SYS_getrusage,
    SYS_sched_yield, SYS_restart_syscall,
    // Signals.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_kill, SYS_tkill, SYS_tgkill,
    // The process itself.
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getuid,
    SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_uname,
    SYS_sysinfo, SYS_getrandom, SYS_getcpu, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_min, SYS_sched_get_priority_max, SYS_getpriority,
    // The worker's own. They are harmless without a socket, or only take rights away.
    SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_seccomp, SYS_landlock_restrict_self,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALWAYS_ON_THIS_ARCHITECTURE: &[c_long] = &[
    SYS_access, SYS_alarm, SYS_arch_prctl, SYS_creat, SYS_dup2, SYS_epoll_create, SYS_epoll_wait,
    SYS_fadvise64, SYS_getdents, SYS_getpgrp, SYS_getrlimit, SYS_lstat, SYS_mkdir, SYS_pause, SYS_pipe,
    SYS_poll, SYS_readlink, SYS_rename, SYS_renameat, SYS_rmdir, SYS_select, SYS_setrlimit, SYS_stat,
    SYS_time, SYS_unlink,
];
/// `renameat`, which the `libc` crate does not name on every AArch64 target.
#[cfg(target_arch = "aarch64")]
const ALWAYS_ON_THIS_ARCHITECTURE: &[c_long] = &[38];

/// Allowed for the worker, and denied to every program. A program that could leave its process
/// group would escape the one `kill` that ends a run.
const WORKER_ONLY: &[c_long] = &[SYS_fchmodat, SYS_setpgid];

/// These do nothing, with the answer that Mono and Go's linker can go on from.
const EXCUSED: [(c_long, c_int); 2] = [(SYS_sched_setscheduler, 0), (SYS_fallocate, EOPNOTSUPP)];

/// A call matches if all the tests of any one of its alternatives hold, or if it has none.
type Rules = BTreeMap<c_long, Vec<Vec<Test>>>;
/// An argument's index, and how its low 32 bits compare with a value. `WITHOUT_PASS` takes all 64.
type Test = (u8, SeccompCmpOp, u32);

const WITHOUT_PASS: Test = (PASS_ARGUMENT, SeccompCmpOp::Ne, 0);

fn masked(argument: u8, mask: c_int, value: c_int) -> Test {
    (argument, SeccompCmpOp::MaskedEq(u64::from(mask as u32)), value as u32)
}

fn one_of(argument: u8, values: impl IntoIterator<Item = u32>) -> Vec<Vec<Test>> {
    values.into_iter().map(|value| vec![(argument, SeccompCmpOp::Eq, value)]).collect()
}

/// Anything else fails with `ENOSYS`, which runtimes take as a reason to fall back.
pub fn install_allowlist(may_fork: bool) -> io::Result<()> {
    let unconditional = [ALWAYS, ALWAYS_ON_THIS_ARCHITECTURE, WORKER_ONLY].concat();
    let mut rules: Rules = unconditional.into_iter().map(|call| (call, Vec::new())).collect();

    let escapes = CLONE_NEWNS
        | CLONE_NEWUSER
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP
        | CLONE_PARENT;
    rules.insert(SYS_clone, vec![vec![masked(0, escapes, 0)]]);
    // Shared anonymous and huge pages can be held without showing as resident.
    let mappings = [MAP_SHARED, MAP_ANONYMOUS].map(|flag| vec![masked(3, flag | MAP_HUGETLB, 0)]);
    rules.insert(SYS_mmap, mappings.into());
    rules.insert(SYS_prlimit64, one_of(0, [0]));
    // No locks, leases or `F_SETOWN`, which reach other processes.
    let commands = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ];
    rules.insert(SYS_fcntl, one_of(1, commands.map(|command| command as u32)));
    let requests = [TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    rules.insert(SYS_ioctl, one_of(1, requests.map(|request| request as u32)));
    let options = [PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG];
    rules.insert(SYS_prctl, one_of(0, options.map(|option| option as u32)));
    // Before Linux 6.2, Landlock lets a read-only open truncate.
    let opens = |flags: u8| {
        let forms = [(O_TRUNC, 0), (O_ACCMODE, O_WRONLY), (O_ACCMODE, O_RDWR)];
        forms.map(|(mask, value)| vec![masked(flags, mask, value)]).into()
    };
    rules.insert(SYS_openat, opens(2));
    #[cfg(target_arch = "x86_64")]
    rules.insert(SYS_open, opens(1));

    if may_fork {
        #[cfg(target_arch = "x86_64")]
        rules.extend([SYS_fork, SYS_vfork].map(|call| (call, Vec::new())));
        // Runtimes talk to their children over these. Unlike datagram pairs, they reach nobody else.
        let pair = |kind| vec![masked(0, -1, AF_UNIX), masked(1, 0xf, kind)];
        rules.insert(SYS_socketpair, vec![pair(SOCK_STREAM), pair(SOCK_SEQPACKET)]);
    }
    // The allowlist lets these through, so that the filter before it chooses the error.
    for (call, errno) in EXCUSED {
        let refusal = SeccompAction::Errno(errno as u32);
        install(&compile([(call, Vec::new())].into(), refusal, SeccompAction::Allow)?)?;
        rules.insert(call, Vec::new());
    }
    install(&compile(rules, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))?)
}

fn install(filter: &BpfProgram) -> io::Result<()> {
    seccompiler::apply_filter(filter).step("install the seccomp filter")
}

/// Makes requests for non-blocking output succeed and do nothing. Node makes them, and then queues
/// what a full pipe refuses: that costs memory, and `process.exit` loses it.
pub fn keep_output_blocking() -> io::Result<()> {
    let on_output = |request: u32| {
        [1, 2].map(|fd| vec![(0, SeccompCmpOp::Eq, fd), (1, SeccompCmpOp::Eq, request)]).into()
    };
    let rules = [(SYS_ioctl, on_output(FIONBIO as u32)), (SYS_fcntl, on_output(F_SETFL as u32))];
    let filter = compile(rules.into(), SeccompAction::Errno(0), SeccompAction::Allow)?;
    install(&filter)
}

/// Refuses to programs what the allowlist has for the worker.
pub fn reserve_for_worker(may_fork: bool, is_in_container: bool) -> io::Result<()> {
    let mut rules: Rules =
        WORKER_ONLY.iter().map(|&call| (call, vec![vec![WITHOUT_PASS]])).collect();
    rules.insert(SYS_prctl, vec![vec![masked(0, -1, PR_SET_PDEATHSIG), WITHOUT_PASS]]);
    if !may_fork {
        rules.insert(SYS_clone, vec![vec![masked(0, CLONE_THREAD, 0), WITHOUT_PASS]]);
    }
    if is_in_container {
        // The worker is the only other process there, and has the number 1.
        rules.extend([SYS_kill, SYS_tkill, SYS_tgkill].map(|call| (call, one_of(0, [1]))));
    }
    install(&compile(rules, SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)?)
}

/// For each child to install where nothing else confines its signals, with `OWN_PID` still to be filled in.
pub fn signals_only_to_itself() -> io::Result<BpfProgram> {
    let another = (0, SeccompCmpOp::Ne, OWN_PID);
    let mut rules =
        Rules::from([(SYS_kill, vec![vec![another.clone(), (0, SeccompCmpOp::Ne, 0)]])]);
    rules.extend([SYS_tkill, SYS_tgkill].map(|call| (call, vec![vec![another.clone()]])));
    compile(rules, SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)
}

fn compile(
    rules: Rules,
    on_match: SeccompAction,
    otherwise: SeccompAction,
) -> io::Result<BpfProgram> {
    let condition = |(argument, comparison, value): Test| {
        if (argument, comparison.clone(), value) == WITHOUT_PASS {
            return SeccompCondition::new(argument, SeccompCmpArgLen::Qword, comparison, *PASS);
        }
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value.into())
    };
    let rule = |tests: Vec<Test>| {
        SeccompRule::new(tests.into_iter().map(condition).collect::<Result<_, _>>()?)
    };
    let build = || -> Result<BpfProgram, seccompiler::BackendError> {
        let mut chains = BTreeMap::new();
        for (call, alternatives) in rules {
            chains.insert(call, alternatives.into_iter().map(rule).collect::<Result<_, _>>()?);
        }
        let architecture = std::env::consts::ARCH.try_into()?;
        SeccompFilter::new(chains, otherwise, on_match, architecture)?.try_into()
    };
    build().step("build the seccomp filter")
}
