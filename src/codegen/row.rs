//! Checks one row on its own, and fills in what it leaves out.

use heck::ToShoutySnakeCase;

use super::error::Location;
use super::load::{Entry, Located, MAX_CHOICES, MAX_FLAGS};
use super::names::{self, Namespace};
use super::relations::Relations;
use super::schema::{Choice, Form, Literal, Need, Repeat, Row, Separator, Syntax, Type};

/// A value as the engine holds it. `Debug` prints the variants of the engine's `Literal`.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Constant {
    Number(i64),
    Text(String),
}

/// A row that is known to make sense.
pub(super) struct Checked {
    pub at: Location,
    /// As written, except that `Uint` and `Help` have become `Int` and `Choice`.
    pub row: Row,
    pub section: String,
    pub owner: Option<String>,
    pub id: String,
    pub is_help: bool,
    pub separators: Vec<Separator>,
    pub default: Option<Constant>,
    pub bare: Option<Constant>,
    pub relations: Relations,
}

impl Checked {
    pub(super) fn new(
        entry: Located<Entry>,
        syntax: Syntax,
        prefixes: &[String],
    ) -> Result<Self, String> {
        let Entry { mut row, section, owner } = entry.item;
        let is_help = row.kind == Type::Help;
        expand_shorthands(&mut row, syntax);
        check_spellings(&row)?;
        check_mix(&row)?;
        check_type(&row)?;
        let id = names::getter(&row, prefixes);
        if !is_help || id != "help" {
            names::check_getter(&id, !row.kind.choices().is_empty(), syntax == Syntax::OpenCl)?;
        }
        let convert = |field: &str, literal: &Option<Literal>| {
            let constant = literal.as_ref().map(|literal| constant(&row.kind, literal));
            constant.transpose().map_err(|problem| format!("`{field}`: {problem}"))
        };
        let off =
            row.kind.is_boolean() && (row.alias.is_empty() || row.is_synonym) && !accumulates(&row);
        Ok(Self {
            at: entry.at,
            default: convert("default", &row.default)?.or(off.then_some(Constant::Number(0))),
            bare: convert("bare", &row.bare)?,
            separators: separators(&row, syntax)?,
            relations: Relations::default(),
            row,
            section,
            owner,
            id,
            is_help,
        })
    }

    pub(super) fn is_alias(&self) -> bool {
        !self.row.alias.is_empty()
    }

    pub(super) fn accumulates(&self) -> bool {
        accumulates(&self.row)
    }

    pub(super) fn is_stored(&self) -> bool {
        (!self.is_alias() || self.row.is_synonym)
            && !matches!(self.row.repeat, Repeat::Each | Repeat::EachItem)
    }

    pub(super) fn is_optional(&self) -> bool {
        self.row.value == Some(Need::Optional)
    }

    pub(super) fn negated(&self) -> Option<String> {
        (self.row.form == Form::Negatable).then(|| names::negated(&self.row.name))
    }

    /// Each name, and whether it turns the option off.
    pub(super) fn spellings(&self) -> impl Iterator<Item = (String, bool)> + use<> {
        let name = (self.row.form != Form::Positional).then(|| self.row.name.clone());
        let positive = [name, self.row.long.clone()]
            .into_iter()
            .flatten()
            .chain(self.row.also.clone())
            .map(|name| (name, false));
        positive.chain(self.negated().map(|name| (name, true)))
    }
}

fn accumulates(row: &Row) -> bool {
    matches!(row.repeat, Repeat::Each | Repeat::EachItem | Repeat::EachAndLast)
}

