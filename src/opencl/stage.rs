//! Which options each OpenCL call takes.

use super::{Group, OptionId};
use crate::engine::private::{Parsed, RowSet};
use crate::engine::problem::{Problem, Problems};
use crate::engine::{Code, Span};

/// `CL_BUILD_PROGRAM_FAILURE` and its kin, for each stage.
pub(crate) const BUILD_FAILURES: [i32; 3] = [-11, -15, -17];

/// The call that a string is given to.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    /// `clBuildProgram`.
    #[default]
    Build,
    /// `clCompileProgram`.
    Compile,
    /// `clLinkProgram`.
    Link,
}

impl Stage {
    /// Every stage.
    pub const ALL: &'static [Self] = <Self as strum::VariantArray>::VARIANTS;

    /// Whether the option is legal at this stage.
    pub fn takes(self, option: OptionId) -> bool {
        self.rows().contains(option.row())
    }

    /// The code that the standard gives to bad options.
    pub(crate) const fn cl_error(self) -> i32 {
        match self {
            Self::Build => -43,
            Self::Compile => -66,
            Self::Link => -67,
        }
    }

    #[inline]
    pub(crate) fn rows(self) -> RowSet {
        match self {
            Self::Build | Self::Compile => RowSet::ALL,
            Self::Link => (Group::LINK_EXECUTABLE | Group::LINK_LIBRARY).rows(),
        }
    }

    /// Reads the input under the standard's rules for this stage.
    #[inline]
    pub(super) fn read(self, parsed: &mut Parsed<'_>) -> Problems {
        let illegal = RowSet::ALL - self.rows();
        let mut errors = parsed.read(illegal, &mut |row, token, _| {
            illegal.contains(row).then(|| wrong_stage(OptionId::of_row(row), token.span))
        });
        if self == Self::Link {
            check_link_groups(parsed, &mut errors);
        }
        errors
    }
}

fn wrong_stage(option: OptionId, span: Span) -> Problem {
    Problem::new(Code::WrongStage, span, format!("`{option}` is not a link option"))
        .help("give it to clCompileProgram or clBuildProgram")
}

/// The rows that are legal only when linking a library.
pub(super) fn library_only() -> RowSet {
    Group::LINK_LIBRARY.rows() - Group::LINK_EXECUTABLE.rows()
}

/// A link makes either a library or an executable, and takes the options of that one alone.
pub(crate) fn check_link_groups(parsed: &Parsed<'_>, errors: &mut Problems) {
    let create = OptionId::CreateLibrary;
    let makes_library = parsed.is_given(create.row());
    let executable_only = Group::LINK_EXECUTABLE.rows() - Group::LINK_LIBRARY.rows();
    let misplaced = if makes_library { executable_only } else { library_only() };
    errors.extend((misplaced & parsed.state.given).iter().map(|row| {
        let option = OptionId::of_row(row);
        let (message, help) = if makes_library {
            let help = "give it to the link that makes the executable";
            (format!("`{option}` cannot be combined with `{create}`"), help.to_owned())
        } else {
            (format!("`{option}` is only for linking a library"), format!("add `{create}`"))
        };
        Problem::new(Code::Conflict, parsed.span(row), message).help(help)
    }));
}
