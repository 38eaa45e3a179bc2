# make determinism          builds in six ways, each of which must give golden/'s hashes; see docs/reference/limits.md
# make determinism/clang    one of them: gcc, O0, clang, packager, aarch64 or musl
# EVERY=10 draws one frame in ten, and the captures; the vertices of every frame are still compared.

EVERY ?= 1
GOLDEN_CASES = $(patsubst %/scene.json,%,$(wildcard golden/*/scene.json))
CHECK_GOLDENS := $(BUILD)/tests/determinism/check_goldens
CHECK_TRACE := $(BUILD)/tests/determinism/check_trace
CORE_SCENES := $(BUILD)/tests/determinism/core_scenes

$(CHECK_GOLDENS): $(call objects_of,tests/determinism/check_goldens.c tests/determinism/sums.c) $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(LIBRARY_LIBS) $(LDLIBS) -o $@

GL_OBJECTS := $(call objects_of,$(call sources_in,game/glsl game/glsl/builtins game/state game/state/draw game/state/calls) \
	$(addprefix src/game/apitrace/,stream.c reader.c player.c))
$(CHECK_TRACE): $(call objects_of,tests/determinism/check_trace.c) $(GL_OBJECTS) $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $^ -lsnappy $(LIBRARY_LIBS) $(LDLIBS) -o $@

$(CORE_SCENES): $(call objects_of,tests/determinism/core_scenes.c) $(CORE)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(CORE_LIBS) $(LDLIBS) -o $@

# What each way of building is asked. EMULATOR runs a program of that build.
.PHONY: same-core same-trace same-bits
same-core: $(CORE_SCENES)
	@sh tests/determinism/forbidden-calls.sh $(CORE)
	@$(EMULATOR) $< >$<.txt && diff tests/determinism/core_scenes.txt $<.txt
same-trace: $(CHECK_TRACE)
	@sh tests/determinism/forbidden-calls.sh $(LIBRARY) $(GL_OBJECTS)
	@$(EMULATOR) $< tests/game/apitrace/tour.trace | diff tests/determinism/tour.txt -
same-bits: $(CHECK_GOLDENS) same-core same-trace
	@$(EMULATOR) $< $(EVERY) $(GOLDEN_CASES)

ARM_LIBRARIES := $(BUILD)/arm-libraries
$(ARM_LIBRARIES)/unpacked: tests/determinism/arm-libraries.sh
	$(Q)sh $< $(@D) && touch $@

ARM_LIBDIR := $(ARM_LIBRARIES)/usr/lib/aarch64-linux-gnu
# tests/render/raster/raster.mk uses this build too.
ARM_BUILD := CC=aarch64-linux-gnu-gcc BUILD=$(BUILD)/arm CFLAGS=-O2 LDFLAGS=-L$(ARM_LIBDIR) \
	CPPFLAGS='-isystem $(ARM_LIBRARIES)/usr/include -isystem $(ARM_LIBRARIES)/usr/include/aarch64-linux-gnu'
# The packager's build is for the best that the machine can run: contraction needs FMA to do its harm.
PACKAGER_ARCH = $(if $(filter x86_64,$(MACHINE)),$(shell grep -qw avx2 /proc/cpuinfo && echo -march=x86-64-v3))

way/gcc := same-bits
way/O0 := same-bits CC=gcc BUILD=$(BUILD)/O0 CFLAGS=-O0
way/clang := same-bits CC=clang BUILD=$(BUILD)/clang CFLAGS=-O3
way/packager = same-bits CC=gcc BUILD=$(BUILD)/packager LDFLAGS=-ffast-math \
	CFLAGS='-Ofast $(PACKAGER_ARCH) -ffp-contract=fast -ffast-math -fassociative-math -freciprocal-math -flto'
way/aarch64 := same-bits $(ARM_BUILD) \
	EMULATOR='qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(ARM_LIBDIR)'
way/musl := same-core CORE_ONLY=1 CC=musl-gcc BUILD=$(BUILD)/musl CFLAGS=-O1

WAYS := $(addprefix determinism/,gcc O0 clang packager aarch64 musl)
.PHONY: determinism $(WAYS)
determinism: $(WAYS)
determinism/gcc: $(CHECK_GOLDENS) $(CHECK_TRACE) $(CORE_SCENES)
determinism/clang: $(BUILD)/has-clang
determinism/aarch64: $(BUILD)/has-arm $(ARM_LIBRARIES)/unpacked
determinism/musl: $(BUILD)/has-musl
$(WAYS): determinism/%:
	@mkdir -p $(BUILD)
	@$(MAKE) -s --no-print-directory $(way/$*) >$(BUILD)/determinism-$*.log || \
		{ grep -v '^  [A-Z]* ' $(BUILD)/determinism-$*.log; echo "FAILED: $@"; exit 1; }
	@echo "  PASS  $@ (scenes built in code$$(sed -n 's/^[0-9]* of/, and/p' $(BUILD)/determinism-$*.log))"

$(BUILD)/has-clang:
	$(call require,clang:clang)
$(BUILD)/has-musl:
	$(call require,musl-gcc:musl-tools)
$(BUILD)/has-arm:
	$(call require,aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu /usr/aarch64-linux-gnu/include/stdio.h:libc6-dev-arm64-cross \
		qemu-aarch64:qemu-user)

# For test_host.c, which `make test` runs: a real locale with a decimal comma.
$(BUILD)/tests/determinism/test_host: $(call objects_of,tests/determinism/sums.c)
run/tests/determinism/test_host: $(BUILD)/locales/de_DE.ISO-8859-1/LC_NUMERIC
$(BUILD)/locales/de_DE.ISO-8859-1/LC_NUMERIC:
	$(call say,LOCALE)
	$(Q)localedef -i de_DE -f ISO-8859-1 $(abspath $(@D))
