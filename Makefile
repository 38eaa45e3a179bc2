# make              the library and the command, in build/
# make setup ...    first install Debian's packages, and then make the other goals
# make demo         check golden/, leave frames to look at, and catch a bug in a small game
# make test         the tests; ONLY=raster runs those whose path contains that
# make install      see docs/guides/install.md; also uninstall and dist
#
# Rules for one subject stand beside it, in the .mk files that are included at the end.

BUILD ?= build

# Each need is PROBE:PACKAGE: a header, a shared library, a file or a program, and Debian's package that has it.
BUILD_NEEDS := stdio.h:libc6-dev png.h:libpng-dev jpeglib.h:libjpeg-dev stb/stb_image.h:libstb-dev zlib.h:zlib1g-dev \
	isa-l/igzip_lib.h:libisal-dev libdeflate.h:libdeflate-dev expat.h:libexpat1-dev xxhash.h:libxxhash-dev microhttpd.h:libmicrohttpd-dev \
	X11/extensions/XTest.h:libxtst-dev webp/decode.h:libwebp-dev plist/plist.h:libplist-dev GL/glext.h:libgl-dev snappy-c.h:libsnappy-dev
GAME_NEEDS := Xvfb:xvfb libGL.so:libgl1 libEGL.so:libegl1 libEGL_mesa.so:libegl-mesa0 /usr/lib/*/dri/swrast_dri.so:libgl1-mesa-dri \
	/usr/lib/*/apitrace/wrappers/glxtrace.so:apitrace-tracers
