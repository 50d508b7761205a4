//! Holding a pitfall's solution to what the package says that it does on single tests.

use super::remembering::Prints;
use crate::checkers::tokens;
use crate::host::Program;
use crate::judge::{Judge, Judgement};
use crate::problem::{Behaviour, Claim, Pitfall};
use crate::util::{Error, ErrorKind, Result, Verdict, text};

/// `prints` keeps what it printed, so that it need not run again.
pub fn false_claims(
    judge: &Judge<'_>,
    pitfall: &Pitfall,
    program: &Program,
    judgement: &Judgement,
    prints: &mut Prints,
) -> Result<Vec<Error>> {
    let verdict_on = |claim: &Claim| {
        let result = judgement.tests.iter().find(|result| result.name == claim.test);
        result.map_or(Verdict::JudgeError, |result| result.verdict)
    };
    let mut errors = Vec::new();
    let mut refute = |claim: &Claim, how: &str| {
        let message = format!("pitfall `{}` {how}", pitfall.name);
        errors.push(Error::new(ErrorKind::FalseClaim, message).at(claim.place.as_ref()));
    };
    for claim @ Claim { test, does, .. } in &pitfall.claims {
        match (does, verdict_on(claim)) {
            (Behaviour::Fails, Verdict::Accepted) => {
                refute(claim, &format!("passes its witness `{test}`"))
            }
            (Behaviour::Fails, _) | (Behaviour::Passes, Verdict::Accepted) => {}
            (Behaviour::Passes, verdict) => {
                refute(claim, &format!("gets {verdict} on `{test}`, which it is said to pass"))
            }
            (Behaviour::Prints(claimed), _) => {
                if !prints.contains_key(test) {
                    prints.insert(test.clone(), printed(judge, program, test)?);
                }
                let both = [&prints[test], claimed.as_bytes()];
                if !tokens::split(both[0]).eq(tokens::split(both[1])) {
                    let [printed, claimed] =
                        both.map(|bytes| text::snippet(bytes.trim_ascii(), 60));
                    refute(claim, &format!("prints `{printed}` on `{test}`, not `{claimed}`"));
                }
            }
        }
    }
    let mut exposing = pitfall.claims.iter().filter(|claim| claim.does != Behaviour::Passes);
    if let Some(first) = exposing.clone().next().filter(|claim| claim.does != Behaviour::Fails)
        && exposing.all(|claim| verdict_on(claim) == Verdict::Accepted)
    {
        refute(first, "is not exposed by any test under `shows`: it prints the right answer there");
    }
    Ok(errors)
}

fn printed(judge: &Judge<'_>, program: &Program, name: &str) -> Result<Vec<u8>> {
    let Some(test) = judge.set.test(name) else { return Ok(Vec::new()) };
    Ok(judge.evaluator.evaluate(program, &judge.set.case(test)?)?.run.stdout)
}
