//! A line of the file that `optdump run --record` writes.

#![no_main]

use clopts::watch::record::Record;

libfuzzer_sys::fuzz_target!(|line: &[u8]| {
    if let Ok(record) = Record::parse(line) {
        assert_eq!(Record::parse(&record.clone().into_line()), Ok(record));
    }
});
