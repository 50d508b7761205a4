//! End-to-end tests of the `rinkside` command. They are one binary, which links once.

mod auditing;
mod building;
mod checking;
mod exporting;
mod hardening;
mod interacting;
mod interrupts;
mod isolation;
mod judging;
mod kattis;
mod languages;
mod manifests;
mod polygon;
mod problems;
mod remembering;
mod rink;
mod scoring;
mod shrinking;
mod specs;
mod stressing;
mod support;
mod verdicts;
mod verifying;
mod warming;
