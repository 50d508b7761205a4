//! Thousands of submissions: the memory that they take here, and the time that a queue adds.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::bench::{Bench, Result, binary, race};

const SUBMISSIONS: usize = 2000;
/// It needs no compiling, which would drown the cost of the queue.
const SHELL: &str = "[dash]\nextensions = ['dash']\ntools = ['dash']\nversion = \"-c 'echo 1'\"\nrun = '{tool} {source}'\n";

pub fn memory(bench: &Bench) -> Result<()> {
    bench.additions("tests", 10, "ans")?;
    for count in [SUBMISSIONS / 10, SUBMISSIONS] {
        for number in 0..count {
            let source = format!(
                "int scanf(const char *, ...), printf(const char *, ...), a{count}_{number}, b;\n\
                 int main(void) {{ scanf(\"%d %d\", &a{count}_{number}, &b); printf(\"%d\\n\", a{count}_{number} + b); }}\n"
            );
            bench.write(&format!("{count}/{number}.c"), source)?;
        }
        let started = Instant::now();
        let peak = bench.peak_memory(&format!("judge {count} -p tests --out out-{count}"))?;
        let seconds = started.elapsed().as_secs_f64();
        println!("  {count:>5} submissions in C {seconds:>7.1} s, at most {peak:.1} MiB");
    }
    Ok(())
}

struct Running(Child);

impl Running {
    fn start(command: &mut Command) -> Result<Self> {
        Ok(Self(command.stdout(Stdio::null()).spawn()?))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn queue(bench: &Bench) -> Result<()> {
    bench.additions("tests", 1, "ans")?;
    bench.write("shell.toml", SHELL)?;
    for number in 0..SUBMISSIONS {
        let padding = format!("# {number} {}\n", "x".repeat(2000));
        bench.write(&format!("all/{number}.dash"), padding + "read a b; echo $((a + b))\n")?;
    }
    let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
    let url = format!("redis://127.0.0.1:{port}");
    let options = format!("--bind 127.0.0.1 --port {port} --save ''");
    let _server = Running::start(&mut bench.command("redis-server", &options)?)?;
    std::thread::sleep(Duration::from_secs(1));
    let common = "--languages shell.toml -j 1";
    let worker = format!("worker --only dash --queue {url} {common}");
    let _worker = Running::start(&mut bench.command(&binary(), &worker)?)?;

    let here = || bench.rinkside(&format!("judge all -p tests {common}"), 0).map(drop);
    let there =
        || bench.rinkside(&format!("judge all -p tests {common} --queue {url}"), 0).map(drop);
    let times = race(&[("2,000 submissions here", &here), ("through the queue", &there)])?;
    let each = |total: f64| total / SUBMISSIONS as f64;
    println!("  the queue adds {:.2} ms to each", 1000.0 * each(times[1] - times[0]));

    let mut connection = redis::Client::open(url.as_str())?.get_connection()?;
    let mut used = || -> Result<[f64; 2]> {
        let info: redis::InfoDict = redis::cmd("INFO").query(&mut connection)?;
        let sum = |keys: [&str; 2]| keys.iter().filter_map(|key| info.get::<f64>(key)).sum();
        Ok([["used_cpu_sys", "used_cpu_user"], ["total_net_input_bytes", "total_net_output_bytes"]]
            .map(sum))
    };
    let before = used()?;
    there()?;
    let after = used()?;
    let [cpu, bytes] = [0, 1].map(|index| each(after[index] - before[index]));
    println!(
        "  each costs the server {:.2} ms of CPU and {bytes:.0} bytes of traffic",
        1000.0 * cpu
    );
    Ok(())
}
