//! The limits of a Kattis package.

use std::time::Duration;

use super::domjudge::Setting;
use super::loader::Loader;
use crate::formats::format::DOMJUDGE_FILE;
use crate::problem::{ProblemLimits, TimeRule};
use crate::util::{Error, Result, limits};

const KEYS: [&str; 14] = [
    "code",
    "compilation_memory",
    "compilation_time",
    "memory",
    "output",
    "time_limit",
    "time_multiplier",
    "time_multipliers",
    "time_resolution",
    "time_safety_margin",
    "validation_memory",
    "validation_output",
    "validation_passes",
    "validation_time",
];
const USUAL_MEMORY_MIB: f64 = 2048.0;
const USUAL_OUTPUT_MIB: f64 = 8.0;
const USUAL_VALIDATION_SECONDS: f64 = 60.0;
const USUAL_PASSES: f64 = 2.0;
const LEGACY_TIME_FACTOR: f64 = 5.0;
const TIME_FACTOR: f64 = 2.0;

impl Loader<'_> {
    pub fn set_limits(&mut self) -> Result<()> {
        let given = self.config.get("limits");
        self.problem.warnings.extend(given.ignored_keys(&KEYS));
        self.problem.warnings.extend(
            given.get("time_multipliers").ignored_keys(&["ac_to_time_limit", "time_limit_to_tle"]),
        );
        let size = |key, usual: f64, most| {
            let size = given.get(key);
            ProblemLimits::mebibytes(size.positive()?.unwrap_or(usual).ceil() as u64, most)
                .map_err(|why| size.error(why))
        };
        let seconds = |key| {
            let time = given.get(key);
            time.positive()?.map(ProblemLimits::seconds).transpose().map_err(|why| time.error(why))
        };
        let time = self.time_limit(seconds("time_limit")?)?;
        let factor = given.get("time_multipliers").get("ac_to_time_limit").positive()?;
        let factor = factor.or(given.get("time_multiplier").positive()?);
        self.problem.time_rule = time.is_none().then_some(TimeRule {
            factor: factor.unwrap_or(if self.is_legacy { LEGACY_TIME_FACTOR } else { TIME_FACTOR }),
            step: given.get("time_resolution").positive()?.unwrap_or(1.0),
        });

        let limits = &mut self.problem.rules.limits;
        limits.allows_any_stderr = self.is_legacy;
        limits.time = time.unwrap_or(limits.time);
        limits.memory_mib = size("memory", USUAL_MEMORY_MIB, limits::MAX_MEMORY_MIB)?;
        limits.output_mib = Some(size("output", USUAL_OUTPUT_MIB, limits::MAX_OUTPUT_MIB)?);
        limits.helper_time =
            seconds("validation_time")?.or(Some(Duration::from_secs_f64(USUAL_VALIDATION_SECONDS)));
        Ok(())
    }

    pub fn passes(&self) -> Result<usize> {
        if !self.is("multi-pass") {
            return Ok(1);
        }
        let stated = self.config.get("limits").get("validation_passes").positive()?;
        Ok((stated.unwrap_or(USUAL_PASSES) as usize).max(2))
    }

    /// The legacy format has no place for a time limit, so contest systems have made their own.
    /// The first one counts.
    fn time_limit(&mut self, mut time: Option<Duration>) -> Result<Option<Duration>> {
        for (name, key) in [(".timelimit", ""), (DOMJUDGE_FILE, "timelimit")] {
            for Setting { value, place, .. } in
                self.settings_in(name)?.into_iter().filter(|own| own.key == key)
            {
                match (time, ProblemLimits::seconds(value.parse().unwrap_or(f64::NAN))) {
                    (None, own) => {
                        time = Some(own.map_err(|why| Error::package(why).at(Some(&place)))?)
                    }
                    (Some(first), own) if own != Ok(first) => {
                        self.warn(format!(
                            "{place}: this time limit is ignored, since another of {} s is stated",
                            first.as_secs_f64()
                        ));
                    }
                    _ => {}
                }
            }
        }
        Ok(time)
    }
}
