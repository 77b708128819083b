//! The patterns of `--exclude`, which match as those of a `.gitignore` do.

use glob::{MatchOptions, Pattern};

use super::page::PageError;

pub(super) struct Exclusions(Vec<Exclusion>);

struct Exclusion {
    typed: String,
    pattern: Pattern,
    is_used: bool,
}

impl Exclusions {
    pub fn new(patterns: &[String]) -> Result<Self, PageError> {
        let exclusion = |typed: &String| {
            let path = typed.replace('\\', "/");
            let path = path.trim_end_matches('/');
            // A bare name matches at any depth.
            let glob = if path.contains('/') { plain(path).into() } else { format!("**/{path}") };
            let failed = |error: glob::PatternError| {
                PageError::new(format!("--exclude {typed} is not a pattern: {}", error.msg))
            };
            let pattern = Pattern::new(&glob).map_err(failed)?;
            Ok(Exclusion { typed: typed.clone(), pattern, is_used: false })
        };
        patterns.iter().map(exclusion).collect::<Result<_, _>>().map(Self)
    }

    /// `path` counts from `folder`, which a pattern may start with. A pattern that matches one of
    /// the folders in the path matches the file.
    pub fn match_file(&mut self, folder: &str, path: &str) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let ends = || path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        let folder = folder.replace('\\', "/");
        let whole = |part: &str| format!("{}/{part}", folder.trim_end_matches('/'));
        let mut is_matched = false;
        for Exclusion { pattern, is_used, .. } in &mut self.0 {
            let matches = |part: &str| {
                pattern.matches_with(part, options)
                    || (!pattern.as_str().starts_with("**")
                        && pattern.matches_with(plain(&whole(part)), options))
            };
            if ends().any(|end| matches(&path[..end])) {
                (*is_used, is_matched) = (true, true);
            }
        }
        is_matched
    }

    pub fn unused(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|own| !own.is_used).map(|own| own.typed.as_str())
    }
}

fn plain(path: &str) -> &str {
    path.trim_start_matches("./").trim_start_matches('/')
}
