//! The cache: values stored under the hash of all that they depend on.
//!
//! An entry is the SHA-256 of its key and value, then the value. It appears by a rename, so
//! processes can share the cache, and one that fails its checksum counts as absent.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::sandbox::create_private_folder;
use super::unpacked::{Unpacked, UnpackedStore};
use crate::util::{Digest, Error, ErrorKind, Hasher, MIB, Result, files};

const USUAL_MIB: u64 = 2048;
const HOUR: Duration = Duration::from_secs(3600);
/// Even a tiny entry takes a disk block.
const BLOCK: u64 = 4096;

/// A kind of entry. Its fields are all that its value depends on.
pub trait CacheKey: Serialize + Sized {
    type Value: Serialize + DeserializeOwned;

    fn digest(&self) -> Digest {
        Digest::of_value(&(env!("CARGO_PKG_VERSION"), std::any::type_name::<Self>(), self))
    }
}

pub struct Cache {
    root: PathBuf,
    capacity: u64,
    written_since_trim: AtomicU64,
}

impl Cache {
    /// The one that the environment names, or else the user's usual one.
    pub fn of_user() -> Result<Arc<Self>> {
        let root = files::from_variable("RINKSIDE_CACHE_DIR")
            .or_else(|| files::user_folder("XDG_CACHE_HOME", ".cache"));
        let root = root.ok_or_else(|| {
            Error::host("there is no home folder for the cache").hint("set RINKSIDE_CACHE_DIR")
        })?;
        let mib = files::from_variable("RINKSIDE_CACHE_MIB")
            .map_or(Ok(USUAL_MIB), |size| size.to_string_lossy().parse());
        let mib = mib.map_err(|_| Error::usage("RINKSIDE_CACHE_MIB is not a whole number"))?;
        Self::open(&root, mib.saturating_mul(MIB)).map(Arc::new)
    }

