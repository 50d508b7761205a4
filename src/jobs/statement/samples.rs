//! The samples as a statement shows them, with every pass and every line of a conversation.

use crate::host::{Speaker, Transcript};
use crate::judge::{Helpers, Locking, build_tests};
use crate::problem::{Data, Input, PlannedTest, ShownSample, TestCase, TestSet};
use crate::util::{Result, text};

const SAMPLE_BYTES: usize = 32 << 10;
const MOST_SAMPLES: usize = 30;
const PASS_BREAK: &str = "---";

pub struct Sample(pub Vec<Pass>);

pub enum Pass {
    Plain {
        input: String,
        answer: String,
    },
    /// The input is the interactor's secret, so this is what the two say.
    Dialogue(Vec<(Speaker, String)>),
}

impl Sample {
    /// Whether a block of code in the statement stands for it.
    pub fn is_shown_by(&self, code: &str) -> bool {
        matches!(&self.0[..], [Pass::Plain { input, .. }] if input.trim() == code.trim())
    }
}

/// Builds only those that are not stored with their answers.
pub fn of_plan(helpers: &Helpers<'_>, locking: Locking) -> Result<Vec<Sample>> {
    let problem = helpers.problem;
    let is_stored = |plan: &PlannedTest| {
        let shown = problem.shown_samples.get(&plan.name);
        let is_shown = shown.is_some_and(|own| {
            own.interaction.is_some() || own.input.is_some() && own.answer.is_some()
        });
        is_shown || matches!(plan.input, Input::Given(_)) && plan.answer.is_some()
    };
    let to_build = problem.tests.iter().filter(|plan| plan.sample && !is_stored(plan));
    let names = Vec::from_iter(to_build.map(|plan| plan.name.clone()));
    let set = (!names.is_empty()).then(|| build_tests(helpers, locking, &names)).transpose()?;
    of_set(helpers, set.as_ref())
}

pub fn of_set(helpers: &Helpers<'_>, set: Option<&TestSet>) -> Result<Vec<Sample>> {
    let problem = helpers.problem;
    let plans = problem.tests.iter().filter(|plan| plan.sample);
    let mut all = Vec::from_iter(plans.map(|plan| (&plan.name, Some(plan))));
    for name in problem.shown_samples.keys() {
        if all.iter().all(|(known, _)| *known != name) {
            all.insert(all.partition_point(|(known, _)| *known < name), (name, None));
        }
    }
    if all.len() > MOST_SAMPLES {
        helpers.programs.warn(format!("the statement shows only the first {MOST_SAMPLES} samples"));
    }
    let samples = all.into_iter().take(MOST_SAMPLES);
    samples.filter_map(|(name, plan)| sample(helpers, set, name, plan).transpose()).collect()
}

fn sample(
    helpers: &Helpers<'_>,
    set: Option<&TestSet>,
    name: &str,
    plan: Option<&PlannedTest>,
) -> Result<Option<Sample>> {
    let ShownSample { input, answer, interaction } =
        helpers.problem.shown_samples.get(name).cloned().unwrap_or_default();
    let shown = |bytes: Vec<u8>| {
        if bytes.len() > SAMPLE_BYTES {
            helpers.programs.warn(format!("the statement shows only the start of sample `{name}`"));
        }
        text::excerpt(&text::clean(bytes), SAMPLE_BYTES)
    };
    let read = |data: Option<&Data>| data.map(Data::read).transpose();
    if let Some(lines) = read(interaction.as_ref())? {
        return Ok(Some(of_interaction(&shown(lines))));
    }
    let [own_input, own_answer] = match (set.and_then(|set| Some((set, set.test(name)?))), plan) {
        (Some((set, test)), _) => {
            [set.input(test)?, set.answer(test)?].map(|own| Some(own.into_owned()))
        }
        (_, Some(PlannedTest { input: Input::Given(data), answer, .. })) => {
            [Some(data.read()?), read(answer.as_ref())?]
        }
        _ => [None, None],
    };
    let own_answer = own_answer.unwrap_or_default();
    let (is_replaced, kind) = (input.is_some(), &helpers.problem.rules.kind);
    let Some(input) = read(input.as_ref())?.or(own_input) else { return Ok(None) };
    if let Some(plan) = plan.filter(|_| !is_replaced && kind.traits().shows_exchange) {
        let case = TestCase::new(&input, &own_answer, &plan.settings.run);
        let Some(passes) = exchange(helpers, name, &case)? else { return Ok(None) };
        let pass = |(input, output, said): ExchangedPass| match said {
            Some(said) => of_interaction(&shown(lines_of(&said))).0,
            None => vec![Pass::Plain { input: shown(input), answer: shown(output) }],
        };
        return Ok(Some(Sample(passes.into_iter().flat_map(pass).collect())));
    }
    let answer = shown(read(answer.as_ref())?.unwrap_or(own_answer));
    Ok(Some(Sample(vec![Pass::Plain { input: shown(input), answer }])))
}

