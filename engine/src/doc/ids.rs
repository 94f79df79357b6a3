//! Typed ids. One counter serves them all, so each is unique in its whole document.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl From<u32> for $name {
            fn from(id: u32) -> Self {
                Self(id)
            }
        }
    )*};
}

ids! {
    /// Names a [`Layer`](super::Layer).
    LayerId,
    /// Names an [`Action`](super::Action).
    ActionId,
    /// Names a [`Texture`](super::Texture).
    TextureId,
    /// Names a [`Display`](super::Display).
    DisplayId,
    /// Names a [`Symbol`](super::Symbol).
    SymbolId,
    /// Names a [`Constraint`](super::Constraint).
    ConstraintId,
}

impl SymbolId {
    /// The scene.
    pub const ROOT: Self = Self(0);
}