DEMO_NEEDS := SDL2/SDL.h:libsdl2-dev
TEST_NEEDS := $(GAME_NEEDS) $(DEMO_NEEDS) love:love apitrace:apitrace xauth:xauth c++:g++ cmocka.h:libcmocka-dev jansson.h:libjansson-dev simde/x86/avx512.h:libsimde-dev \
	libOSMesa.so:libosmesa6 /usr/include/pixman-1:libpixman-1-dev \
	ffmpeg:ffmpeg parallel:parallel rsync:rsync xmllint:libxml2-utils /usr/lib/python3*/*-packages/jsonschema:python3-jsonschema \
	/usr/share/i18n/locales/de_DE:locales
packages_of = $(foreach need,$1,$(lastword $(subst :, ,$(need))))

# What `make setup` installs depends on the goals beside it: a demo needs no test tools. Alone, it prepares for the tests.
SETUP_GOALS := $(or $(filter-out setup,$(MAKECMDGOALS)),test)
PACKAGES ?= gcc $(call packages_of,$(BUILD_NEEDS) $(GAME_NEEDS)) \
	$(if $(filter demo test-install,$(SETUP_GOALS)),$(call packages_of,$(DEMO_NEEDS))) \
	$(if $(filter-out all demo install dist clean determinism% test-install,$(SETUP_GOALS)),$(call packages_of,$(TEST_NEEDS))) \
	$(if $(filter determinism%,$(SETUP_GOALS)),clang gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user musl-tools) \
	$(if $(filter test-install,$(SETUP_GOALS)),g++ git cmake pkg-config)

ifneq ($(filter setup,$(MAKECMDGOALS)),)

# The other goals go to a second make, so that even under -j none starts before its packages are there.
OTHER_GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: setup after-setup $(OTHER_GOALS)
setup:
	@missing=; for package in $(PACKAGES); do \
		dpkg-query -W -f '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || missing="$$missing $$package"; \
	done; \
	if [ -n "$$missing" ]; then \
		command -v apt-get >/dev/null || { echo "make setup needs apt; install the like of:$$missing" >&2; exit 1; }; \
		[ "$$(id -u)" = 0 ] && sudo= || sudo=sudo; \
		echo "Installing:$$missing"; \
		$$sudo apt-get update -qq && \
		$$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $$missing; \
	fi
after-setup: setup
	@$(MAKE) --no-print-directory $(OTHER_GOALS)
$(OTHER_GOALS): after-setup
	@:

else

CFLAGS ?= -O2 -g
# Whole-number constants are enums here, and recent clang objects to their meeting floats.
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 \
	$(if $(findstring clang,$(shell $(CC) --version 2>/dev/null)),-Wno-enum-float-conversion) $(if $(WERROR),-Werror)
# The same bits depend on these, so they come after a packager's CFLAGS and win. Optimising across files could move
# arithmetic out from between the calls of base/float_mode.h.
EXACT_FLAGS := -fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto
# No later flag undoes these when linking: they bring in start-up code that flushes denormals in the whole process.
without_fast_math = $(patsubst -Ofast,-O3,$(filter-out -ffast-math -funsafe-math-optimizations -ffp-model=fast -mdaz-ftz,$1))
override CFLAGS := $(call without_fast_math,$(CFLAGS))
override LDFLAGS := $(call without_fast_math,$(LDFLAGS))
SOURCE_FLAGS := -std=c11 -D_XOPEN_SOURCE=700 -Iinclude -Isrc -I$(BUILD)/generated
ALL_CFLAGS = $(SOURCE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXACT_FLAGS) -pthread -fPIC -fvisibility=hidden
LINK = $(CC) $(CFLAGS) $(EXACT_FLAGS) -pthread $(LDFLAGS)

CORE_LIBS := -lm -ldl
LIBRARY_LIBS := -lpng -ljpeg -lwebp -lplist-2.0 -lisal -ldeflate -lz -lexpat $(CORE_LIBS)
COMMAND_LIBS := -lmicrohttpd -lsnappy $(LIBRARY_LIBS)

# A kernel file's name says which instruction set it is built for; it is entered only if the CPU has that.
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
AVX2_FLAGS := -mavx2 -mfma -mbmi -mbmi2
AVX512_FLAGS := $(AVX2_FLAGS) -mavx512f -mavx512bw -mavx512dq -mavx512vl
isa_flags = $(if $(filter %_avx2.c,$1),$(AVX2_FLAGS))$(if $(filter %_avx512.c,$1),$(AVX512_FLAGS))
FOREIGN_KERNELS := $(if $(filter x86_64,$(MACHINE)),,%_avx2.c %_avx512.c) $(if $(filter aarch64,$(MACHINE)),,%_neon.c)

sources_in = $(filter-out $(FOREIGN_KERNELS),$(sort $(wildcard $(foreach room,$1,src/$(room)/*.c))))
objects_of = $(patsubst %.c,$(BUILD)/objects/%.o,$1)

# A room includes only rooms that come before it here. The core needs nothing but libc.
RENDER_ROOMS := render/image render/shader render/draw render/raster render/raster/vector render/pipeline render/gl render
FILE_ROOMS := file/io file/json file/codec/texture file/codec file/codec/png
ORACLE_ROOMS := oracle oracle/compare oracle/runner oracle/golden oracle/diagnose oracle/trace
SIMULATION_ROOMS := cocos/engine cocos/grid cocos/model cocos/node cocos/action cocos/stage
COCOS_ROOMS := $(SIMULATION_ROOMS) cocos/import cocos/import/gltf cocos/import/bundle cocos/import/obj cocos/trace cocos/scene cocos/race
GAME_ROOMS := game/glsl game/glsl/builtins game/state game/state/draw game/state/calls game/inspect game/apitrace game/record
TOOLS_ROOMS := tools/plugin tools/open tools/output tools/template tools/report tools/cases tools/suite tools/record tools/diff tools/explain tools/sweep tools/engines \
	tools/export tools/tune tools/bench tools/race tools/fit
COMMAND_ROOMS := cli cli/commands
CORE_ROOMS := base $(RENDER_ROOMS) $(SIMULATION_ROOMS)
LIBRARY_ROOMS := base $(RENDER_ROOMS) verify/range verify $(FILE_ROOMS) $(ORACLE_ROOMS) $(COCOS_ROOMS)
ROOMS := $(LIBRARY_ROOMS) $(GAME_ROOMS) $(TOOLS_ROOMS) $(COMMAND_ROOMS)

LIBRARY_OBJECTS := $(call objects_of,$(call sources_in,$(LIBRARY_ROOMS)))
TOOLS_OBJECTS := $(call objects_of,$(call sources_in,$(GAME_ROOMS) $(TOOLS_ROOMS)))
COMMAND_OBJECTS := $(call objects_of,$(call sources_in,$(COMMAND_ROOMS)))
LIBRARY := $(BUILD)/libgoldframe.a
CORE := $(BUILD)/libgoldframe-core.a
TOOLS := $(BUILD)/libgoldframe-tools.a
COMMAND := $(BUILD)/goldframe

VERSION := $(shell sed -n 's/.*define GF_VERSION "\(.*\)"/\1/p' include/goldframe/base.h)
# The file is named by its soname, so that installing it never replaces the library that older programs load.
SONAME := libgoldframe.so.1
SHARED := $(BUILD)/$(SONAME)

.PHONY: all demo clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:

all: $(LIBRARY) $(SHARED) $(COMMAND)

Q := $(if $(V),,@)
say = @mkdir -p $(@D); $(if $(V),,printf '  %-5s %s\n' $1 $(patsubst $(BUILD)/objects/%,%,$@))

# Writes a file only if its text has changed, so that what depends on it is rebuilt just then.
remember = @mkdir -p $(@D); printf '%s\n' '$(subst ','\'',$1)' | cmp -s - $@ || printf '%s\n' '$(subst ','\'',$1)' >$@

$(BUILD)/compiler: FORCE
	$(call remember,$(CC) $(ALL_CFLAGS) $(LDFLAGS))

$(BUILD)/sources: FORCE
	$(call remember,$(call sources_in,$(ROOMS)))

# $(call require,NEED ...) names what is missing, before the compiler can bury that in errors.
require = @missing=$$(CC='$(CC)' FLAGS='$(subst ','\'',$(CPPFLAGS) $(CFLAGS))' sh packaging/missing.sh $(foreach need,$1,'$(need)')); \
	[ -z "$$missing" ] || { echo "Missing packages:$$missing. Run 'make setup $(or $(MAKECMDGOALS),all)' to install them." >&2; exit 1; }; \
	mkdir -p $(@D); touch $@

$(BUILD)/has-packages:
	$(call require,$(BUILD_NEEDS))

# The whole of `make test` asks for all that it needs at once, before anything is built.
ifeq ($(filter test,$(MAKECMDGOALS))$(ONLY),test)
$(BUILD)/has-packages $(BUILD)/has-test-packages: | $(BUILD)/has-test-tools
$(BUILD)/has-test-tools:
	$(call require,$(BUILD_NEEDS) $(TEST_NEEDS))
endif

# src/cli/commands/NAME.c defines gf_command_NAME, and is found by its name alone.
$(BUILD)/generated/commands.inc: FORCE
	$(call remember,$(patsubst src/cli/commands/%.c,COMMAND(%),$(sort $(wildcard src/cli/commands/*.c))))

# Pages and shaders are kept as files of their own: #include "tools/x/page.js.inc" gives the bytes, for an initialiser.
EMBEDDED := $(patsubst src/%,$(BUILD)/generated/%.inc,$(wildcard $(foreach kind,html css js glsl in,src/*/*.$(kind) src/*/*/*.$(kind))))
$(EMBEDDED): $(BUILD)/generated/%.inc: src/%
	$(call say,EMBED)
	$(Q)od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

