//! The options of one OpenCL call, from the request to read them to the result.

use std::borrow::Cow;

use bstr::BString;

use super::{Error, Stage, layout, warnings};
use crate::engine::table::Selection;
use crate::engine::{
    Arg, Args, Diagnostics, Dialect, Input, Parsed, Problems, Row, Severity, Span, Table, Text,
    Unknown, items,
};

/// What a caller has chosen on a `Parser`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is a method of `Parser`")]
pub struct Settings {
    pub stage: Stage,
    pub internal: bool,
    pub unknown: Unknown,
    pub absent_owners: u32,
}

impl Settings {
    /// Those of `Parser::new`.
    pub const DEFAULT: Self =
        Self { stage: Stage::Build, internal: false, unknown: Unknown::Refuse, absent_owners: 0 };

    /// Asks for `input` to be read with these settings.
    #[inline(always)]
    pub fn request<'a>(self, table: &'static Table, input: Input<'a>) -> Request<'a> {
        let Self { stage, internal, unknown, absent_owners } = self;
        let dialect = Dialect {
            internal,
            unknown,
            absent_owners,
            groups: stage.groups(),
            ..Dialect::DEFAULT
        };
        Request { table, input, dialect, stage, compiler: Compiler::default() }
    }
}

/// Where a runtime's compiler gives the same options another meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Compiler {
    /// What it compiles without `-cl-std`, if that is not the table's default.
    pub language: Option<&'static str>,
    /// Whether a backslash at the end of a macro joins the next definition to it.
    pub joins_macro_lines: bool,
    /// The same for `??/`, C's trigraph for a backslash.
    pub reads_trigraphs: bool,
}

impl Compiler {
    /// A definition without its last backslash, if that joins the next definition to it.
    pub(super) fn continued_line(self, definition: &[u8]) -> Option<&[u8]> {
        let plain = definition.strip_suffix(b"\\").filter(|_| self.joins_macro_lines);
        plain.or_else(|| definition.strip_suffix(b"??/").filter(|_| self.reads_trigraphs))
    }
}

/// Input that is yet to be read, and everything that decides how.
pub struct Request<'a> {
    pub(crate) table: &'static Table,
    pub(crate) input: Input<'a>,
    pub(crate) dialect: Dialect,
    pub(crate) stage: Stage,
    pub(crate) compiler: Compiler,
}

impl<'a> Request<'a> {
    /// The settings of a parser that would make this request.
    pub fn settings(&self) -> Settings {
        let Dialect { internal, unknown, absent_owners, .. } = self.dialect;
        Settings { stage: self.stage, internal, unknown, absent_owners }
    }

    /// A result in which every option has its default, for a [`Reading`] to fill in.
    #[inline(always)]
    pub fn unread<const CELLS: usize>(self) -> Call<'a, [u64; CELLS]> {
        let Self { table, input, dialect, stage, compiler } = self;
        Call { stage, compiler, parsed: Parsed::unread(table, input, dialect) }
    }

    /// Reads the input as its author meant it.
    pub fn read<const CELLS: usize>(self) -> Result<Call<'a, [u64; CELLS]>, Diagnostics> {
        let mut call = self.unread();
        AsMeant.read(&mut call).map_err(|error| error.diagnostics)?;
        Ok(call)
    }
}

/// Whose rules a string is read by.
pub trait Reading: Copy {
    /// The value for what the author meant.
    const AS_MEANT: Self;

    /// Reads the input of an unread result.
    #[inline]
    fn read(self, call: &mut Call<'_>) -> Result<(), Error> {
        let mut errors = Problems::default();
        call.stage.read(&mut call.parsed, &mut errors);
        if errors.is_empty() {
            return Ok(());
        }
        Err(self.refuse(call.stage, errors.report(Severity::Error, &call.parsed.input)))
    }

    /// Adds the OpenCL code to errors.
    fn refuse(self, stage: Stage, diagnostics: Diagnostics) -> Error {
        Error { diagnostics, cl_error: stage.cl_error() }
    }

