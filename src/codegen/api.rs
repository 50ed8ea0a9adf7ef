//! Emits the typed getters and setters.

use heck::ToUpperCamelCase;

use super::model::Table;
use super::row::Checked;
use super::schema::{Form, Type};
use super::types::doc;

const VALUE: &str = "::clopts::engine::Value";
const PRIVATE: &str = "::clopts::engine::private";
const COW: &str = "::std::borrow::Cow<'_, str>";

pub(super) fn emit(table: &Table, is_opencl: bool, embedded: bool) -> String {
    let rows = || table.rows.iter().enumerate().filter(|(_, row)| !row.is_help);
    let getters: String = rows().map(|(index, row)| getter(index, row)).collect();
    let setters: String = rows().map(|(index, row)| setter(index, row)).collect();
    let has = |name| table.rows.iter().any(|row| row.id == name);
    let parts = [
        (true, include_str!("templates/common.rs.in")),
        (!is_opencl, include_str!("templates/standalone.rs.in")),
        (!is_opencl && !embedded, include_str!("templates/no_rules.rs.in")),
        (!is_opencl && !table.buckets.is_empty(), include_str!("templates/buckets.rs.in")),
        (is_opencl, include_str!("templates/opencl_parser.rs.in")),
        (is_opencl, include_str!("templates/opencl_options.rs.in")),
        (is_opencl && !embedded, "\ntype Reading = ::clopts::standard::private::AsMeant;\n"),
        (is_opencl && has("define"), include_str!("templates/define.rs.in")),
        (is_opencl && has("cl_std"), include_str!("templates/language.rs.in")),
        (
            is_opencl && has("dump_flags") && has("dump_prefix"),
            include_str!("templates/dumps.rs.in"),
        ),
    ];
    let rust: String =
        parts.into_iter().filter(|(is_wanted, _)| *is_wanted).map(|(_, part)| part).collect();
    // Names come from options, so they need not follow Rust's conventions for methods.
    let allow = "#[allow(clippy::wrong_self_convention, clippy::should_implement_trait)]";
    rust + &format!(
        "\n/// One getter for each option. Text that is not UTF-8 is exact only in `value` and `each_value`.\n{allow}\nimpl Options<'_> {{\n{getters}}}\n\
         \n/// One setter for each option.\n{allow}\nimpl Builder {{\n{setters}}}\n"
    )
}

/// The narrowest usual integer type that holds the range.
fn integer_type(min: i64, max: i64) -> &'static str {
    match (u32::try_from(min).and(u32::try_from(max)), i32::try_from(min).and(i32::try_from(max))) {
        (Ok(_), _) => "u32",
        (_, Ok(_)) => "i32",
        _ => "i64",
    }
}

fn getter(index: usize, checked: &Checked) -> String {
    let Checked { id, row, .. } = checked;
    let (output, body) = match row.kind {
        _ if checked.is_alias() && !checked.is_stored() => return String::new(),
        _ if checked.is_stored() => stored_getter(index, checked),
        Type::Flag => ("bool".into(), format!("self.parsed().is_given({index})")),
        _ => list_getter(index, checked),
    };
    let doc = doc(&row.name, &row.help);
    format!("{doc}#[inline]\npub fn {id}(&self) -> {output} {{\n{body}\n}}\n")
}

/// The type and the body of the getter for one final value.
fn stored_getter(index: usize, checked: &Checked) -> (String, String) {
    let name = checked.id.to_upper_camel_case();
    let number = |conversion: &str| format!("self.parsed().number({index}){conversion}");
    let (output, body) = match checked.row.kind {
        Type::Flag | Type::Bool => return ("bool".into(), format!("self.parsed().is_on({index})")),
        Type::Int { min, max } => match integer_type(min, max) {
            "i64" => ("i64".into(), number("")),
            narrow => (narrow.into(), number(&format!(".map(|n| n as {narrow})"))),
        },
        Type::Mask(_) => {
            (name.clone(), number(&format!(".map(|n| {name}::from_bits_retain(n as u32))")))
        }
        Type::Choice(_) => (name.clone(), number(&format!(".map(|n| {name}::ALL[n as usize])"))),
        Type::Triple => ("[u32; 3]".into(), format!("self.parsed().triple({index})")),
        _ => (COW.into(), format!("self.parsed().text({index})")),
    };
    match checked.default {
        Some(_) => (output, body + ".expect(\"the option has a default\")"),
        None => (format!("Option<{output}>"), body),
    }
}

fn list_getter(index: usize, checked: &Checked) -> (String, String) {
    let name = checked.id.to_upper_camel_case();
    let items =
        |conversion: &str| format!("{PRIVATE}::values(self.parsed(), {index}).{conversion}");
    let parsed = items("filter_map(|item| item.into_text().parse().ok())");
    let (item, body) = match checked.row.kind {
        Type::Toggles { .. } => (
            name.as_str(),
            format!("{PRIVATE}::toggles(self.parsed(), {index}).map(|n| {name}::ALL[n])"),
        ),
        Type::Int { min, max } => (integer_type(min, max), parsed),
        Type::Choice(_) => (name.as_str(), parsed),
        _ => (COW, items(&format!("map({VALUE}::into_text)"))),
    };
    // Editions before 2024 capture the lifetime only if it is named.
    (format!("impl Iterator<Item = {item}> + '_"), body)
}

fn setter(index: usize, checked: &Checked) -> String {
    let Checked { id, row, .. } = checked;
    let name = id.to_upper_camel_case();
    let mut doc = doc(&row.name, &row.help);
    let (input, value) = match row.kind {
        Type::Flag if row.form != Form::Negatable => (String::new(), "Bool(true)".into()),
        Type::Flag | Type::Bool => ("bool".into(), "Bool(value)".into()),
        Type::Int { min, max } => match integer_type(min, max) {
            "i64" => ("i64".into(), "Int(value)".into()),
            narrow => (narrow.into(), "Int(value.into())".into()),
        },
        Type::Mask(_) => (name, "Int(value.bits().into())".into()),
        Type::Choice(_) => (name, "Choice(value.name())".into()),
        Type::Triple => ("[u32; 3]".into(), "Triple(value)".into()),
        Type::Toggles { .. } => {
            doc += "///\n/// Turns one name on or off, or all of them for `None`.\n";
            let toggle =
                format!("if on {{ '+' }} else {{ '-' }}, value.map_or(\"all\", {name}::name)");
            (
                format!("Option<{name}>, on: bool"),
                format!("Text(format!(\"{{}}{{}}\", {toggle}).into())"),
            )
        }
        _ => ("&str".into(), String::from("Text(value.to_owned().into())")),
    };
    let (parameter, value) = match input.as_str() {
        "" => (input, format!("Some({VALUE}::{value})")),
        _ if checked.is_optional() && checked.bare.is_none() => {
            (format!(", value: Option<{input}>"), format!("value.map(|value| {VALUE}::{value})"))
        }
        _ => (format!(", value: {input}"), format!("Some({VALUE}::{value})")),
    };
    format!(
        "{doc}pub fn {id}(&mut self{parameter}) -> &mut Self {{\n\
         self.draft.push({index}, {value});\nself\n}}\n"
    )
}
