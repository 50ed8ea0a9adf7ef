//! What the translator does beyond the rules that the table can state.

use nom::character::complete::{char, u32 as decimal};
use nom::combinator::all_consuming;
use nom::sequence::separated_pair;
use nom::{IResult, Parser};

use super::{Mode, OptionId, Options, TABLE};
use crate::engine::Code;
use crate::engine::escape::Quoted;
use crate::engine::problem::{Problem, Problems};

/// The number of address spaces that SPIR has.
const ADDRESS_SPACES: u32 = 10;

const NEEDS_A_FILE: &str = "the translator cannot read SPIR-V from standard input";

impl Options<'_> {
    pub(super) fn apply_rules(&mut self, errors: &mut Problems) {
        self.turn_on_counted_switches();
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

    pub(super) fn add_rule_warnings(&self, warnings: &mut Problems) {
        warnings.extend(self.forced_on.iter().map(|&option| {
            let message = format!("the translator turns `{option}` on whatever its value");
            self.problem(option, Code::Ignored, message).help("leave it out to keep it off")
        }));
        if self.lacks_input_file() {
            let message = format!("no input is named, and {NEEDS_A_FILE}");
            warnings.push(Problem::new(Code::MissingValue, Default::default(), message));
        }
    }

    pub(super) fn problem(&self, option: OptionId, code: Code, message: String) -> Problem {
        Problem::new(code, self.parsed().span(option as u8), message)
    }

    /// The translator counts how often these two are given, and never reads their values.
    fn turn_on_counted_switches(&mut self) {
        for (option, is_on) in [
            (OptionId::PreserveKernelArgTypes, self.preserve_kernel_arg_types()),
            (OptionId::EmitFunctionPtrAddrSpace, self.emit_function_ptr_addr_space()),
        ] {
            if self.is_given(option) && !is_on {
                let parsed: &mut super::Parsed<'_> = &mut self.parsed;
                parsed.state.store(&TABLE, &parsed.dialect, option as u8, 1);
                self.forced_on.push(option);
            }
        }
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
