//! Emits the enums and flag sets of a table.

use heck::{ToShoutySnakeCase, ToUpperCamelCase};

use super::model::Table;
use super::names;
use super::row::Checked;
use super::schema::{Choice, Type};

/// A variant or flag: its Rust name, its spelling and its documentation.
struct Member {
    ident: String,
    name: String,
    doc: String,
}

pub(super) fn emit(table: &Table, is_opencl: bool) -> String {
    let mut rust = option_ids(table) + &buckets(table);
    rust.extend((!table.groups.is_empty()).then(|| groups(table)));
    rust.extend((is_opencl || !table.owners.is_empty()).then(|| owners(table)));
    rust.extend(table.rows.iter().filter(|row| !row.is_help).map(value_type));
    rust
}

/// A `doc` attribute for plain text, in which Markdown must find nothing to interpret.
pub(super) fn doc(code: &str, text: &str) -> String {
    let escape = |c: char| if "\\`*_[]<>#".contains(c) { format!("\\{c}") } else { c.into() };
    let text: String =
        text.split_whitespace().collect::<Vec<_>>().join(" ").chars().map(escape).collect();
    let colon = if text.is_empty() { "" } else { ": " };
    format!("#[doc = {:?}]\n", format!("`{code}`{colon}{text}"))
}

fn option_ids(table: &Table) -> String {
    let member = |Checked { row, id, .. }: &Checked| Member {
        ident: id.to_upper_camel_case(),
        name: row.name.clone(),
        doc: doc(&row.name, &row.help),
    };
    let about = "/// Names one option. `Display` and `FromStr` use its usual spelling.";
    enumeration("OptionId", about, table.rows.iter().map(member))
        + "
impl OptionId {
    /// The option's row of the table.
    pub fn info(self) -> &'static ::clopts::engine::OptionInfo {
        TABLE.option(self.row())
    }

    /// The option that a word starts with, in any of its spellings.
    pub fn find(word: &str) -> Option<Self> {
        TABLE.position(word).map(Self::of_row)
    }

    pub(crate) const fn row(self) -> ::clopts::engine::Row {
        self as ::clopts::engine::Row
    }

    pub(crate) fn of_row(row: ::clopts::engine::Row) -> Self {
        Self::ALL[usize::from(row)]
    }
}
"
}

fn buckets(table: &Table) -> String {
    if table.buckets.is_empty() {
        return String::new();
    }
    let members = table.buckets.iter().map(|bucket| Member {
        ident: bucket.name.to_upper_camel_case(),
        name: bucket.name.clone(),
        doc: doc(&bucket.name, &bucket.help),
    });
    enumeration("Bucket", "/// One of the argument lists that a result is split into.", members)
        + "
impl Bucket {
    /// The bucket's entry in the table.
    pub fn info(self) -> &'static ::clopts::engine::BucketInfo {
        &TABLE.buckets[self as usize]
    }
}
"
}

fn groups(table: &Table) -> String {
    let groups = table.groups.iter().map(|group| (&group.name, group.help.as_str()));
    row_flags("Group", "/// Named sets of options.", "groups", groups)
}

fn owners(table: &Table) -> String {
    let owners = table.owners.iter().map(|owner| (owner, ""));
    row_flags("Owners", "/// The vendors whose options the table knows.", "owner", owners)
}

/// Flags that each stand for a set of rows. A row has its own in the `field` of its detail.
fn row_flags<'a>(
    name: &str,
    about: &str,
    field: &str,
    list: impl Iterator<Item = (&'a String, &'a str)>,
) -> String {
    let members = list.map(|(member, help)| Member {
        ident: member.clone(),
        name: member.clone(),
        doc: doc(member, help),
    });
    flags(name, about, members)
        + &format!(
            "
impl {name} {{
    /// Whether the option belongs to any of these.
    pub fn holds(self, option: OptionId) -> bool {{
        option.info().detail.{field} & self.bits() != 0
    }}
}}
"
        )
}

fn value_type(Checked { row, id, .. }: &Checked) -> String {
    let member = |choice: &Choice| Member {
        ident: names::variant(choice),
        name: choice.name.clone(),
        doc: doc(&choice.name, &choice.help),
    };
    let (name, members) = (id.to_upper_camel_case(), row.kind.choices().iter().map(member));
    match row.kind {
        Type::Mask(_) => flags(&name, &format!("/// The bits of `{}`.", row.name), members),
        Type::Choice(_) | Type::Toggles { .. } => {
            enumeration(&name, &format!("/// The values of `{}`.", row.name), members)
        }
        _ => String::new(),
    }
}

/// A table may gain options, choices and buckets, so no enum is exhaustive for other crates.
fn enumeration(name: &str, about: &str, members: impl Iterator<Item = Member>) -> String {
    let variants: String =
        members.map(|Member { ident, name, doc }| format!("{doc}{ident} = {name:?},\n")).collect();
    format!(
        "\n::clopts::named_enum! {{\n{about}\n#[non_exhaustive]\npub enum {name} {{\n{variants}}}\n}}\n"
    )
}

fn flags(name: &str, about: &str, members: impl Iterator<Item = Member>) -> String {
    let constant = |(bit, Member { ident, doc, .. }): (usize, Member)| {
        format!("{doc}const {} = {:#x};\n", ident.to_shouty_snake_case(), 1_u32 << bit)
    };
    let constants: String = members.enumerate().map(constant).collect();
    format!(
        "
::clopts::engine::private::bitflags::bitflags! {{
{about}
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct {name}: u32 {{
{constants}}}
}}
"
    )
}
