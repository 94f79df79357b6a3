//! The sample projects.
