//! Fits how a collection's results are ranked and judged.