fn expand_shorthands(row: &mut Row, syntax: Syntax) {
    let mut make_optional = |bare| {
        row.value.get_or_insert(Need::Optional);
        if row.value == Some(Need::Optional) {
            row.bare.get_or_insert(bare);
        }
    };
    match row.kind {
        Type::Uint => row.kind = Type::Int { min: 0, max: u32::MAX.into() },
        Type::Help => {
            make_optional(Literal::Text("public".into()));
            let tier = |name: &str| Choice { name: name.into(), ..Choice::default() };
            row.kind = Type::Choice(["public", "support", "all"].map(tier).into());
            row.placeholder.get_or_insert("TIER".into());
        }
        Type::Bool if syntax == Syntax::Llvm => make_optional(Literal::Bool(true)),
        _ => {}
    }
    for text in [Some(&mut row.help), row.deprecated.as_mut()].into_iter().flatten() {
        *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
}

fn check_spellings(row: &Row) -> Result<(), String> {
    if row.form != Form::Positional {
        names::check_spelling(&row.name)?;
    } else if !names::is_identifier(&row.name) {
        return Err("a positional option is named by a word with no dash, such as INPUT".into());
    }
    row.long.iter().chain(&row.also).try_for_each(|name| names::check_spelling(name))
}

fn check_mix(row: &Row) -> Result<(), String> {
    let (flag, alias) = (row.kind == Type::Flag, !row.alias.is_empty());
    let (negatable, positional) = (row.form == Form::Negatable, row.form == Form::Positional);
    let optional = row.value == Some(Need::Optional);
    let last_or_once = matches!(row.repeat, Repeat::Last | Repeat::Once);
    let takes_value = row.value.is_some() || row.separator.is_some() || row.placeholder.is_some();
    let toggles = matches!(row.kind, Type::Toggles { .. });
    let listable = row.kind.is_text() || matches!(row.kind, Type::Int { .. } | Type::Choice(_));
    let mistakes = [
        (row.help.is_empty(), "`help` is missing"),
        (flag && takes_value, "a flag has no `value`, `separator` or `placeholder`; set a `type`"),
        (negatable && !flag, "only a flag can be `Negatable`"),
        (negatable && row.name.len() < 3, "a `Negatable` name needs a prefix, as in -fNAME"),
        (positional && (flag || optional), "a positional option needs a `type` and is never bare"),
        (
            positional && (row.long.is_some() || !row.also.is_empty() || row.separator.is_some()),
            "a positional option has no `long` or `separator`",
        ),
        (row.bare.is_some() && !optional, "`bare` needs `value: Optional`"),
        (
            optional && row.bare.is_none() && last_or_once && !alias,
            "an optional value needs `bare`",
        ),
        (
            optional && row.bare.is_none() && row.repeat == Repeat::EachAndLast,
            "an optional value needs `bare`",
        ),
        (
            row.default.is_some() && (alias || accumulates(row)),
            "an alias or a list has no `default`",
        ),
        (
            alias && !(row.implies.is_empty() && row.to.is_none()),
            "an alias has no `implies` or `to`; put them on its target",
        ),
        (
            negatable && !last_or_once,
            "a `Negatable` flag has one final value, so it cannot accumulate",
        ),
        (alias && (negatable || !last_or_once), "an alias cannot be `Negatable` or accumulate"),
        (alias && !(flag || row.kind.is_text()), "an alias is a flag, or takes text"),
        (toggles && row.repeat != Repeat::EachItem, "`Toggles` needs `repeat: EachItem`"),
        (!(last_or_once || listable || toggles || flag), "this `type` cannot accumulate"),
        (
            flag && matches!(row.repeat, Repeat::EachItem | Repeat::EachAndLast),
            "a flag accumulates only with `Each`",
        ),
        (
            row.kind == Type::Macro && row.repeat == Repeat::EachItem,
            "a `Macro` may hold commas, so it cannot be `EachItem`",
        ),
        (
            row.ignore_case && !matches!(row.kind, Type::Choice(_)),
            "`ignore_case` is for a `Choice`",
        ),
        (
            row.to.is_none() && (row.prefix.is_some() || !row.except.is_empty()),
            "`prefix` and `except` need `to`",
        ),
        (negatable && row.prefix.is_some(), "a `Negatable` flag is forwarded by its own names"),
        (
            !row.overrides.is_empty() && !accumulates(row),
            "only an option that accumulates has `overrides`",
        ),
    ];
    mistakes.iter().find(|(made, _)| *made).map_or(Ok(()), |(_, message)| Err((*message).into()))
}

fn check_type(row: &Row) -> Result<(), String> {
    let limit = match row.kind {
        Type::Int { min, max } if min > max => {
            return Err(format!("the range {min} to {max} is empty"));
        }
        Type::Mask(_) => MAX_FLAGS,
        Type::Choice(_) | Type::Toggles { .. } => MAX_CHOICES,
        _ => return Ok(()),
    };
    if !(1..=limit).contains(&row.kind.choices().len()) {
        return Err(format!("this `type` lists 1 to {limit} names"));
    }
    let (mut spellings, mut variants) = (Namespace::default(), Namespace::default());
    for choice in row.kind.choices() {
        let (name, variant) = (&choice.name, names::variant(choice));
        if name.is_empty()
            || !name.bytes().all(|byte| byte.is_ascii_graphic() && !b",\"'\\`".contains(&byte))
        {
            return Err(format!("the choice `{name}` must be ASCII with no blank, comma or quote"));
        }
        let spelling = if row.ignore_case { name.to_ascii_lowercase() } else { name.clone() };
        spellings
            .claim(&spelling, String::new())
            .map_err(|_| format!("`{name}` is listed twice"))?;
        let is_variant = names::is_identifier(&variant) && variant.starts_with(char::is_uppercase);
        if !is_variant || variants.claim(&variant.to_shouty_snake_case(), String::new()).is_err() {
            return Err(format!(
                "`{variant}` cannot name the choice `{name}` in Rust; give it an `id`"
            ));
        }
    }
    Ok(())
}

fn separators(row: &Row, syntax: Syntax) -> Result<Vec<Separator>, String> {
    let optional = row.value == Some(Need::Optional);
    match &row.separator {
        None if row.kind == Type::Flag || row.form == Form::Positional => Ok(vec![]),
        None if syntax == Syntax::OpenCl || optional => Ok(vec![Separator::Equals]),
        // As in any GNU program, `-j4` is `-j 4`.
        None if syntax == Syntax::Gnu && row.name.len() == 2 => {
            Ok(vec![Separator::Equals, Separator::Space, Separator::Joined])
        }
        None => Ok(vec![Separator::Equals, Separator::Space]),
        Some(list) if list.is_empty() => Err("`separator` lists nothing".into()),
        Some(list) if optional && list.contains(&Separator::Space) => {
            Err("an optional value cannot follow a `Space`: the next word would be ambiguous"
                .into())
        }
        Some(list) => Ok(list.clone()),
    }
}

/// Checks a value that the table states for an option of type `kind`.
pub(super) fn constant(kind: &Type, literal: &Literal) -> Result<Constant, String> {
    let in_range = |value: i64, min: i64, max: i64| match (min..=max).contains(&value) {
        true => Ok(Constant::Number(value)),
        false => Err(format!("{value} is outside the range {min} to {max}")),
    };
    match (kind, literal) {
        (Type::Flag | Type::Bool, &Literal::Bool(on)) => Ok(Constant::Number(on.into())),
        (&Type::Int { min, max }, &Literal::Int(value)) => in_range(value, min, max),
        (Type::Mask(_), &Literal::Int(value)) => in_range(value, 0, u32::MAX.into()),
        (Type::Choice(choices), Literal::Text(name)) => {
            let position = choices.iter().position(|choice| choice.name == *name);
            let position = position.ok_or(format!("{literal} is not one of the choices"))?;
            Ok(Constant::Number(position as i64))
        }
        (_, Literal::Text(text)) if kind.is_text() => Ok(Constant::Text(text.clone())),
        _ => Err(format!("{literal} does not suit the option's `type`")),
    }
}
