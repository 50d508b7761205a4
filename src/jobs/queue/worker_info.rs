//! Which workers are alive, by the server's clock.

use redis::{Connection, RedisResult};
use serde::{Deserialize, Serialize};

use super::protocol::key;

/// A worker that has not been heard from for this long is gone.
const SILENT_SECONDS: u64 = 5;

#[derive(Serialize, Deserialize)]
pub struct WorkerInfo {
    /// Unlike its name, no other worker has it.
    pub id: String,
    pub languages: Vec<String>,
    pub slots: usize,
}

fn now(connection: &mut Connection) -> RedisResult<u64> {
    redis::cmd("TIME").query(connection).map(|(seconds, _): (u64, u64)| seconds)
}

impl WorkerInfo {
    pub fn can_take(&self, needs: &str) -> bool {
        needs.split(' ').all(|need| self.languages.iter().any(|own| own == need))
    }

    pub fn announce(&self, connection: &mut Connection) -> RedisResult<()> {
        let (workers, now) = (key("workers"), now(connection)?);
        let mut pipe = redis::pipe();
        pipe.atomic().zadd(&workers, serde_json::to_string(self).unwrap_or_default(), now);
        pipe.cmd("ZREMRANGEBYSCORE").arg(&workers).arg(0).arg(now - 2 * SILENT_SECONDS);
        pipe.cmd("EXPIRE").arg(&workers).arg(2 * SILENT_SECONDS).exec(connection)
    }

    pub fn all(connection: &mut Connection) -> RedisResult<Vec<Self>> {
        let since = now(connection)? - SILENT_SECONDS;
        let range = (key("workers"), since, "+inf");
        let members: Vec<String> = redis::cmd("ZRANGEBYSCORE").arg(range).query(connection)?;
        Ok(members.iter().filter_map(|member| serde_json::from_str(member).ok()).collect())
    }
}
