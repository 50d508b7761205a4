//! Judging a whole submission on a test set.

use std::path::Path;
use std::sync::Arc;

use super::evaluator::Evaluator;
use super::groups::{Depth, Grade, GroupEvaluation};
use super::outputs;
use super::reproduce::Reproducer;
use super::result::{Failure, Judgement};
use super::runs::{MeasuredRuns, Runs, Share};
use crate::host::{Compiled, Program};
use crate::problem::{Objective, TestSet};
use crate::util::{Error, Result, Verdict, parallel};

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub set: &'a TestSet,
    pub reproducer: &'a Reproducer,
    /// With these the judge is careful: it runs a test near the time limit again, with nothing else
    /// running. It does not repeat the runs that were measured.
    pub measured: Option<&'a MeasuredRuns>,
    /// Set if other submissions are judged at the same time.
    pub share: Option<Share<'a>>,
}

impl<'a> Judge<'a> {
    /// One that runs each test once, and trusts the result.
    pub fn new(evaluator: &'a Evaluator<'a>, set: &'a TestSet, reproducer: &'a Reproducer) -> Self {
        Self { evaluator, set, reproducer, measured: None, share: None }
    }

    /// Compiles a few sources at a time and hands each to `then`. Compiling and running never
    /// overlap, so that compilers do not disturb the timings.
    pub fn for_each_compiled<S: Sync>(
        &self,
        items: &[S],
        compile: impl Fn(&S) -> Result<Compiled> + Sync,
        mut then: impl FnMut(&S, Result<Compiled>) -> Result<()>,
    ) -> Result<()> {
        let host = self.evaluator.programs.host;
        for batch in items.chunks(4 * host.jobs) {
            host.progress.stage("compiling", Some(batch.len()));
            let compile = |item: &S| (compile(item), host.progress.step()).0;
            for (item, compiled) in batch.iter().zip(parallel::map(host.jobs, batch, compile)) {
                then(item, compiled)?;
            }
        }
        Ok(())
    }

    pub fn judge(&self, source: &Path, compiled: &Result<Compiled>, depth: Depth<'_>) -> Judgement {
        let Some(files) = compiled.iter().flatten().find_map(Program::outputs) else {
            return self.judge_on_all(source, compiled, depth);
        };
        let mut set = self.set.clone();
        set.tests.retain(|test| self.evaluator.rules().asks_output_for(&test.plan));
        outputs::warnings(source, files, &set)
            .into_iter()
            .for_each(|own| self.evaluator.programs.warn(own));
        Judge { set: &set, ..*self }.judge_on_all(source, compiled, Depth::EveryTest)
    }

    fn judge_on_all(
        &self,
        source: &Path,
        compiled: &Result<Compiled>,
        depth: Depth<'_>,
    ) -> Judgement {
        let (rules, is_whole) = (self.evaluator.rules(), self.set.is_whole);
        let mut judgement = Judgement::new(source, Ok(Verdict::Accepted));
        judgement.test_count = self.set.tests.len();
        let grade = compiled.as_ref().map_err(Error::clone).and_then(|compiled| match compiled {
            Ok(program) => {
                let runs = Runs::new(
                    self.evaluator,
                    self.set,
                    self.reproducer,
                    self.measured,
                    self.share,
                    program,
                );
                let mut evaluation = GroupEvaluation::new(&runs, depth);
                let grade = evaluation.run()?;
                (judgement.tests, judgement.groups) = (evaluation.tests, evaluation.groups);
                judgement.overtime = runs.overtime();
                Ok(grade)
            }
            Err(error) => {
                let failure = Failure::of_compile(error, self.reproducer.judge(source, None));
                Ok(Grade { verdict: failure.verdict, score: 0.0, failure: Some(Arc::new(failure)) })
            }
        });
        let Grade { verdict, score, failure } = match grade {
            Ok(grade) => grade,
            Err(error) => return Judgement { verdict: Err(error), ..judgement },
        };
        let whole = judgement.groups.first().and_then(|whole| whole.verdict);
        let is_rejected = rules.is_graded() && whole != Some(Verdict::Accepted);
        let (score, best) = (if is_rejected { 0.0 } else { score }, rules.best_score());
        let has_score = rules.is_scored()
            && is_whole
            && verdict != Verdict::JudgeError
            && !(is_rejected && rules.objective == Objective::Minimise);
        let falls_short = !is_whole || has_score && best.is_finite() && score != best;
        let failure = failure.filter(|_| verdict != Verdict::Accepted || falls_short);
        Judgement {
            verdict: Ok(failure.as_ref().map_or(verdict, |failure| failure.verdict)),
            graded: (rules.is_graded() && is_whole).then_some(verdict),
            score: has_score.then_some((score, best)),
            failure: failure.map(Arc::unwrap_or_clone),
            ..judgement
        }
    }
}
