//! What is shown of each test: the start of its input and answer, and a picture.

use super::prose::read_picture;
use crate::error::{Error, Kind, Result};
use crate::jury::Jury;
use crate::package::{Data, Input};
use crate::picture::Picture;
use crate::testset::{Test, TestSet};
use crate::{parallel, text};

/// For all the inputs together, and again for the answers.
const TEXT_BYTES: usize = 1 << 20;
const LEAST_TEXT_BYTES: usize = 60;
const MOST_TEXT_BYTES: usize = 8 << 10;
const MOST_PICTURES: usize = 200;
const ALL_PICTURES_BYTES: usize = 4 << 20;
const LARGEST_DRAWN_INPUT: usize = 64 << 10;

pub struct Card {
    pub name: String,
    pub origin: Option<String>,
    pub is_sample: bool,
    pub input: String,
    pub answer: String,
    pub picture: Option<Picture>,
}

pub fn of(jury: &Jury<'_>, set: &TestSet, warnings: &mut Vec<Error>) -> Result<Vec<Card>> {
    let share = (TEXT_BYTES / set.tests.len().max(1)).clamp(LEAST_TEXT_BYTES, MOST_TEXT_BYTES);
    let card = |test: &Test| {
        Ok(Card {
            name: test.plan.name.clone(),
            origin: test.origin(),
            is_sample: test.plan.sample,
            input: text::excerpt(&set.input(test)?, share),
            answer: text::excerpt(&set.answer(test)?, share),
            picture: None,
        })
    };
    let mut cards = parallel::try_map(jury.workshop.jobs, &set.tests, card)?;

    let pitfalls = jury.problem.solutions.iter().filter_map(|solution| solution.pitfall.as_ref());
    let witnesses =
        Vec::from_iter(pitfalls.flat_map(|pitfall| &pitfall.claims).map(|claim| &claim.test));
    let mut order = Vec::from_iter(0..cards.len());
    order.sort_by_key(|&index| (!cards[index].is_sample, !witnesses.contains(&&cards[index].name)));
    order.truncate(MOST_PICTURES);
    let progress = jury.workshop.progress;
    progress.stage("drawing", Some(order.len()));
    let draw = |rank: usize| Some((picture(jury, set, &set.tests[order[rank]]), progress.step()).0);
    let mut room = ALL_PICTURES_BYTES;
    // A visualizer that fails would do so, perhaps slowly, on every test.
    for (drawn, &index) in parallel::scan(jury.workshop.jobs, order.len(), draw, Result::is_err)
        .into_iter()
        .zip(&order)
    {
        match drawn {
            Ok(picture) => {
                cards[index].picture = picture.filter(|picture| picture.0.len() <= room);
                room -= cards[index].picture.as_ref().map_or(0, |picture| picture.0.len());
            }
            Err(error) if error.kind == Kind::Host => return Err(error),
            Err(error) => warnings.push(
                error.context(format_args!("no pictures from test `{}` on", cards[index].name)),
            ),
        }
    }
    Ok(cards)
}

fn picture(jury: &Jury<'_>, set: &TestSet, test: &Test) -> Result<Option<Picture>> {
    if let Input::Given(Data::File(path, _)) = &test.plan.input {
        let beside = ["svg", "png", "jpg", "jpeg"].map(|extension| path.with_extension(extension));
        let mut stored = beside.iter().filter(|path| path.is_file());
        if let Some(picture) = stored.find_map(|path| read_picture(jury.problem, path).ok()) {
            return Ok(Some(picture));
        }
    }
    let input = set.input(test)?;
    if input.len() > LARGEST_DRAWN_INPUT {
        return Ok(None);
    }
    match jury.visualize(&input, &set.answer(test)?)? {
        Some(printed) => Picture::of_file(&printed)
            .map(Some)
            .map_err(|why| Error::package(format!("what the visualizer printed {why}"))),
        None => Ok(jury.problem.spec().and_then(|spec| Picture::of_figures(&spec.figures(&input)))),
    }
}
