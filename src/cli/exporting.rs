//! `export`.

use serde_json::json;

use super::args::{self, LockFlags, System};
use super::{Context, Status};
use crate::formats::kattis::export;
use crate::formats::{Destination, Target};
use crate::judge::{Judge, Jury, Locking, TestSet, infer_time_limit};
use crate::report::json;
use crate::util::{Progress, Result, text};

pub fn export(Context { global, console }: &Context, args: &args::Export) -> Result<Status> {
    let mut problem = args.overrides.problem_with_tests(args.path.as_deref(), &args.extra)?;
    let target = if args.to == System::Kattis { Target::Kattis } else { Target::Domjudge };
    let destination = Destination { target, path: &args.out, force: args.force };
    destination.check(&problem)?;
    let host = global.host(console)?;
    // Kattis infers the limit for itself.
    let rule = problem.time_rule.filter(|_| target == Target::Kattis);
    let measured = infer_time_limit(&mut problem, &host)?;
    problem.time_rule = rule;
    problem.warnings.iter().for_each(|warning| console.warn(warning));

    let jury = Jury::new(&problem, &host)?;
    let lock = LockFlags { locked: args.locked, update_lock: false };
    let set = TestSet::build(&jury, args.overrides.locking(&lock, Locking::Check)?, &[])?;
    let judge = Judge {
        jury: &jury,
        set: &set,
        reproducer: &Default::default(),
        is_careful: true,
        measured: &measured,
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
