//! Learns how a runtime splits a string into words: what it does with quotes, backslashes and
//! blanks.
//!
//! It builds a fixed list of test strings, the *witnesses*, and observes the macros and directories
//! that each gives. It then parses them under each possible set of rules, and keeps the set that
//! predicts the observations best.

use std::borrow::Cow;

use super::bench::Bench;
use super::draft::{self, Draft, Subject};
use super::faults;
use crate::engine::quoting::{Backslash, Blanks, DoubleQuotes, EmptyWords, SingleQuotes};
use crate::engine::{Quoted, Quoting};
use crate::live::Error;
use crate::live::observe::{self, Subject as Shown};
use crate::opencl::runtime::profile::{Condition, Fault, List, Outcome, Profile};
use crate::portability::Runtime;
use crate::{Parser, Stage};

/// Between them, these tell any two sets of rules apart. No word has only one letter, which some
/// runtimes refuse. A backslash in a name is followed by `q`, because `\q` is no C escape and so
/// keeps its letter in a string literal.
const WITNESSES: &[&str] = &[
    r#"-D "MA=pp qq""#,
    r#"-D MA="pp qq""#,
    r#"-D MA="qq""#,
    r#"-D MA=pp"qq"rr"#,
    r#"-D"MA=pp qq""#,
    r#""-DMA=pp qq""#,
    r#"-I "aa bb""#,
    r#"-I "inc""#,
    r#"-I "aa bb"/cc"#,
    r#""-w" -D MA=1"#,
    r#"-cl-std="CL1.2""#,
    "-D MA='qq'",
    "-D MA='pp qq'",
    "-I 'aa bb'",
    "-I o'neil -D MA=1",
    "-D MA=1\t-DMB=2",
    "-D MA=1\n-DMB=2",
    "-D MA=1\t-D MB=2",
    "-D MA=1\x0b-DMB=2",
    "-D MA\n-DMB",
    "-w\t-D MA=1",
    "-w\n-D MA=1",
    "-D MA=1 \t-DMB=2",
    "-I inc\t-DMA=1",
    "-D \"MA=pp\tqq\"",
    r"-D MA=pp\ qq",
    r"-I aa\ bb",
    r"-I w\q",
    r"-I w\\q",
    r"-I w\q\ -DMA=1",
    r#"-I "w\q\" -DMA=1"#,
    r#"-I "aa\ bb""#,
    r#"-D MA=\"qq\""#,
    r#"-D "MA=\"qq qq\"""#,
    r#"-D MA=1 "" -D MB=2"#,
    r#"-D MA="" -D MB=2"#,
    r#"-D MB=2 -I "aa bb"#,
];

const MACROS: [&str; 2] = ["MA", "MB"];

/// Every directory that a witness names under some set of rules.
const DIRECTORIES: &[&str] = &[
    "inc",
    "\"inc\"",
    " inc ",
    "aa bb",
    "\"aa bb\"",
    " aa bb ",
    "aa bb/cc",
    "'aa bb'",
    "'aa",
    "o'neil",
    r"w\q",
    r"w\\q",
    r"w\q\",
    r"aa\ bb",
];

/// What the runtime did with a witness, or what a set of rules predicts for it.
#[derive(PartialEq)]
struct Sight {
    is_accepted: bool,
    /// The macros and the directories, if they can be seen.
    input: Option<(Vec<Option<String>>, Vec<bool>)>,
}

impl Sight {
    /// The penalty for predicting `predicted` when `self` was observed. Calling a failing string
    /// accepted is the worst.
    fn cost(&self, predicted: &Self) -> u32 {
        match (self.is_accepted, predicted.is_accepted) {
            (false, true) => 3,
            (true, false) => 2,
            _ => u32::from(self.input.is_some() && self.input != predicted.input),
        }
    }
}

