//! `export`.

use serde_json::json;

use super::args::{self, LockFlags, System};
use super::{Context, Status};
use crate::error::Result;
use crate::export::{self, Destination, Target};
use crate::judge::{Judge, infer_time_limit};
use crate::jury::Jury;
use crate::progress::Progress;
use crate::report::json;
use crate::testset::{Locking, TestSet};
use crate::text;

pub fn export(Context { global, console }: &Context, args: &args::Export) -> Result<Status> {
    let mut problem = args.overrides.problem_with_tests(args.path.as_deref(), &args.extra)?;
    let target = if args.to == System::Kattis { Target::Kattis } else { Target::Domjudge };
    let destination = Destination { target, path: &args.out, force: args.force };
    destination.check(&problem)?;
    let workshop = global.workshop(console)?;
    // Kattis infers the limit for itself.
    let rule = problem.time_rule.filter(|_| target == Target::Kattis);
    let timed = infer_time_limit(&mut problem, &workshop)?;
    problem.time_rule = rule;
    problem.warnings.iter().for_each(|warning| console.warn(warning));

    let jury = Jury::new(&problem, &workshop)?;
    let lock = LockFlags { locked: args.locked, update_lock: false };
    let set = TestSet::build(&jury, args.overrides.locking(&lock, Locking::Check)?, &[])?;
    let judge = Judge {
        jury: &jury,
        set: &set,
        reproducer: &Default::default(),
        is_careful: true,
        timed: &timed,
    };
    let warnings = export::export(&judge, &destination)?;
    warnings.iter().for_each(|warning| console.warn(warning));
    let (count, out) = (set.tests.len(), text::printable(args.out.as_os_str().as_encoded_bytes()));
    console.show(|| format!("exported {} to {out}\n", text::plural(count, "test")))?;
    console.document(
        || json!({ "out": json::path(&args.out), "test_count": count, "warnings": warnings }),
    )?;
    Ok(Status::Fine)
}
