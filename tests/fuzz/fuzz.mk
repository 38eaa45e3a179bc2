# make fuzz   every libFuzzer target under ASan and UBSan, for FUZZ_SECONDS each; needs clang and libclang-rt-dev
# FUZZ="json scene" picks targets, and -j runs them side by side. What they learn is kept in build/fuzz/corpus/.
# A failing input is left in build/fuzz/found/TARGET/. Once it is mended, move it to tests/fuzz/findings/TARGET/.

FUZZ ?= json scene trace sum report rig gltf c3b c3t obj plist bplist png picture texture webp apitrace gl-calls draw-list glsl
FUZZ_SECONDS ?= 300
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_OBJECTS := $(call objects_of,$(wildcard tests/fuzz/fuzz*.c))

$(BUILD)/tests/fuzz/test_findings: $(FUZZ_OBJECTS)

$(BUILD)/fuzzer: $(call objects_of,tests/fuzz/libfuzzer.c) $(FUZZ_OBJECTS) $(TOOLS) $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) -fsanitize=fuzzer $^ $(COMMAND_LIBS) $(LDLIBS) -o $@

.PHONY: fuzz fuzz-setup $(FUZZ:%=fuzz/%)

fuzz-setup: $(COMMAND)
	@$(MAKE) --no-print-directory CC=clang BUILD=$(FUZZ_BUILD) CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ_BUILD)/fuzzer
	$(Q)tests/fuzz/seeds.sh $(COMMAND) $(FUZZ_BUILD)/seeds

$(FUZZ:%=fuzz/%): fuzz/%: fuzz-setup
	@mkdir -p $(FUZZ_BUILD)/corpus/$* $(FUZZ_BUILD)/found/$*
	@FUZZ_TARGET=$* $(FUZZ_BUILD)/fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=60 -rss_limit_mb=4096 \
		-artifact_prefix=$(FUZZ_BUILD)/found/$*/ $(FUZZ_BUILD)/corpus/$* $(FUZZ_BUILD)/seeds/$* \
		$(wildcard tests/fuzz/findings/$*) >$(FUZZ_BUILD)/$*.log 2>&1 || \
		{ grep -v '^#[0-9]' $(FUZZ_BUILD)/$*.log | tail -n 60; echo "FAILED: fuzz/$*"; exit 1; }
	@printf '  PASS  fuzz/%s (%s)\n' $* "$$(sed -n 's/^#\([0-9]*\).DONE *cov: \([0-9]*\).*/\1 runs, \2 edges/p' $(FUZZ_BUILD)/$*.log)"

fuzz: $(FUZZ:%=fuzz/%)
