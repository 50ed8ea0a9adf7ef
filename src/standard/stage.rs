//! Which options each OpenCL call takes.

use super::layout::{LINK_EXECUTABLE, LINK_LIBRARY};
use crate::engine::{Code, OptionInfo, Parsed, Problem, Problems, occurrence, pass};

crate::named_enum! {
    /// The call that a string is given to.
    #[derive(Default)]
    pub enum Stage {
        /// `clBuildProgram`.
        #[default]
        Build = "build",
        /// `clCompileProgram`.
        Compile = "compile",
        /// `clLinkProgram`.
        Link = "link",
    }
}

impl Stage {
    /// Whether the option is legal at this stage.
    pub fn allows(self, option: &OptionInfo) -> bool {
        self != Self::Link || option.detail.groups & self.groups() != 0
    }

    /// The code that the standard gives to bad options.
    pub(crate) const fn cl_error(self) -> i32 {
        match self {
            Self::Build => -43,
            Self::Compile => -66,
            Self::Link => -67,
        }
    }

    /// The groups of the options that are legal, as a dialect has them.
    #[inline]
    pub(crate) const fn groups(self) -> u32 {
        match self {
            Self::Build | Self::Compile => 0,
            Self::Link => LINK_EXECUTABLE | LINK_LIBRARY,
        }
    }

    /// Reads the input under the standard's rules for this stage.
    #[inline(always)]
    pub(super) fn read(self, parsed: &mut Parsed<'_>, errors: &mut Problems) {
        if self == Self::Link {
            read_link(parsed, errors)
        } else {
            pass::read(parsed, None, errors)
        }
    }
}

#[inline(never)]
fn read_link(parsed: &mut Parsed<'_>, errors: &mut Problems) {
    let table = parsed.table;
    pass::read(
        parsed,
        Some(&mut |token, input| {
            let info = Some(table.option(token.row()?)).filter(|info| !Stage::Link.allows(info))?;
            let message = format!("`{}` is not a link option", token.written_name(info, input));
            Some(
                Problem::new(Code::WrongStage, token.span, message)
                    .help("give it to clCompileProgram or clBuildProgram"),
            )
        }),
        errors,
    );
    check_link_groups(parsed, errors);
}

/// Whether an option is legal only when linking a library.
pub(super) fn is_for_libraries(option: &OptionInfo) -> bool {
    option.detail.groups & Stage::Link.groups() == LINK_LIBRARY
}

/// A link makes either a library or an executable, and takes the options of that one alone.
pub(crate) fn check_link_groups(parsed: &Parsed<'_>, errors: &mut Problems) {
    const CREATE: &str = "-create-library";
    let makes_library = parsed.table.named(CREATE).is_some_and(|row| parsed.is_given(row));
    let misplaced = if makes_library { LINK_EXECUTABLE } else { LINK_LIBRARY };
    let is_misplaced =
        |&row: &_| parsed.table.option(row).detail.groups & Stage::Link.groups() == misplaced;
    errors.extend(parsed.given().filter(is_misplaced).map(|row| {
        let (option, span) = occurrence::last_written(parsed, row);
        let (message, help) = if makes_library {
            let help = "give it to the link that makes the executable";
            (format!("`{option}` cannot be combined with `{CREATE}`"), help.to_owned())
        } else {
            (format!("`{option}` is only for linking a library"), format!("add `{CREATE}`"))
        };
        Problem::new(Code::Conflict, span, message).help(help)
    }));
}
