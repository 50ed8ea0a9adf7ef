//! `optdump run`.
