//! Builds the loader layer that `optdump` carries.

pub fn build() {}
