//! Applies a profile's rules while the engine reads a string.

use std::sync::OnceLock;

use super::profiles::Rule;
use super::vet::Vet;
use super::{Runtime, macros};
use crate::engine::{Code, Parsed, Problem, Problems, bits, occurrence, pass};
use crate::standard::{Call, stage};
use crate::{ClStd, OptionId, Owners, Stage};

/// One bit for each row of the table.
pub(super) type Rows = [u64; OptionId::ALL.len().div_ceil(64)];

impl Runtime {
    pub(super) fn rules(self, stage: Stage) -> impl Iterator<Item = &'static Rule> {
        let rules = self.profile().rules.iter();
        rules.filter(move |(stages, _)| stages.contains(&stage)).map(|(_, rule)| rule)
    }

    /// The rows that it has never heard of, at any stage.
    fn absent_rows(self) -> &'static Rows {
        static ROWS: [OnceLock<Rows>; Runtime::ALL.len()] = [const { OnceLock::new() }; _];
        let position =
            Self::MEASURED.iter().position(|&known| known == self).unwrap_or(Self::MEASURED.len());
        ROWS[position].get_or_init(|| {
            let (mut rows, foreign) = (Rows::default(), Owners::all() - self.profile().owners);
            let is_added = |option| {
                let mut rules = self.profile().rules.iter();
                rules.any(
                    |(_, rule)| matches!(rule, Rule::Also(options) if options.contains(option)),
                )
            };
            let absent = OptionId::ALL
                .iter()
                .filter(|&&option| foreign.holds(option) || option == OptionId::Help);
            absent
                .filter(|option| !is_added(option))
                .for_each(|option| bits::insert(&mut rows, option.row()));
            rows
        })
    }

    pub(crate) fn read(self, call: &mut Call<'_>) -> Problems {
        let Call { stage, compiler, parsed } = call;
        (parsed.dialect.quoting, parsed.dialect.absent_rows) = (self.quoting(), self.absent_rows());
        compiler.language = Some(self.default_language().name());
        compiler.joins_macro_lines = self.has_rule(&Rule::JoinsMacroLines);
        let (stage, mut vet) = (*stage, Vet::new(self, *stage));
        let mut errors = pass::read(parsed, Some(&mut |token, input| vet.check(token, input)));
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
                    occurrence::span(parsed, option.row()),
                    message,
                ));
            }
            _ => return,
        };
        let message = format!("{self} refuses `{option}` {condition}");
        errors.push(
            Problem::new(Code::Conflict, occurrence::span(parsed, option.row()), message)
                .help(help),
        );
    }
}

fn has_two_values(parsed: &Parsed<'_>, option: OptionId) -> bool {
    let mut occurrences = parsed.tokens().filter(|token| token.row() == Some(option.row()));
    occurrences.any(|token| parsed.written_value(&token) != parsed.value(option.row()))
}
