//! From a device to command lines.
