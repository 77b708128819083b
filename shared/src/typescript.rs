//! Writes the TypeScript types of our results from their Rust types, so that they are defined once.

use std::{env, fs};

use ts_rs::{Config, TS};

use crate::{
    collection::{Decision, Described, Match, Member, Progress, Summary},
    model::{AlignedWord, Likeness, Note, Reason, Score, Thresholds, Verdict},
    scoring::{ScoredPair, Tally},
    table::{ErrorKind, Format, Place, Reading},
};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../web/js/asked-before.results.d.ts");
const HEADING: &str =
    "// Written from the Rust types by `UPDATE_TYPES=1 cargo test --lib typescript`.\n";

macro_rules! declarations {
    ($($shape:ty),*) => {
        [$(<$shape>::docs().unwrap_or_default() + "export " + &<$shape>::decl(&Config::new())),*]
    };
}

/// ts-rs runs fields together, and gives every comment three lines.
fn laid_out(declaration: &str) -> String {
    let text =
        declaration.replace("/**\n * ", "/** ").replace("\n */", " */").replace("\n * ", " ");
    let mut lines = Vec::new();
    for line in text.lines().map(str::trim) {
        if line.starts_with("/**") {
            lines.push(line.to_owned());
        } else {
            // A comma between fields comes before a name and its colon, or before the end.
            let parts = line.replace("{ ", "{\n").replace(", }", ",\n}");
            let breaks =
                |part: &str| part.split_once(' ').is_some_and(|(name, _)| name.ends_with(':'));
            let joined = parts.split(", ").fold(String::new(), |all, part| match all.is_empty() {
                true => part.into(),
                false => all + if breaks(part) { ",\n" } else { ", " } + part,
            });
            lines.extend(joined.lines().map(String::from));
        }
    }
    let opening = lines.iter().position(|line| line.starts_with("export")).unwrap();
    let indent = |at: usize| if at > opening && at + 1 < lines.len() { "  " } else { "" };
    lines.iter().enumerate().fold("\n".into(), |all, (at, line)| all + indent(at) + line + "\n")
}

#[test]
fn the_javascript_module_s_types_are_current() {
    let declarations = declarations![
        Verdict,
        Note,
        Score,
        Likeness,
        AlignedWord,
        Reason,
        Described,
        Match,
        Member,
        Decision,
        Thresholds,
        Summary,
        ScoredPair,
        Tally,
        Reading,
        Format,
        Progress,
        ErrorKind,
        Place
    ];
    let types = HEADING.to_owned() + &declarations.map(|own| laid_out(&own)).concat();
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(FILE, &types).unwrap();
    }
    assert!(fs::read_to_string(FILE).unwrap() == types, "{FILE} is out of date. {HEADING}");
}
