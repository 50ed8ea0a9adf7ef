//! Macros that a runtime's parser lets through, but that make its clang fail.

use super::Runtime;
use super::profiles::Rule;
use crate::OptionId;
use crate::engine::Code;
use crate::engine::escape::Quoted;
use crate::engine::grammar::starts_macro;
use crate::engine::private::Parsed;
use crate::engine::problem::Problem;
use crate::opencl::preprocessor::{Definitions, split_name};

/// What lies between a macro's name and its `=`.
fn after_name(definition: &str) -> &str {
    let rest = split_name(definition).1;
    rest.split_once('=').map_or(rest, |(head, _)| head)
}

/// Why a definition is a syntax error.
pub(super) fn syntax_error(definition: &str) -> Option<&'static str> {
    let head = after_name(definition);
    if !starts_macro(definition.chars().next()) {
        Some("it does not start with a macro's name")
    } else if head.contains(['\n', '\r']) {
        Some("a line break follows the macro's name")
    } else {
        (head.starts_with('(') && !head.contains(')')).then_some("its parameter list is not closed")
    }
}

/// The definitions that earn a warning, which `-Werror` makes fatal unless `-w` hides it.
pub(super) fn fatal_warnings(
    runtime: Runtime,
    parsed: &Parsed<'_>,
) -> impl Iterator<Item = Problem> {
    let is_fatal =
        parsed.is_on(OptionId::WarningsAsErrors.row()) && !parsed.is_on(OptionId::NoWarnings.row());
    let mut definitions = Definitions::default();
    is_fatal.then(|| parsed.tokens()).into_iter().flatten().filter_map(move |token| {
        let (option, text) = (OptionId::of_row(token.row()?), token.value?.decode());
        let cause = match definitions
            .update(option, text.clone())
            .filter(|_| !runtime.has_rule(&Rule::RedefinesQuietly))
        {
            Some(earlier) => format!("it replaces {}", Quoted(&earlier)),
            None if option != OptionId::Define || syntax_error(&text).is_some() => return None,
            None if text.contains(['\n', '\r']) => "it holds a line break".into(),
            None if after_name(&text).starts_with(|c: char| c != '(' && !c.is_whitespace()) => {
                "no `=` follows its name".into()
            }
            None => return None,
        };
        let message = format!("with -Werror, {runtime} fails on {}: {cause}", Quoted(&text));
        Some(Problem::new(Code::BuildFails, token.span, message))
    })
}
