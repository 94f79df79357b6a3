//! Moorea’s exporters.