    /// The warnings, without those whose code has its bit in `muted`.
    fn warnings(self, call: &Call<'_>, muted: u64) -> Diagnostics {
        warnings::find(call, muted, &mut |_, _| {})
    }
}

/// The reading that gives what the author of a string meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AsMeant;

impl Reading for AsMeant {
    const AS_MEANT: Self = Self;
}

/// The options of one call, in any OpenCL table. Generated code wraps it in typed methods.
#[derive(Clone)]
pub struct Call<'a, Cells: ?Sized = [u64]> {
    pub(crate) stage: Stage,
    pub(crate) compiler: Compiler,
    pub(crate) parsed: Parsed<'a, Cells>,
}

impl<const CELLS: usize> Call<'_, [u64; CELLS]> {
    /// Takes a copy of the input.
    pub fn into_owned(self) -> Call<'static, [u64; CELLS]> {
        Call { stage: self.stage, compiler: self.compiler, parsed: self.parsed.into_owned() }
    }
}

impl<'a> Call<'a> {
    /// The values.
    #[inline(always)]
    pub fn parsed(&self) -> &Parsed<'a> {
        &self.parsed
    }

    /// The arguments of the bucket at a position.
    #[inline(always)]
    pub fn bucket(&self, position: usize) -> Args<'_> {
        let table = self.parsed.table;
        let is_whole = position == layout::LINK && self.stage == Stage::Link;
        Args::new(
            &self.parsed,
            if is_whole { &table.index.everything } else { &table.buckets[position].selection },
        )
    }

    /// The words that were handed back.
    pub fn unknown(&self) -> impl Iterator<Item = Cow<'_, [u8]>> {
        items::unknown_words(&self.parsed).map(Text::decode)
    }

    /// The name of the layer that a span lies in.
    pub fn layer_name(&self, span: Span) -> Option<&str> {
        self.parsed.input.layer_name(span.layer)
    }

    /// The name of the language that is compiled.
    pub fn language(&self) -> &'static str {
        let Some(row) = self.parsed.table.named("-cl-std") else { return "" };
        let chosen =
            || self.parsed.table.option(row).kind.choices().get(self.parsed.number(row)? as usize);
        let default = self.compiler.language.filter(|_| !self.parsed.state.is_set(row));
        default.or_else(|| Some(chosen()?.name)).unwrap_or_default()
    }

    /// Whether the table has a flag of this name, and that is on.
    pub(super) fn is_on(&self, name: &str) -> bool {
        self.parsed.table.named(name).is_some_and(|row| self.parsed.is_on(row))
    }

    /// Hands `visit` what a forwarded bucket gets from the options that accumulate, in order.
    pub(super) fn items_of(&self, position: usize, visit: impl FnMut(Arg<'_>)) {
        let selection =
            Selection { settings: &[], ..self.parsed.table.buckets[position].selection };
        Args::new(&self.parsed, &selection).for_each(visit);
    }

    /// The same as a list.
    pub(super) fn passed_to(&self, position: usize) -> Vec<BString> {
        let mut list = Vec::new();
        self.items_of(position, |argument| list.push(argument.into()));
        list
    }

    /// A request to read other input, in the default quoting, with the same settings.
    pub(crate) fn request<'i>(&self, input: Input<'i>) -> Request<'i> {
        let dialect = Dialect { quoting: Dialect::DEFAULT.quoting, ..self.parsed.dialect };
        Request {
            table: self.parsed.table,
            input,
            dialect,
            stage: self.stage,
            compiler: self.compiler,
        }
    }
}

/// The rows that a feature needs to tell from others, where the table has them.
#[derive(Clone, Copy)]
pub(super) struct PreprocessorRows {
    pub define: Option<Row>,
    pub undefine: Option<Row>,
    pub include: Option<Row>,
}

impl PreprocessorRows {
    pub(super) fn of(table: &Table) -> Self {
        Self { define: table.named("-D"), undefine: table.named("-U"), include: table.named("-I") }
    }
}
