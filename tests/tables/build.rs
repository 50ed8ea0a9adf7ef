//! Generates each table of the tests.

use std::path::Path;
use std::{env, fs};

use clopts::codegen::Generator;

fn main() {
    Generator::new("../data/toy.ron").run();
    Generator::new("../data/released/options.def.ron").extend("../data/released/vendors.ron").run();
    Generator::standard()
        .vendor("NVIDIA")
        .pick("-W")
        .pick("-save-temps")
        .without("-x")
        .extend("../data/acme.ron")
        .run();

    let row = |n| match n % 2 {
        0 => format!("(name: \"--flag{n}\", to: \"out\", help: \"A flag.\"),\n"),
        _ => format!("(name: \"--number{n}\", type: Uint, to: \"out\", help: \"A number.\"),\n"),
    };
    let rows: String = (0..600).map(row).collect();
    let large = Path::new(&env::var_os("OUT_DIR").unwrap()).join("large.ron");
    let table = format!(
        r#"Table(format: 1, title: "Large", buckets: [(name: "out", help: "Everything.")],
        sections: [(title: "All", options: [{rows}])])"#
    );
    // Writing it afresh each time would make cargo run this script each time.
    if !fs::read_to_string(&large).is_ok_and(|old| old == table) {
        fs::write(&large, table).unwrap();
    }
    Generator::new(large).run();
}
