//! What is shown of each test: the start of its input and answer, and a picture.

use std::path::PathBuf;

use crate::host::{Call, attachment_path};
use crate::input::picture::Picture;
use crate::jobs::statement::read_picture;
use crate::judge::{Caching, Helpers};
use crate::problem::{Data, Helper, Input, Test, TestSet};
use crate::util::{Error, ErrorKind, Result, limits, parallel, text};

/// For all the inputs together, and again for the answers.
const TEXT_BYTES: usize = 1 << 20;
const LEAST_TEXT_BYTES: usize = 60;
const MOST_TEXT_BYTES: usize = 8 << 10;
const MOST_PICTURES: usize = 200;
const ALL_PICTURES_BYTES: usize = 4 << 20;
const LARGEST_DRAWN_INPUT: usize = 64 << 10;

pub struct Preview {
    pub name: String,
    pub origin: Option<String>,
    pub description: Option<String>,
    pub is_sample: bool,
    pub input: String,
    pub answer: String,
    /// Whether `input`, and `answer`, are the test's own bytes, with nothing cut or escaped.
    pub is_exact: [bool; 2],
    pub picture: Option<Picture>,
}

pub fn of(helpers: &Helpers<'_>, set: &TestSet, warnings: &mut Vec<Error>) -> Result<Vec<Preview>> {
    let share = (TEXT_BYTES / set.tests.len().max(1)).clamp(LEAST_TEXT_BYTES, MOST_TEXT_BYTES);
    let preview = |test: &Test| {
        let [(input, is_input_exact), (answer, is_answer_exact)] =
            [set.input(test)?, set.answer(test)?].map(|bytes| {
                let shown = text::excerpt(&bytes, share);
                let is_exact = shown.as_bytes() == &*bytes;
                (shown, is_exact)
            });
        Ok(Preview {
            name: test.plan.name.clone(),
            origin: test.origin(),
            description: test
                .plan
                .description
                .as_ref()
                .map(|own| text::snippet(own.as_bytes(), 600)),
            is_sample: test.plan.sample,
            input,
            answer,
            is_exact: [is_input_exact, is_answer_exact],
            picture: None,
        })
    };
    let mut previews = parallel::try_map(helpers.host.jobs, &set.tests, preview)?;

    let pitfalls =
        helpers.problem.solutions.iter().filter_map(|solution| solution.pitfall.as_ref());
    let witnesses =
        Vec::from_iter(pitfalls.flat_map(|pitfall| &pitfall.claims).map(|claim| &claim.test));
    let mut order = Vec::from_iter(0..previews.len());
    order.sort_by_key(|&index| {
        (!previews[index].is_sample, !witnesses.contains(&&previews[index].name))
    });
    order.truncate(MOST_PICTURES);
    let progress = helpers.host.progress;
    progress.stage("drawing", Some(order.len()));
    let draw =
        |rank: usize| Some((picture(helpers, set, &set.tests[order[rank]]), progress.step()).0);
    let mut room = ALL_PICTURES_BYTES;
    // A visualizer that fails would do so, perhaps slowly, on every test.
    for (drawn, &index) in
        parallel::scan(helpers.host.jobs, order.len(), draw, Result::is_err).into_iter().zip(&order)
    {
        match drawn {
            Ok(picture) => {
                previews[index].picture = picture.filter(|picture| picture.0.len() <= room);
                room -= previews[index].picture.as_ref().map_or(0, |picture| picture.0.len());
            }
            Err(error) if error.kind == ErrorKind::Host => return Err(error),
            Err(error) => warnings.push(
                error.context(format_args!("no pictures from test `{}` on", previews[index].name)),
            ),
        }
    }
    Ok(previews)
}

fn picture(helpers: &Helpers<'_>, set: &TestSet, test: &Test) -> Result<Option<Picture>> {
    if let Input::Given(Data::File(path, _)) = &test.plan.input {
        let beside = ["svg", "png", "jpg", "jpeg"].map(|extension| path.with_extension(extension));
        let mut stored = beside.iter().filter(|path| path.is_file());
        if let Some(picture) = stored.find_map(|path| read_picture(helpers.problem, path).ok()) {
            return Ok(Some(picture));
        }
    }
    let input = set.input(test)?;
    if input.len() > LARGEST_DRAWN_INPUT {
        return Ok(None);
    }
    let visualize = |path: &PathBuf| {
        let (arguments, answer) = ([attachment_path(0)], set.answer(test)?);
        let call =
            Call { attachments: &[&answer], ..helpers.programs.helper_call(&input, &arguments) };
        helpers.programs.output(Helper::Visualizer, path, call, Caching::Once)
    };
    let printed = helpers.problem.visualizer.as_ref().map(visualize).transpose()?;
    match printed.filter(|printed| !printed.trim_ascii().is_empty()) {
        Some(printed) => Picture::of_file(&printed, limits::PICTURE_BYTES)
            .map(Some)
            .map_err(|why| Error::package(format!("what the visualizer printed {why}"))),
        None => {
            Ok(helpers.problem.spec().and_then(|spec| Picture::of_figures(&spec.figures(&input))))
        }
    }
}
