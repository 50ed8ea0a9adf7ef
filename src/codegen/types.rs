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

pub(super) fn emit(table: &Table) -> String {
    let mut rust = option_ids(table) + &buckets(table) + &groups(table) + &owners(table);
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
    let about =
        "/// Names one option. `Display` and `FromStr` use its usual spelling.\n#[non_exhaustive]";
    enumeration("OptionId", about, table.rows.iter().map(member))
        + "
impl OptionId {
    /// The option's row of the table.
    pub fn info(self) -> &'static ::clopts::engine::OptionInfo {
        TABLE.option(self as u8)
    }

    /// The option that a word starts with, in any of its spellings.
    pub fn find(word: &str) -> Option<Self> {
        TABLE.position(word).map(Self::at)
    }

    fn at(row: u8) -> Self {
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
    row_flags(table, "Group", "/// Named sets of options.", groups.collect(), |row, name| {
        row.row.groups.contains(name)
    })
}

fn owners(table: &Table) -> String {
    let owners = table.owners.iter().map(|owner| (owner, ""));
    row_flags(
        table,
        "Owners",
        "/// The vendors whose options the table knows.",
        owners.collect(),
        |row, name| row.owner.as_ref() == Some(name),
    )
}

/// Flags that each stand for a set of rows.
fn row_flags(
    table: &Table,
    name: &str,
    about: &str,
    list: Vec<(&String, &str)>,
    holds: fn(&Checked, &String) -> bool,
) -> String {
    if list.is_empty() {
        return String::new();
    }
    let sets: Vec<_> =
        list.iter().map(|(member, _)| table.row_set(|row| holds(row, member))).collect();
    let members = list.iter().map(|&(member, help)| Member {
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
        self.rows().contains(option as u8)
    }}

    #[inline]
    pub(crate) fn rows(self) -> ::clopts::engine::private::RowSet {{
        ::clopts::engine::private::RowSet::union_of(&[{}], self.bits())
    }}
}}
",
            sets.join(", ")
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

fn enumeration(name: &str, about: &str, members: impl Iterator<Item = Member>) -> String {
    let (mut variants, mut all) = (String::new(), String::new());
    for Member { ident, name, doc } in members {
        variants += &format!("{doc}#[strum(serialize = {name:?})]\n{ident},\n");
        all += &format!("Self::{ident}, ");
    }
    format!(
        "
{about}
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(::clopts::engine::private::strum::EnumString, ::clopts::engine::private::strum::IntoStaticStr)]
#[strum(crate = \"::clopts::engine::private::strum\")]
pub enum {name} {{
{variants}}}

impl {name} {{
    /// Every one, in the order of the table.
    pub const ALL: &'static [Self] = &[{all}];

    /// Its spelling.
    pub fn name(self) -> &'static str {{
        self.into()
    }}
}}

impl ::core::fmt::Display for {name} {{
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {{
        f.pad(self.name())
    }}
}}
"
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
