//! The profile while it is being learned. Each step adds *facts*, such as "this option is refused
//! at link", and facts with the same stages, condition and outcome are merged into the profile's
//! rules.

use super::bench::Bench;
use crate::engine::{Escaped, Quoting};
use crate::live::Error;
use crate::live::observe::Subject as Shown;
use crate::opencl::runtime::known::Known;
use crate::opencl::runtime::profile::{
    Call, Condition, FORMAT, Fault, List, Outcome, Profile, Rule, Text,
};
use crate::portability::Runtime;
use crate::{ClStd, Stage};

/// What a fact is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Option(String),
    InsideValue(String),
    Fault(Fault),
}

#[derive(Clone)]
pub(super) struct Fact {
    pub stage: Stage,
    pub when: Option<Condition>,
    pub subject: Subject,
    pub outcome: Outcome,
}

#[derive(Clone)]
pub(super) struct Draft {
    /// Everything but the rules.
    pub profile: Profile,
    pub facts: Vec<Fact>,
    pub unexplained: Vec<Text>,
    /// The languages that the runtime builds.
    pub languages: Vec<ClStd>,
    /// Whether the build log shows which macros the compiler got.
    pub shows_macros: bool,
    stages: Vec<Stage>,
}

impl Draft {
    pub(super) fn new(bench: &Bench<'_>, name: Option<&str>) -> Result<Self, Error> {
        let info = bench.compiler.info();
        let seen = bench.look("", &[Shown::Macro("__OPENCL_C_VERSION__")])?;
        let language = match seen.as_ref().map(|values| values[0].as_deref().map(str::as_bytes)) {
            Some(Some(&[major, minor, _])) => {
                format!("CL{}.{}", major as char, minor as char).parse().ok()
            }
            // `__OPENCL_C_VERSION__` exists only from OpenCL C 1.2 on.
            Some(None) => Some(ClStd::Cl11),
            _ => None,
        };
        let mut unexplained = Vec::new();
        if seen.is_none() {
            unexplained.push(Text::from(
                "The build log does not show macros, so only verdicts were measured. The default \
                 language is the specification's, and no silent misreading can be predicted.",
            ));
        }
        for stage in Stage::ALL.iter().filter(|stage| !bench.stages.contains(stage)) {
            let stand_in =
                if *stage == Stage::Link { "the specification's" } else { "those of build" };
            unexplained.push(
                format!("The {stage} call could not be made; its rules are {stand_in}.").into(),
            );
        }
        let version = Some(info.release()).filter(|text| !text.is_empty()).unwrap_or("0".into());
        let major = Text::from(version.split('.').next().unwrap_or(&version));
        let known_name = info.runtime().map(|runtime| runtime.profile().name.to_string());
        let profile = Profile {
            format: FORMAT,
            name: name
                .map(String::from)
                .or(known_name)
                .unwrap_or_else(|| slug(&info.platform))
                .into(),
            version: version.into(),
            covers: (major.clone(), major),
            platform: Escaped(&info.platform).to_string().into(),
            device: Some(info.kind()),
            evidence: Escaped(&bench.compiler.describe()).to_string().into(),
            score: None,
            unexplained: List::default(),
            default_language: language.unwrap_or(ClStd::Cl12).name().into(),
            refusal_codes: bench.refusal_codes.into(),
            quoting: Quoting::DEFAULT,
            first_check: None,
            joins_macro_lines: None,
            rules: List::default(),
            warnings: Text::default(),
            names: List::default(),
            filter: List::default(),
        };
        let (facts, languages, stages) = (Vec::new(), Vec::new(), bench.stages.clone());
        Ok(Self { profile, facts, unexplained, languages, shows_macros: seen.is_some(), stages })
    }

    /// Adds a fact, unless there is already one with the same stage, condition and subject.
    pub(super) fn add(
        &mut self,
        stage: Stage,
        when: Option<Condition>,
        subject: Subject,
        outcome: Outcome,
    ) {
        let is_same =
            |fact: &Fact| (fact.stage, &fact.when, &fact.subject) == (stage, &when, &subject);
        if !self.facts.iter().any(is_same) {
            self.facts.push(Fact { stage, when, subject, outcome });
        }
    }

