//! Reads a profile's file, and refuses one that would not do what it seems to say.

use std::collections::HashSet;
use std::fmt;

use ron::extensions::Extensions;

use super::filter::{self, Bits};
use super::{Condition, FORMAT, MAX_RULES, Names, Outcome, Profile, Rule, release};

/// The largest file that is read.
pub(crate) const MAX_BYTES: usize = 1 << 20;

/// A word is compared by this much of its start, so no pattern may be longer.
const MAX_PATTERN_BYTES: usize = 100;

/// Why a profile cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProfileError {
    line: Option<usize>,
    message: String,
}

impl ProfileError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    /// The line that is at fault, counted from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for ProfileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.iter().try_for_each(|line| write!(f, "line {line}: "))?;
        self.message.chars().try_for_each(|c| match c.is_control() {
            true => write!(f, "{}", c.escape_default()),
            false => write!(f, "{c}"),
        })
    }
}

impl std::error::Error for ProfileError {}

impl From<ron::error::SpannedError> for ProfileError {
    fn from(error: ron::error::SpannedError) -> Self {
        Self { line: Some(error.span.end.line), message: error.code.to_string() }
    }
}

/// The one field that every format has.
#[derive(serde::Deserialize)]
#[serde(rename = "Profile")]
struct Header {
    format: u32,
}

/// Reads and checks a profile. `is_option` says whether a word starts with an option of the table.
pub(crate) fn load(text: &str, is_option: fn(&str) -> bool) -> Result<Profile, ProfileError> {
    if text.len() > MAX_BYTES {
        return Err(ProfileError::new("a profile cannot be larger than 1 MiB"));
    }
    let text = &text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if text.trim().is_empty() {
        return Err(ProfileError::new("the profile is empty"));
    }
    let ron = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let parsed = ron.from_str::<Profile>(text);
    // A newer format is the likelier cause of whatever else is wrong.
    let format = parsed.as_ref().map(|profile| profile.format).ok();
    let format = format.or_else(|| Some(ron.from_str::<Header>(text).ok()?.format));
    let checker = Checker { text, is_option };
    checker.require(format.is_none_or(|format| format == FORMAT), "format", || {
        format!("this release reads format {FORMAT}; a newer clopts may read this profile")
    })?;
    let mut profile = parsed?;
    checker.heading(&profile)?;
    checker.rules(&profile.rules)?;
    profile.names.iter().try_for_each(|names| checker.names(names))?;
    profile.index_names();
    Ok(profile)
}

impl Profile {
    /// Works out the filter from the lists of names.
    pub(crate) fn index_names(&mut self) {
        let mut bits = [0; filter::WORDS];
        for entry in self.names.iter().flat_map(|names| names.list.split_ascii_whitespace()) {
            let name = entry.split_once('=').map_or(entry, |(name, _)| name);
            Bits::of(name.as_bytes()).add_to(&mut bits);
        }
        self.filter = bits.into_iter().filter(|_| !self.names.is_empty()).collect();
    }
}

struct Checker<'a> {
    text: &'a str,
    is_option: fn(&str) -> bool,
}

type Checked = Result<(), ProfileError>;