/// Its input, the output, and the conversation if it is one.
type ExchangedPass = (Vec<u8>, Vec<u8>, Option<Transcript>);

fn exchange(
    helpers: &Helpers<'_>,
    name: &str,
    case: &TestCase<'_>,
) -> Result<Option<Vec<ExchangedPass>>> {
    let (problem, programs) = (helpers.problem, &helpers.programs);
    let compiled = problem.reference.as_ref().map(|path| programs.compile_submission(path));
    let mut passes = Vec::new();
    let is_accepted = match compiled.transpose()? {
        Some(Ok(reference)) => helpers.evaluator.watch(&reference, case, &mut |case, pass| {
            passes.push((case.input.to_vec(), pass.run.stdout.clone(), pass.transcript.clone()))
        })?,
        _ => false,
    };
    let is_silent =
        |(.., said): &ExchangedPass| said.as_ref().is_some_and(|own| own.first.is_empty());
    if !is_accepted || passes.iter().all(is_silent) {
        programs.warn(format!(
            "sample `{name}` is not shown: that takes a reference which passes it in a few hundred exchanges"
        ));
        return Ok(None);
    }
    Ok(Some(passes))
}

fn lines_of(transcript: &Transcript) -> Vec<u8> {
    let line =
        |(speaker, text): &(Speaker, Vec<u8>)| [&[speaker.sign() as u8], &text[..], b"\n"].concat();
    transcript.lines().flat_map(line).collect()
}

fn of_interaction(text: &str) -> Sample {
    let line = |line: &&str| match line.strip_prefix('>') {
        Some(written) => (Speaker::Solution, written.to_owned()),
        None => (Speaker::Interactor, line.strip_prefix('<').unwrap_or(line).to_owned()),
    };
    let lines = Vec::from_iter(text.lines());
    let passes = lines.split(|line| line.trim_end() == PASS_BREAK);
    Sample(passes.map(|lines| Pass::Dialogue(lines.iter().map(line).collect())).collect())
}

/// As a Kattis package stores it.
pub fn interaction_of(
    helpers: &Helpers<'_>,
    set: &TestSet,
    plan: &PlannedTest,
) -> Result<Option<String>> {
    let marked = |sign: char, text: &str| {
        String::from_iter(text.lines().map(|own| format!("{sign}{own}\n")))
    };
    let pass = |pass: &Pass| match pass {
        Pass::Plain { input, answer } => marked('<', input) + &marked('>', answer),
        Pass::Dialogue(lines) => {
            lines.iter().map(|(who, own)| format!("{}{own}\n", who.sign())).collect()
        }
    };
    let sample = sample(helpers, Some(set), &plan.name, Some(plan))?;
    Ok(sample.map(|own| Vec::from_iter(own.0.iter().map(pass)).join(&format!("{PASS_BREAK}\n"))))
}
