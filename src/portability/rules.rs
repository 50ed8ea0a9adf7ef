//! Applies a profile's rules while the engine reads a string.

use super::profiles::Rule;
use super::vet::Vet;
use super::{Runtime, macros};
use crate::engine::Code;
use crate::engine::private::{Parsed, RowSet};
use crate::engine::problem::{Problem, Problems};
use crate::opencl::stage;
use crate::{ClStd, OptionId, Owners, Stage};

impl Runtime {
    pub(super) fn rules(self, stage: Stage) -> impl Iterator<Item = &'static Rule> {
        let rules = self.profile().rules.iter();
        rules.filter(move |(stages, _)| stages.contains(&stage)).map(|(_, rule)| rule)
    }

    /// The rows that it has heard of, at any stage.
    pub(super) fn known_rows(self) -> RowSet {
        let mut rows = RowSet::ALL - (Owners::all() - self.profile().owners).rows();
        for (_, rule) in self.profile().rules {
            if let Rule::Also(options) = rule {
                options.iter().for_each(|option| rows.insert(option.row()));
            }
        }
        rows
    }

    pub(crate) fn read(self, stage: Stage, parsed: &mut Parsed<'_>) -> Problems {
        let mut vet = Vet::new(self, stage);
        let mut errors = parsed.read(RowSet::ALL, &mut |row, token, input| {
            vet.check(OptionId::of_row(row), token, input)
        });
        self.rules(stage).for_each(|rule| self.check_whole(rule, parsed, &mut errors));
        if self.compiles_at(stage) {
            errors.extend(macros::fatal_warnings(self, parsed));
        }
        errors
    }

    /// The values to which a rule limits an option.
    pub(super) fn listed_values(
        self,
        option: OptionId,
        stage: Stage,
    ) -> impl Iterator<Item = &'static str> {
        self.rules(stage).flat_map(move |rule| match *rule {
            Rule::Values(limited, values) if limited == option => values.iter().copied(),
            _ => [].iter().copied(),
        })
    }

    /// Whether a real compiler gets the options of this stage.
    pub(super) fn compiles_at(self, stage: Stage) -> bool {
        stage != Stage::Link && Self::MEASURED.contains(&self)
    }

    pub(super) fn has_rule(self, wanted: &Rule) -> bool {
        self.profile().rules.iter().any(|(_, rule)| rule == wanted)
    }

    pub(crate) fn joins_macro_lines(self) -> bool {
        self.has_rule(&Rule::JoinsMacroLines)
    }

    /// The rules that need the final values.
    fn check_whole(self, rule: &Rule, parsed: &Parsed<'_>, errors: &mut Problems) {
        let given = |option: OptionId| parsed.is_given(option.row());
        let language = || parsed.number(OptionId::ClStd.row()).map(|at| ClStd::ALL[at as usize]);
        let (option, condition, help) = match *rule {
            Rule::SeparateLinkGroups => return stage::check_link_groups(parsed, errors),
            Rule::With(option, other) if given(option) && !given(other) => {
                (option, format!("without `{other}`"), format!("add `{other}`"))
            }
            Rule::NotInLanguage(option, refused)
                if given(option) && language() == Some(refused) =>
            {
                let help = "remove it, or compile with -cl-std=CL2.0 or later".into();
                (option, format!("when the language is {refused}"), help)
            }
            Rule::OneValue(option) if given(option) && has_two_values(parsed, option) => {
                let message = format!("{self} fails when `{option}` has two different values");
                return errors.push(Problem::new(
                    Code::BuildFails,
                    parsed.span(option.row()),
                    message,
                ));
            }
            _ => return,
        };
        let message = format!("{self} refuses `{option}` {condition}");
        errors.push(Problem::new(Code::Conflict, parsed.span(option.row()), message).help(help));
    }
}

fn has_two_values(parsed: &Parsed<'_>, option: OptionId) -> bool {
    let mut occurrences = parsed.tokens().filter(|token| token.row() == Some(option.row()));
    occurrences.any(|token| parsed.written_value(&token) != parsed.value(option.row()))
}
