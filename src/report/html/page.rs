//! What every page has around its body.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::util::{Digest, printable};

/// How every page starts, by which an earlier one is known.
pub const START: &str = "<!DOCTYPE html><html lang=\"en\" data-made-by=\"rinkside\">";
const STYLE: &str = include_str!("page.css");
pub const SCRIPT: &str = include_str!("page.js");

pub fn page(title: &str, body: &Markup) -> String {
    let script = BASE64_STANDARD.encode(Digest::of(SCRIPT.as_bytes()).0);
    let policy = format!(
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{script}'; base-uri 'none'; form-action 'none'"
    );
    let page = html! {
        (DOCTYPE)
        html lang="en" data-made-by="rinkside" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (printable(title)) }
                style { (PreEscaped(STYLE)) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}
