# The C library, and the generated docs. Everything else is plain cargo.
#
#     make                          build into target/c/{include,lib}
#     make install PREFIX=/usr      install there; DESTDIR and LIBDIR are honoured
#     make install TARGET=aarch64-unknown-linux-gnu CC=aarch64-linux-gnu-gcc PREFIX=...
#     make docs                     write the generated docs and man pages again

PREFIX ?= /usr/local
LIBDIR ?= lib
CARGO ?= cargo
PROFILE ?= release
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
TRIPLE := $(or $(TARGET),$(shell rustc --print host-tuple))
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)

# Raise ABI when a program that was built against an older header would break.
ABI := 0
STATIC := libclopts.a
COPY_STATIC := cp
ifneq ($(findstring windows,$(TRIPLE)),)
SHARED := clopts.dll
VERSIONED := $(SHARED)
SYSTEM_LIBS := kernel32 ntdll userenv ws2_32 dbghelp
ifneq ($(findstring msvc,$(TRIPLE)),)
STATIC := clopts.lib
IMPORT := clopts.dll.lib
else
IMPORT := libclopts.dll.a
endif
else ifneq ($(findstring apple,$(TRIPLE)),)
SHARED := libclopts.dylib
VERSIONED := libclopts.$(ABI).dylib
RUSTC_FLAGS := -C link-arg=-Wl,-install_name,@rpath/$(VERSIONED)
SYSTEM_LIBS := m
else
SHARED := libclopts.so
VERSIONED := libclopts.so.$(ABI)
RUSTC_FLAGS := -C link-arg=-Wl,-soname,$(VERSIONED)
SYSTEM_LIBS := $(if $(findstring android,$(TRIPLE)),,pthread) dl m
COPY_STATIC := CC="$(CC)" sh packaging/hide-symbols
endif
ifneq ($(and $(TARGET),$(filter-out default,$(origin CC))),)
RUSTC_FLAGS += -C linker=$(CC)
endif

# A folder of its own, so that this build and `cargo build` do not keep undoing each other.
BUILD := $(TARGET_DIR)/c-build
BUILT := $(BUILD)/$(if $(TARGET),$(TARGET)/)$(patsubst dev,debug,$(PROFILE))

FULL_PREFIX = $(abspath $(PREFIX))
FULL_LIBDIR = $(if $(filter /%,$(LIBDIR)),$(LIBDIR),$(FULL_PREFIX)/$(LIBDIR))
ROOT = $(DESTDIR)$(FULL_PREFIX)
LIB = $(DESTDIR)$(FULL_LIBDIR)
SPACE := $() $()
FILL = sed -e 's|@PREFIX@|$(FULL_PREFIX)|' -e 's|@LIBDIR@|$(FULL_LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
	-e 's|@STATIC@|$(STATIC)|' -e 's|@VERSIONED@|$(VERSIONED)|' -e 's|@IMPORT@|$(IMPORT)|' \
	-e 's|@SYSTEM_LIBS@|$(addprefix -l,$(SYSTEM_LIBS))|' \
	-e 's|@SYSTEM_LIBS_LIST@|$(subst $(SPACE),;,$(strip $(SYSTEM_LIBS)))|'

.PHONY: all libraries install docs

all:
	$(MAKE) install PREFIX="$(TARGET_DIR)/c" DESTDIR=

libraries:
	$(CARGO) rustc --profile $(PROFILE) --lib --no-default-features --features capi \
		--target-dir "$(BUILD)" $(if $(TARGET),--target $(TARGET)) \
		--crate-type staticlib,cdylib -- $(RUSTC_FLAGS)

install: libraries
	install -d "$(ROOT)/include" "$(LIB)/pkgconfig" "$(LIB)/cmake/clopts"
	install -m 644 include/clopts.h "$(ROOT)/include/"
	$(COPY_STATIC) "$(BUILT)/$(STATIC)" "$(LIB)/$(STATIC)"
ifdef IMPORT
	install -d "$(ROOT)/bin"
	install -m 755 "$(BUILT)/$(SHARED)" "$(ROOT)/bin/"
	install -m 644 "$(BUILT)/$(IMPORT)" "$(LIB)/"
else
	install -m 755 "$(BUILT)/$(SHARED)" "$(LIB)/$(VERSIONED)"
	ln -sf $(VERSIONED) "$(LIB)/$(SHARED)"
endif
	$(FILL) packaging/clopts.pc.in > "$(LIB)/pkgconfig/clopts.pc"
	$(FILL) packaging/clopts-config.cmake.in > "$(LIB)/cmake/clopts/clopts-config.cmake"
	$(FILL) packaging/clopts-config-version.cmake.in > "$(LIB)/cmake/clopts/clopts-config-version.cmake"

docs:
	$(CARGO) run -q -- manual options > docs/options.md
	$(CARGO) run -q -- manual llvm-spirv-options > docs/llvm-spirv-options.md
	$(CARGO) run -q -- manual matrix > docs/matrix.md
	$(CARGO) run -q -- manual man > man/optdump.1
	$(CARGO) run -q --bin cl_offline_compiler -- --man > man/cl_offline_compiler.1
