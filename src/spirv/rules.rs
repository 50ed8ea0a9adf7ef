//! The checks and quirks of llvm-spirv's command line that the table's format cannot express.

use nom::character::complete::{char, u32 as decimal};
use nom::combinator::all_consuming;
use nom::sequence::separated_pair;
use nom::{IResult, Parser};

use super::{Mode, OptionId, Options};
use crate::engine::{Code, Parsed, Problem, Problems, Quoted, Value, occurrence};

/// The number of address spaces that SPIR has.
const ADDRESS_SPACES: u32 = 10;

const NEEDS_A_FILE: &str = "the translator cannot read SPIR-V from standard input";

/// The translator only tests whether these two were given, so even `=false` turns them on.
const COUNTED_SWITCHES: [OptionId; 2] =
    [OptionId::PreserveKernelArgTypes, OptionId::EmitFunctionPtrAddrSpace];

pub(super) fn apply_rules(options: &mut Options<'_>, errors: &mut Problems) {
    let parsed: &mut Parsed<'_> = &mut options.parsed;
    for row in COUNTED_SWITCHES.map(OptionId::row) {
        if parsed.is_given(row) {
            parsed.force_on(row);
        }
    }
    options.check_spec_const_syntax(errors);
    options.check_files_and_maps(errors);
}

pub(super) fn add_warnings(options: &Options<'_>, warnings: &mut Problems) {
    let parsed = options.parsed();
    let was_given_as_false = |option: &OptionId| {
        let last = parsed.tokens().filter(|token| token.row() == Some(option.row())).last();
        last.and_then(|token| parsed.written_value(&token)) == Some(Value::Bool(false))
    };
    warnings.extend(COUNTED_SWITCHES.into_iter().filter(was_given_as_false).map(|option| {
        let message = format!("the translator turns `{option}` on whatever its value");
        options.problem(option, Code::Ignored, message).help("leave it out to keep it off")
    }));
    if options.lacks_input_file() {
        let message = format!("no input is named, and {NEEDS_A_FILE}");
        warnings.push(Problem::new(Code::MissingValue, Default::default(), message));
    }
}

impl Options<'_> {
    fn check_files_and_maps(&self, errors: &mut Problems) {
        if self.lacks_input_file() && self.is_given(OptionId::Input) {
            let problem = self.problem(OptionId::Input, Code::InvalidValue, NEEDS_A_FILE.into());
            errors.push(problem.help("name a file; one that is called `-` is `./-`"));
        }
        let map = self.addrspace_map().filter(|_| self.reverse()).unwrap_or_default();
        let wrong = map.split(',').filter(|pair| !pair.is_empty() && !is_address_space_pair(pair));
        errors.extend(wrong.map(|pair| {
            let message = format!("{} is not FROM:TO, with FROM between 0 and 9", Quoted(pair));
            self.problem(OptionId::AddrspaceMap, Code::InvalidValue, message)
        }));
    }

    pub(super) fn problem(&self, option: OptionId, code: Code, message: String) -> Problem {
        Problem::new(code, occurrence::span(self.parsed(), option.row()), message)
    }

    fn lacks_input_file(&self) -> bool {
        let reads_spirv = !matches!(self.mode(), Mode::ToSpirv | Mode::Regularize);
        reads_spirv && self.input() == "-" && !self.version() && self.help().is_none()
    }
}

fn is_address_space_pair(text: &str) -> bool {
    let pair: IResult<_, _, ()> =
        all_consuming(separated_pair(decimal, char(':'), decimal)).parse(text);
    pair.is_ok_and(|(_, (from, _))| from < ADDRESS_SPACES)
}