impl Checker<'_> {
    /// The parsed data has no positions, so the line is found by looking for `culprit` in the text.
    fn require(&self, holds: bool, culprit: &str, message: impl FnOnce() -> String) -> Checked {
        if holds {
            return Ok(());
        }
        let is_culprit = |line: &&str| line.contains(culprit) && !line.trim().starts_with("//");
        let lines = self.text.lines().zip(1..).filter(|(line, _)| is_culprit(line));
        Err(ProfileError { line: lines.last().map(|(_, number)| number), message: message() })
    }

    fn heading(&self, profile: &Profile) -> Checked {
        let Profile { name, version, covers, .. } = profile;
        let is_name_byte = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        self.require(!name.is_empty() && name.bytes().all(is_name_byte), "name:", || {
            "`name` must be small letters, digits and dashes".into()
        })?;
        for (field, release) in [("version", version), ("covers", &covers.0), ("covers", &covers.1)]
        {
            let is_number = !release.is_empty() && release::within(release) == &**release;
            self.require(is_number, field, || format!("`{field}` takes numbers such as \"7.1\""))?;
        }
        self.require(profile.covers(version), "covers", || {
            format!("`covers` leaves out the profile's own version, {}", &**version)
        })?;
        let mut prose = profile.unexplained.iter().chain([&profile.evidence, &profile.platform]);
        self.require(prose.all(|text| !text.contains(char::is_control)), "evidence", || {
            "`evidence`, `platform` and `unexplained` cannot hold control characters".into()
        })?;
        let (build, compile, link) = profile.refusal_codes;
        self.require(build < 0 && compile < 0 && link < 0, "refusal_codes", || {
            "an OpenCL error code is below zero".into()
        })?;
        let adds_up = profile.score.is_none_or(|score| {
            score.agreed.checked_add(score.false_accepts).is_some_and(|sum| sum <= score.strings)
        });
        self.require(adds_up, "score", || "the score counts more results than strings".into())?;
        self.language(&profile.default_language)
    }

    fn language(&self, language: &str) -> Checked {
        let option = format!("-cl-std={language}");
        self.require((self.is_option)(&option), &format!("\"{language}\""), || {
            format!("`{language}` is not a language such as CL1.2")
        })
    }

    fn rules(&self, rules: &[Rule]) -> Checked {
        self.require((1..=MAX_RULES).contains(&rules.len()), "rules", || {
            format!("a profile has from 1 to {MAX_RULES} rules")
        })?;
        let mut decided = HashSet::new();
        for (rule, number) in rules.iter().zip(1..) {
            let size = rule.options.len() + rule.inside_values.len() + rule.faults.len();
            self.require(size > 0 && !rule.at.is_empty(), "rules", || {
                format!("rule {number} needs a call in `at`, and something to decide on")
            })?;
            match &rule.when {
                Some(
                    Condition::After(pattern)
                    | Condition::Before(pattern)
                    | Condition::With(pattern),
                ) => self.pattern(pattern),
                Some(Condition::Language(language)) => self.language(language),
                Some(Condition::Unchecked) | None => Ok(()),
            }?;
            rule.options.iter().try_for_each(|pattern| self.pattern(pattern))?;
            let are_options = rule
                .inside_values
                .iter()
                .all(|text| matches!(text.as_bytes(), [b'-', b'a'..=b'z' | b'A'..=b'Z', ..]));
            self.require(are_options, "inside_values", || {
                format!("rule {number} has a text in `inside_values` that is not an option")
            })?;
            let quoted = |text: &super::Text| format!("\"{}\"", &**text);
            let subjects = (rule.options.iter().map(|pattern| (false, quoted(pattern))))
                .chain(rule.inside_values.iter().map(|text| (true, quoted(text))))
                .chain(rule.faults.iter().map(|fault| (false, format!("{fault:?}"))));
            for (is_inside, subject) in subjects {
                let mut is_new =
                    |&call| decided.insert((call, &rule.when, is_inside, subject.clone()));
                self.require(rule.at.iter().all(&mut is_new), &subject, || {
                    format!("rule {number} decides on {subject} again for the same call")
                })?;
            }
            let links = rule.at.iter().all(|&call| call == super::Call::Link);
            self.require(!links || rule.outcome != Outcome::Warns, "Warns", || {
                format!("rule {number} says that a link warns, but only a compiler does")
            })?;
        }
        Ok(())
    }

    fn pattern(&self, pattern: &str) -> Checked {
        let culprit = format!("\"{pattern}\"");
        let stem = pattern.strip_suffix(['*', '?']).unwrap_or(pattern);
        let words = pattern.split(' ');
        let is_valid = words.clone().count() <= 2
            && words.clone().all(|word| !word.is_empty())
            && !stem.contains(|c: char| c.is_control() || c == '*' || c == '?')
            && pattern.len() <= MAX_PATTERN_BYTES;
        self.require(is_valid, &culprit, || {
            format!("{culprit} is not one word or two, with `*` or `?` only at the end")
        })?;
        let name = stem.trim_end_matches([' ', '=']);
        self.require(!pattern.ends_with('?') || (self.is_option)(name), &culprit, || {
            format!("the table has no `{name}`, so it cannot check the value; write `*` for `?`")
        })
    }

    fn names(&self, names: &Names) -> Checked {
        self.require(!names.are.is_empty(), "are: []", || "`are` names no usage".into())?;
        names.languages.iter().try_for_each(|language| self.language(language))?;
        names.list.split_ascii_whitespace().try_for_each(|entry| {
            let name = entry.split_once('=').map_or(entry, |(name, _)| name);
            let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            self.require(is_name, entry, || format!("`{entry}` is not NAME or NAME=VALUE"))
        })
    }
}
