//! `man`.

use std::io;

use clap_mangen::Man;
use serde_json::json;

use super::options::Context;
use super::status::Status;
use crate::report::json;
use crate::util::{Error, Result};

pub fn run(Context { console, .. }: &Context, commands: clap::Command) -> Result<Status> {
    let page = page(commands).map_err(|cause| Error::host(cause.to_string()))?;
    console.show_bytes(&page)?;
    console.result(String::new, || json!({ "page": json::text(&page) }))
}

/// One page for all the commands.
fn page(commands: clap::Command) -> io::Result<Vec<u8>> {
    let (whole, mut page) = (Man::new(commands.clone()), Vec::new());
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_options_section(&mut page)?;
    for command in commands.get_subcommands() {
        let (name, mut part) = (command.get_name(), Vec::new());
        let own = Man::new(command.clone().bin_name(format!("rinkside {name}")));
        own.render_synopsis_section(&mut part)?;
        own.render_description_section(&mut part)?;
        own.render_options_section(&mut part)?;
        own.render_extra_section(&mut part)?;
        let part =
            String::from_utf8_lossy(&part).replace(".SH EXTRA", ".PP").replace(".SH ", ".SS ");
        page.extend(format!(".SH \"RINKSIDE {}\"\n{part}", name.to_uppercase()).bytes());
    }
    let mut last = Vec::new();
    whole.render_extra_section(&mut last)?;
    page.extend(String::from_utf8_lossy(&last).replace(".SH EXTRA", ".SH \"EXIT STATUS\"").bytes());
    Ok(page)
}