GENERATED := $(BUILD)/generated/commands.inc $(EMBEDDED)

$(BUILD)/objects/%.o: %.c $(BUILD)/compiler | $(GENERATED) $(if $(CORE_ONLY),,$(BUILD)/has-packages)
	$(call say,CC)
	$(Q)$(CC) $(ALL_CFLAGS) $(call isa_flags,$<) -MMD -MP -c $< -o $@

$(LIBRARY): $(LIBRARY_OBJECTS)
$(CORE): $(call objects_of,$(call sources_in,$(CORE_ROOMS)))
$(TOOLS): $(TOOLS_OBJECTS)
$(LIBRARY) $(CORE) $(TOOLS): $(BUILD)/sources
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

# A plugin calls the public API in the command itself, which therefore has all of it, and exports it.
$(COMMAND): $(COMMAND_OBJECTS) $(TOOLS) $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) -rdynamic $(COMMAND_OBJECTS) $(TOOLS) $(LIBRARY_OBJECTS) $(COMMAND_LIBS) $(LDLIBS) -o $@

$(SHARED): $(LIBRARY_OBJECTS) $(BUILD)/sources
	$(call say,LINK)
	$(Q)$(LINK) -shared -Wl,-soname,$(SONAME) $(LIBRARY_OBJECTS) $(LIBRARY_LIBS) $(LDLIBS) -o $@
	$(Q)ln -sf $(SONAME) $(@D)/libgoldframe.so

clean:
	rm -rf $(BUILD)

include packaging/install.mk demo/demo.mk
include $(sort $(wildcard tests/*.mk)) $(sort $(wildcard tests/*/*.mk tests/*/*/*.mk src/*/*.mk src/*/*/*.mk bench/*.mk docs/*.mk))
-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)

endif
