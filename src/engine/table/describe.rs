//! Describes options and their values in words.

use super::Table;
use super::row::{Action, Attributes, Effect, Kind, Literal, OptionInfo};
use super::value::Value;

impl Table {
    /// One effect of `info` in words, such as "sets -j to 1".
    pub fn describe_effect(&self, info: &OptionInfo, effect: &Effect) -> String {
        let target = self.option(effect.target);
        let name = target.name;
        let show = |info: &OptionInfo, number| info.describe_literal(Literal::Number(number));
        let mut text = match effect.action {
            Action::Set(n) if target.kind.is_boolean() => {
                format!("turns {name} {}", show(target, n))
            }
            Action::Set(number) => format!("sets {name} to {}", show(target, number)),
            Action::Or(bits) => format!("adds {bits:#x} to {name}"),
            Action::Pass => format!("passes {} to {name}", info.placeholder),
            Action::Enable(at) => {
                format!("adds +{} to {name}", target.kind.choices()[usize::from(at)].name)
            }
        };
        if let Some(when) = effect.when.filter(|&when| !info.kind.is_boolean() || when == 0) {
            text += &format!(", when {}", show(info, when));
        }
        if let Some(other) = effect.unless {
            text += &format!(", unless {} is on", self.option(other).name);
        }
        text
    }
}

impl OptionInfo {
    /// Every spelling with its value, such as `-j=N, --jobs=N`.
    pub fn usage(&self) -> String {
        if self.has(Attributes::POSITIONAL) {
            return self.name.into();
        }
        self.listed_spellings().map(|name| self.synopsis(name)).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn synopsis(&self, name: &str) -> String {
        // GNU programs write `-j 4` but `--jobs=4`.
        let is_apart =
            name.len() == 2 && self.attributes.contains(Attributes::SPACE | Attributes::JOINED);
        let (separator, value) = (if is_apart { " " } else { self.separator() }, self.placeholder);
        match self.kind {
            Kind::Flag => name.into(),
            Kind::Bool if self.has(Attributes::OPTIONAL) => name.into(),
            _ if self.has(Attributes::OPTIONAL) => format!("{name}[{separator}{value}]"),
            _ => format!("{name}{separator}{value}"),
        }
    }

    /// What usually stands between the name and the value: `=`, a space or nothing.
    pub fn separator(&self) -> &'static str {
        if self.has(Attributes::EQUALS) {
            "="
        } else if self.has(Attributes::SPACE) {
            " "
        } else {
            ""
        }
    }

    /// The values that it takes, in words.
    pub fn describe_values(&self, internal: bool) -> String {
        match self.kind {
            Kind::Flag => "no value".into(),
            Kind::Bool => "0 or 1".into(),
            Kind::Int { min, max } => format!("an integer from {min} to {max}"),
            Kind::Mask(_) => "a 32-bit mask".into(),
            Kind::Choice(choices) => {
                let offered = choices.iter().filter(|choice| internal || !choice.internal);
                format!("one of {}", offered.map(|c| c.name).collect::<Vec<_>>().join(", "))
            }
            Kind::Triple => format!("one to three integers from 1 to {}, with commas", u32::MAX),
            Kind::Text => "any text".into(),
            Kind::Path => "a path".into(),
            Kind::Macro => "text that starts with the name of a macro".into(),
            Kind::Name => "a name that starts with a letter".into(),
            Kind::Toggles { .. } => "+NAME, -NAME, +all or -all, with commas between".into(),
        }
    }

    /// The default, unless there is none or it goes without saying.
    pub fn describe_default(&self) -> Option<String> {
        let implicit = matches!(self.kind, Kind::Flag) || self.bare == Some(Literal::Number(1));
        let obvious = |default: &Literal| {
            self.kind.is_boolean() && implicit && *default == Literal::Number(0)
        };
        self.default.filter(|default| !obvious(default)).map(|value| self.describe_literal(value))
    }

    /// A default or bare value of this option, in words.
    pub fn describe_literal(&self, literal: Literal) -> String {
        Value::of_literal(&self.kind, literal).describe().into_owned()
    }
}
