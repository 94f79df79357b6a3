//! Moorea’s animation engine.