    /// Adds a fact about the compiler, which building and compiling share.
    pub(super) fn add_compiling(
        &mut self,
        when: Option<Condition>,
        subject: Subject,
        outcome: Outcome,
    ) {
        for stage in [Stage::Build, Stage::Compile] {
            self.add(stage, when.clone(), subject.clone(), outcome);
        }
    }

    /// The language whose measurements are used for this one, to save builds: a nearly identical
    /// one if the runtime builds that, or else the language itself.
    fn stand_in(&self, language: ClStd) -> ClStd {
        let twin = match language {
            ClStd::Cl10 => ClStd::Cl11,
            ClStd::Cl31 => ClStd::Cl30,
            ClStd::Cpp10 | ClStd::Cpp2021 => ClStd::Cpp,
            other => other,
        };
        if self.languages.contains(&twin) { twin } else { language }
    }

    /// The languages in which macros are measured.
    pub(super) fn distinct_languages(&self) -> impl Iterator<Item = ClStd> {
        self.languages.iter().copied().filter(|&language| self.stand_in(language) == language)
    }

    /// The languages that share the measurements of `measured`, itself included.
    pub(super) fn alike(&self, measured: ClStd) -> impl Iterator<Item = ClStd> {
        self.languages.iter().copied().filter(move |&language| self.stand_in(language) == measured)
    }

    pub(super) fn finish(&self) -> Profile {
        let unexplained = self.unexplained.iter().cloned().collect();
        let mut profile = Profile { rules: self.rules(), unexplained, ..self.profile.clone() };
        profile.index_names();
        profile
    }

    /// The draft as a `Runtime`, for parsing strings by the facts known so far.
    pub(super) fn runtime(&self) -> Runtime {
        as_runtime(self.finish())
    }

    fn rules(&self) -> List<Rule> {
        let mut merged: Vec<(Vec<Call>, &Fact)> = Vec::new();
        for fact in &self.facts {
            let is_alike = |other: &Fact| {
                (&other.when, &other.subject, other.outcome)
                    == (&fact.when, &fact.subject, fact.outcome)
            };
            let index = merged.iter().position(|(_, other)| is_alike(other)).unwrap_or_else(|| {
                merged.push((Vec::new(), fact));
                merged.len() - 1
            });
            let calls = &mut merged[index].0;
            calls.push(fact.stage.into());
            calls.extend(
                (fact.stage == Stage::Build && !self.stages.contains(&Stage::Compile))
                    .then_some(Call::Compile),
            );
            calls.sort();
            calls.dedup();
        }
        let mut rules: Vec<Rule> = Vec::new();
        for (calls, Fact { when, subject, outcome, .. }) in merged {
            let is_alike =
                |rule: &Rule| (&*rule.at, &rule.when, rule.outcome) == (&calls[..], when, *outcome);
            let index = rules.iter().position(is_alike).unwrap_or_else(|| {
                let (options, inside_values, faults) = Default::default();
                let (at, when) = (calls.iter().copied().collect(), when.clone());
                rules.push(Rule { at, when, outcome: *outcome, options, inside_values, faults });
                rules.len() - 1
            });
            match subject {
                Subject::Option(pattern) => {
                    rules[index].options.0.to_mut().push(Text::from(&**pattern))
                }
                Subject::InsideValue(text) => {
                    rules[index].inside_values.0.to_mut().push(Text::from(&**text))
                }
                Subject::Fault(fault) => rules[index].faults.0.to_mut().push(*fault),
            }
        }
        rules.iter_mut().for_each(|rule| rule.options.0.to_mut().sort());
        // Rules with a condition are tried in order, so they keep the order of measuring.
        rules.sort_by_key(|rule| rule.when.is_none().then(|| (rule.outcome, rule.at.to_vec())));
        rules.into_iter().collect()
    }
}

pub(super) fn as_runtime(profile: Profile) -> Runtime {
    Known::new(profile.name.0.clone(), profile).leak()
}

/// A platform's name in small letters and dashes.
fn slug(platform: &str) -> String {
    let platform = platform.to_ascii_lowercase();
    let words =
        platform.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    Some(words.collect::<Vec<_>>().join("-"))
        .filter(|name| !name.is_empty())
        .unwrap_or("unnamed".into())
}
