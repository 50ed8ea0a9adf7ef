//! Enums whose variants have a spelling.

/// Declares an enum with `ALL`, `name`, `Display` and `FromStr`. Generated code uses it too.
#[doc(hidden)]
#[macro_export]
macro_rules! named_enum {
    (
        $(#[$about:meta])*
        $visibility:vis enum $enum:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $(#[$about])*
        $visibility enum $enum { $($(#[$doc])* $variant,)* }

        impl $enum {
            /// Every one, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];
            const SPELLINGS: &'static [&'static str] = &[$($name),*];

            /// Its spelling.
            pub const fn name(self) -> &'static str {
                Self::SPELLINGS[self as usize]
            }
        }

        impl ::core::convert::From<$enum> for &'static str {
            fn from(value: $enum) -> Self {
                value.name()
            }
        }

        impl ::core::fmt::Display for $enum {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.name())
            }
        }

        impl ::core::str::FromStr for $enum {
            type Err = $crate::engine::UnknownName;

            fn from_str(name: &str) -> ::core::result::Result<Self, $crate::engine::UnknownName> {
                $crate::engine::private::position_of(Self::SPELLINGS, name).map(|at| Self::ALL[at])
            }
        }
    };
}