pub(super) fn learn(bench: &Bench<'_>, draft: &mut Draft) -> Result<(), Error> {
    // Windows takes a backslash for a separator, so several of these would be one directory.
    let usable = |path: &&str| {
        !(cfg!(windows) && path.contains('\\')) && observe::prepare(bench.compiler, path)
    };
    let directories: Vec<_> = DIRECTORIES.iter().copied().filter(usable).collect();
    let sights = bench.map(WITNESSES, |text| see(bench, text, &directories))?;
    let value =
        bench.look(r"-D MA=q\", &[Shown::Macro("MA")])?.and_then(|mut values| values.pop()?);
    draft.profile.joins_macro_lines =
        value.is_some_and(|value| value.contains("define")).then_some(true);
    faults::of_plain_words(bench, draft)?;

    let mut hidden = Vec::new();
    for (pattern, word) in [("-*", "-zork"), ("*", "zork")] {
        let outcome = bench.outcome(Stage::Build, &format!("-D MA=1\t{word}"))?;
        hidden.push((Subject::Option(pattern.into()), outcome));
    }
    let base = trial_profile(draft, &hidden);
    let read_by = |(first_check, quoting)| {
        draft::as_runtime(Profile { quoting, first_check, ..base.clone() })
    };
    let mut best = (u32::MAX, (None, Quoting::DEFAULT));
    for rules in every_choice() {
        let runtime = read_by(rules);
        let mut costs = WITNESSES
            .iter()
            .zip(&sights)
            .map(|(text, sight)| sight.cost(&predict(runtime, text, &directories)));
        let total = costs.try_fold(0, |sum, cost| Some(sum + cost).filter(|&sum| sum < best.0));
        best = total.map_or(best, |total| (total, rules));
        if best.0 == 0 {
            break;
        }
    }

    (draft.profile.first_check, draft.profile.quoting) = best.1;
    for (subject, outcome) in hidden.into_iter().filter(|_| best.1.0.is_some()) {
        draft.add_compiling(Some(Condition::Unchecked), subject, outcome);
    }
    let runtime = read_by(best.1);
    for (text, sight) in WITNESSES.iter().zip(&sights) {
        if sight.cost(&predict(runtime, text, &directories)) > 0 {
            let what = if sight.is_accepted { "is read in a way" } else { "fails in a way" };
            draft.unexplained.push(
                format!("{} {what} that the rules of quoting cannot express.", Quoted(text)).into(),
            );
        }
    }
    Ok(())
}

/// A profile with only the rules that the witnesses need, which is cheap to copy.
fn trial_profile(draft: &Draft, hidden: &[(Subject, Outcome)]) -> Profile {
    let mut trial = draft.clone();
    trial.facts.retain(|fact| match &fact.subject {
        Subject::Option(pattern) => ["-w", "-cl-std=CL1.2", "-*", "*"].contains(&&**pattern),
        _ => true,
    });
    for fault in [Fault::UnclosedQuote, Fault::MalformedDefinition] {
        trial.add_compiling(None, Subject::Fault(fault), Outcome::Fails);
    }
    for (subject, outcome) in hidden {
        trial.add_compiling(Some(Condition::Unchecked), subject.clone(), *outcome);
    }
    let profile = trial.finish();
    let rules = List(Cow::Borrowed(profile.rules.to_vec().leak()));
    Profile { rules, unexplained: List::default(), ..profile }
}

/// Every pair of rules to try, the simpler ones first: those of a runtime's own check of the
/// options, if it makes one, and those by which the string is split for the compiler.
fn every_choice() -> impl Iterator<Item = (Option<Quoting>, Quoting)> {
    use {Backslash as Slash, DoubleQuotes as Double};
    let plain = Quoting {
        blanks: Blanks::Space,
        double: Double::Anywhere,
        single: SingleQuotes::Nowhere,
        backslash: Slash::Text,
        empty_words: EmptyWords::Kept,
        end_closes_quote: false,
        trims_macros: true,
    };
    fn vary<T: Copy>(
        all: Vec<Quoting>,
        values: &[T],
        set: fn(Quoting, T) -> Quoting,
    ) -> Vec<Quoting> {
        values.iter().flat_map(|&value| all.iter().map(move |&rules| set(rules, value))).collect()
    }
    let singles = |all| {
        vary(all, &[SingleQuotes::Nowhere, SingleQuotes::Anywhere], |rules, single| Quoting {
            single,
            ..rules
        })
    };
    let slashes =
        |all, values| vary(all, values, |rules, backslash| Quoting { backslash, ..rules });
    let doubles = |all, values| vary(all, values, |rules, double| Quoting { double, ..rules });

    let all = doubles(
        vec![plain],
        &[
            Double::Anywhere,
            Double::InValues,
            Double::RoundWholeText,
            Double::RoundWholePath,
            Double::Separate,
            Double::BecomeSpaces,
            Double::Nowhere,
        ],
    );
    let all = slashes(
        singles(all),
        &[Slash::Text, Slash::Escapes, Slash::EscapesQuotes, Slash::EscapesSpaces],
    );
    let all = vary(
        all,
        &[Blanks::Space, Blanks::SpaceAndTab, Blanks::Any, Blanks::AnyEvenInQuotes],
        |rules, blanks| Quoting { blanks, ..rules },
    );
    let all =
        vary(all, &[false, true], |rules, end_closes_quote| Quoting { end_closes_quote, ..rules });
    let all = vary(
        all,
        &[EmptyWords::Kept, EmptyWords::Dropped, EmptyWords::EndString],
        |rules, empty_words| Quoting { empty_words, ..rules },
    );

    let checks = doubles(
        vec![Quoting { end_closes_quote: true, ..plain }],
        &[Double::InValues, Double::Anywhere],
    );
    let checks = slashes(singles(checks), &[Slash::Text, Slash::EscapesQuotes]);
    let checks = [None].into_iter().chain(checks.into_iter().map(Some));
    checks.flat_map(move |check| all.clone().into_iter().map(move |rules| (check, rules)))
}

fn see(bench: &Bench<'_>, text: &str, directories: &[&str]) -> Result<Sight, Error> {
    if !bench.accepts(Stage::Build, text)? {
        return Ok(Sight { is_accepted: false, input: None });
    }
    let subjects = MACROS
        .map(Shown::Macro)
        .into_iter()
        .chain(directories.iter().map(|path| Shown::Directory(path)));
    // An unclosed quote swallows the options that the runtime appends, so only success or failure
    // is compared.
    let is_open = text.matches('"').count() % 2 == 1;
    let input = bench.look(text, &subjects.collect::<Vec<_>>())?.filter(|_| !is_open).map(|seen| {
        let (macros, directories) = seen.split_at(MACROS.len());
        let macros = macros.iter().map(|value| value.as_deref().map(essence));
        (macros.collect(), directories.iter().map(Option::is_some).collect())
    });
    Ok(Sight { is_accepted: true, input })
}

fn predict(runtime: Runtime, text: &str, directories: &[&str]) -> Sight {
    let input = Parser::new().runtime(runtime).parse(text).ok().map(|options| {
        let read = options.preprocessor();
        let value = |name| Some(essence(&read.macros.get(name)?.as_ref()?.body.to_string()));
        let is_searched = |path: &&str| read.directories.iter().any(|one| one == path);
        (MACROS.map(value).into(), directories.iter().map(is_searched).collect())
    });
    Sight { is_accepted: input.is_some(), input }
}

/// A macro's value without what may change on its way through the build log: backslashes, blanks,
/// and any `#` directive that was joined to its end.
fn essence(value: &str) -> String {
    let before_next_line = value.split('#').next().unwrap_or(value);
    before_next_line.replace(|c: char| c == '\\' || c.is_whitespace(), "")
}
