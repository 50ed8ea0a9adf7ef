# The C library, and the generated docs. Everything else is plain cargo.
#
#     make                          build into target/c/{include,lib}
#     make install PREFIX=/usr      install there; DESTDIR is honoured
#     make docs                     write the generated docs and man pages again

PREFIX ?= /usr/local
CARGO ?= cargo
TARGET := $(or $(CARGO_TARGET_DIR),target)
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)

# Raise ABI when a program that was built against an older header would break.
ABI := 0
ifeq ($(shell uname),Darwin)
SHARED := libclopts.dylib
VERSIONED := libclopts.$(ABI).dylib
NAME_FLAG := -Wl,-install_name,@rpath/$(VERSIONED)
else
SHARED := libclopts.so
VERSIONED := libclopts.so.$(ABI)
NAME_FLAG := -Wl,-soname,$(VERSIONED)
endif

# A folder of its own, so that this build and `cargo build` do not keep undoing each other.
BUILD := $(TARGET)/c-build
ROOT = $(DESTDIR)$(abspath $(PREFIX))

.PHONY: all libraries install docs

all:
	$(MAKE) install PREFIX="$(TARGET)/c" DESTDIR=

libraries:
	$(CARGO) rustc --release --lib --no-default-features --features capi --target-dir "$(BUILD)" \
		--crate-type staticlib,cdylib -- -C link-arg=$(NAME_FLAG)

install: libraries
	install -d "$(ROOT)/include" "$(ROOT)/lib/pkgconfig"
	install -m 644 include/clopts.h "$(ROOT)/include/"
	install -m 644 "$(BUILD)/release/libclopts.a" "$(ROOT)/lib/"
	install -m 755 "$(BUILD)/release/$(SHARED)" "$(ROOT)/lib/$(VERSIONED)"
	ln -sf $(VERSIONED) "$(ROOT)/lib/$(SHARED)"
	sed -e 's|@PREFIX@|$(abspath $(PREFIX))|' -e 's|@VERSION@|$(VERSION)|' include/clopts.pc.in \
		> "$(ROOT)/lib/pkgconfig/clopts.pc"

docs:
	$(CARGO) run -q -- manual options > docs/options.md
	$(CARGO) run -q -- manual llvm-spirv-options > docs/llvm-spirv-options.md
	$(CARGO) run -q -- manual matrix > docs/matrix.md
	$(CARGO) run -q -- manual man > man/optdump.1
	$(CARGO) run -q --bin cl_offline_compiler -- --man > man/cl_offline_compiler.1
