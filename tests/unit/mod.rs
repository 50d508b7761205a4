//! Tests of the judge's logic. They run no program: a fake sandbox calls closures instead.

mod advice;
mod expectations;
mod fake;
mod families;
mod scoring;
mod search;
mod time_limits;
