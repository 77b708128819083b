//! The questions of a site, from its HTML or Markdown pages.
