//! Data on the server, in chunks under its hash.

use redis::{Connection, RedisResult};

use super::protocol::{KEEP_SECONDS, key};
use crate::jobs::bulk::Blob;
use crate::util::{MIB, TEST_BYTES};

const CHUNK: u64 = MIB;

fn chunk_keys(Blob { hash, size }: Blob) -> impl Iterator<Item = String> {
    (0..size.min(TEST_BYTES).div_ceil(CHUNK))
        .map(move |index| key(format_args!("blob:{hash}:{index}")))
}

/// Whether the server has all of these, which it then keeps for longer.
pub fn renew(connection: &mut Connection, blobs: &[Blob]) -> RedisResult<bool> {
    let mut pipe = redis::pipe();
    blobs
        .iter()
        .flat_map(|&blob| chunk_keys(blob))
        .for_each(|key| _ = pipe.cmd("EXPIRE").arg(key).arg(KEEP_SECONDS));
    Ok(pipe.is_empty() || pipe.query::<Vec<bool>>(connection)?.into_iter().all(|is_there| is_there))
}

pub fn put(connection: &mut Connection, blob: Blob, bytes: &[u8]) -> RedisResult<()> {
    let mut chunks = chunk_keys(blob).zip(bytes.chunks(CHUNK as usize));
    chunks.try_for_each(|(key, chunk)| {
        redis::cmd("SET").arg(key).arg(chunk).arg("EX").arg(KEEP_SECONDS).exec(connection)
    })
}

/// `None` if it is not all there. One that fails its hash is deleted, so that it is sent again.
pub fn get(connection: &mut Connection, blob: Blob) -> RedisResult<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    for key in chunk_keys(blob) {
        let Some(chunk): Option<Vec<u8>> = redis::cmd("GET").arg(key).query(connection)? else {
            return Ok(None);
        };
        bytes.extend(chunk);
    }
    if Blob::of(&bytes) == blob {
        return Ok(Some(bytes));
    }
    chunk_keys(blob).try_for_each(|key| redis::cmd("DEL").arg(key).exec(connection)).map(|()| None)
}
