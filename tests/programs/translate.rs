//! `optdump translate`.
