//! Sharing the cores between the runs of several submissions.

use parking_lot::{Condvar, Mutex, RwLock};

pub struct Cores {
    free: Mutex<usize>,
    is_freed: Condvar,
    /// Runs share it, and one that has to be alone takes it whole.
    all: RwLock<()>,
}

impl Cores {
    pub fn new(count: usize) -> Self {
        Self { free: Mutex::new(count), is_freed: Condvar::new(), all: RwLock::new(()) }
    }

    pub fn on_one<T>(&self, run: impl FnOnce() -> T) -> T {
        let mut free = self.free.lock();
        self.is_freed.wait_while(&mut free, |free| *free == 0);
        *free -= 1;
        drop(free);
        let result = (self.all.read(), run()).1;
        *self.free.lock() += 1;
        self.is_freed.notify_one();
        result
    }

    /// With nothing else running.
    pub fn alone<T>(&self, run: impl FnOnce() -> T) -> T {
        (self.all.write(), run()).1
    }
}