    pub fn open(root: &Path, capacity: u64) -> Result<Self> {
        let open = || {
            for folder in ["entries", "scratch"] {
                create_private_folder(&root.join("v1").join(folder))?;
            }
            fs::canonicalize(root)
        };
        let root = open().map_err(|cause| {
            Error::io(ErrorKind::Host, "use the cache at", root, cause)
                .hint("set RINKSIDE_CACHE_DIR to a folder that you can write to")
        })?;
        Ok(Self { root, capacity, written_since_trim: AtomicU64::new(0) })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A folder for files that last no longer than a command.
    pub fn scratch(&self) -> PathBuf {
        self.root.join("v1/scratch")
    }

    /// The files of an archive, which `fill` writes unless the cache has them undamaged.
    pub fn unpack(
        &self,
        name: &str,
        fill: impl FnOnce(&Path) -> Result<Vec<String>>,
    ) -> Result<Unpacked> {
        let store = UnpackedStore::open(self.root.join("v1/unpacked"), true);
        let store =
            store.map_err(|cause| Error::io(ErrorKind::Host, "unpack into", &self.root, cause))?;
        let mut is_new = false;
        let unpacked = store.get(name, |folder| fill(folder).inspect(|_| is_new = true))?;
        drop(store);
        if is_new {
            self.trim();
        }
        Ok(unpacked)
    }

    /// Where to keep a small file that is never evicted.
    pub fn lasting_file(&self, key: Digest) -> PathBuf {
        self.root.join("v1/lasting").join(key.to_string())
    }

    fn path(&self, key: Digest) -> PathBuf {
        self.root.join("v1/entries").join(key.to_string())
    }

    pub fn get<K: CacheKey>(&self, key: &K) -> Option<K::Value> {
        let key = key.digest();
        let mut file = File::open(self.path(key)).ok()?;
        let (mut stored_checksum, mut value) = ([0; 32], Vec::new());
        file.read_exact(&mut stored_checksum).ok()?;
        file.read_to_end(&mut value).ok()?;
        mark_used(&file);
        (checksum(key, &value).0 == stored_checksum).then(|| postcard::from_bytes(&value).ok())?
    }

    /// A full or read-only disk only costs speed, so a failed write is not an error.
    pub fn put<K: CacheKey>(&self, key: &K, value: &K::Value) {
        let (key, Ok(value)) = (key.digest(), postcard::to_stdvec(value)) else { return };
        let _ = files::publish(&self.path(key), &[&checksum(key, &value).0, &value[..]].concat());
        let size = (value.len() as u64).max(BLOCK);
        if self.written_since_trim.fetch_add(size, Ordering::Relaxed) + size > self.capacity / 4 {
            self.trim();
        }
    }

    pub fn get_or_make<K: CacheKey>(
        &self,
        key: &K,
        make: impl FnOnce() -> Result<K::Value>,
    ) -> Result<K::Value> {
        match self.get(key) {
            Some(value) => Ok(value),
            None => make().inspect(|value| self.put(key, value)),
        }
    }

    pub fn remove(&self, key: &impl CacheKey) {
        let _ = fs::remove_file(self.path(key.digest()));
    }

    /// Where to keep a file that a tool reads in place, if the cache has ample room for `size`.
    /// It has no checksum, and can be evicted while it is in use.
    pub fn plain_file(&self, key: &impl CacheKey, extension: &str, size: u64) -> Option<PathBuf> {
        let path = self.path(key.digest()).with_extension(extension);
        if let Ok(file) = File::open(&path) {
            mark_used(&file);
        }
        (size <= self.capacity / 4).then_some(path)
    }

    /// Evicts the entries used longest ago until the rest fit, and what killed commands left.
    fn trim(&self) {
        self.written_since_trim.store(0, Ordering::Relaxed);
        let list = |folder: PathBuf| {
            let paths = files::entries(&folder).unwrap_or_default().into_iter();
            paths.filter_map(|path| Some((fs::symlink_metadata(&path).ok()?, path)))
        };
        let entries =
            list(self.root.join("v1/entries")).map(|(own, path)| (own.clone(), own.len(), path));
        let unpacked = UnpackedStore::open(self.root.join("v1/unpacked"), false).ok();
        let mut entries =
            Vec::from_iter(entries.chain(unpacked.iter().flat_map(UnpackedStore::list)));
        entries.sort_by_cached_key(|(metadata, ..)| std::cmp::Reverse(metadata.modified().ok()));
        let mut kept = 0;
        for (_, size, path) in entries {
            kept += size.max(BLOCK);
            match unpacked.as_ref().filter(|_| kept > self.capacity && path.is_dir()) {
                Some(store) => store.evict_unless_in_use(&path),
                None if kept > self.capacity => drop(fs::remove_file(path)),
                None => {}
            }
        }
        for (_, path) in list(self.scratch()).filter(|(metadata, _)| age(metadata) > 7 * 24 * HOUR)
        {
            let _ = fs::remove_dir_all(path);
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.written_since_trim.get_mut() > 0 {
            self.trim();
        }
    }
}

/// The modification time orders entries for eviction.
fn mark_used(file: &File) {
    if file.metadata().is_ok_and(|metadata| age(&metadata) > HOUR) {
        let _ = file.set_modified(SystemTime::now());
    }
}

fn checksum(key: Digest, value: &[u8]) -> Digest {
    Hasher::new("entry").part(key.0).part(value).finish()
}

fn age(metadata: &fs::Metadata) -> Duration {
    metadata.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Serialize)]
    struct Name(&'static str);

    #[derive(Serialize)]
    struct OtherName(&'static str);

    impl CacheKey for Name {
        type Value = String;
    }

    impl CacheKey for OtherName {
        type Value = String;
    }

    #[test]
    fn a_damaged_entry_is_made_again_and_kinds_do_not_mix() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, key) = (Cache::open(folder.path(), 1 << 20).unwrap(), Name("key"));
        cache.put(&key, &"value".into());
        assert_eq!((cache.get(&key), cache.get(&OtherName("key"))), (Some("value".into()), None));
        let whole = fs::read(cache.path(key.digest())).unwrap();
        for damaged in [&whole[..whole.len() - 1], &whole[..3], &[0; 40]] {
            fs::write(cache.path(key.digest()), damaged).unwrap();
            assert_eq!(cache.get_or_make(&key, || Ok("new".into())).unwrap(), "new");
        }
    }

    #[test]
    fn the_entries_used_longest_ago_go_when_the_cache_is_full() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(folder.path(), 2 * BLOCK).unwrap();
        let [a, b, c] = ["a", "b", "c"].map(Name);
        for (key, hours) in [(&a, 9), (&b, 5)] {
            cache.put(key, &String::new());
            let file = File::open(cache.path(key.digest())).unwrap();
            file.set_modified(SystemTime::now() - hours * HOUR).unwrap();
        }
        cache.get(&a);
        cache.put(&c, &String::new());
        assert_eq!([a, b, c].map(|key| cache.get(&key).is_some()), [true, false, true]);
    }
}
