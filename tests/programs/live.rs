//! The commands that ask the installed runtimes.
