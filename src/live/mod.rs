//! Asks the OpenCL runtimes that are installed.
