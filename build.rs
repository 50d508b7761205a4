//! The binary embeds these folders, and Cargo does not see new files in them by itself.

fn main() {
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=problems/rink");
}
