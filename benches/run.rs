//! What `optdump run` costs a program.

fn main() {}
