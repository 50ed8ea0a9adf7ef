//! What `optdump run` reads: the messages of its layer, and records.
