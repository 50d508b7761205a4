//! Saying why a test is there.

use super::solutions::Solutions;
use crate::search::corpus::Feature;
use crate::util::text;

const MOST_REASONS: usize = 2;

/// The end of its name, and one line. `features` are what it adds, the most first.
pub fn explain(solutions: &Solutions, features: &[&Feature], origin: &str) -> (String, String) {
    let mut reasons: Vec<(&str, String)> = Vec::new();
    for (name, phrase) in features.iter().filter_map(|feature| reason(solutions, feature)) {
        let is_new = reasons.iter().all(|known| known.0 != name && known.1 != phrase);
        if reasons.len() < MOST_REASONS && is_new {
            reasons.push((name, phrase));
        }
    }
    let name = reasons.first().map_or("varied", |(name, _)| name).to_owned();
    let phrases = Vec::from_iter(reasons.into_iter().map(|(_, phrase)| phrase));
    let what = if phrases.is_empty() {
        "differs from the others".to_owned()
    } else {
        phrases.join(", and ")
    };
    (name, text::snippet(format!("It {what}. From {origin}.").as_bytes(), 400))
}

fn reason(solutions: &Solutions, feature: &Feature) -> Option<(&'static str, String)> {
    let guides = &solutions.guides;
    Some(match feature {
        Feature::Stops(target) => {
            let target = &solutions.targets[*target];
            (
                if target.is_mutant { "overflow" } else { "wrong-solution" },
                format!("stops {}", target.name),
            )
        }
        Feature::Basic(_) => ("largest", "is as large as the format allows".to_owned()),
        Feature::Smallest(_) => ("smallest", "is as small as the format allows".to_owned()),
        Feature::Sheared => {
            ("precision", "has large pairs of numbers in nearly the same ratio".to_owned())
        }
        Feature::Kills(guide, mutant) => {
            ("mutant", format!("stops {}", guides[*guide].describe(*mutant)))
        }
        Feature::Slows(guide, mutant, _) => {
            ("work", format!("is a hard case for {}", guides[*guide].describe(*mutant)))
        }
        Feature::Reaches(guide, site) => {
            ("branch", format!("reaches {}", guides[*guide].place_of_site(*site)))
        }
        Feature::Loads(guide, site) => {
            ("work", format!("runs {} most often", guides[*guide].place_of_site(*site)))
        }
        Feature::Pack => ("cases", "has many small cases".to_owned()),
        Feature::MostWork => ("work", "takes the most steps".to_owned()),
        Feature::LargestAnswer => ("answer", "has one of the largest answers".to_owned()),
        Feature::Answer(_, kind) => ("answer", format!("has an answer that starts with {kind}")),
        Feature::AnswerHas(kind) => ("answer", format!("has {kind} in its answer")),
        Feature::AnswerUpTo(_, kind) => {
            ("answer", format!("has {kind} as the largest in its answer"))
        }
        Feature::Threshold(..) | Feature::NearMiss(_) => {
            ("threshold", "is one step from another answer".to_owned())
        }
        Feature::Collision(key) => ("collision", format!("has two points with the same {key}")),
        Feature::Wraps(_, kind) => (
            "overflow",
            format!(
                "differs from an input with the answer {kind} by a multiple of 2^64 in a product"
            ),
        ),
        Feature::Bound(bound) => ("bound", format!("has {bound}")),
        Feature::Bounds(first, second) => ("bound", format!("has {first} with {second}")),
        Feature::Shape(shape, _) => ("shape", format!("has {shape}")),
        Feature::Path(_) | Feature::Edited(..) | Feature::Drawn(..) | Feature::Spends(..) => {
            return None;
        }
    })
}
