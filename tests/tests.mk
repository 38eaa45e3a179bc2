# Each tests/ROOM/test_NAME.c is one cmocka program, and may use anything in tests/support/.

TEST_SOURCES := $(sort $(wildcard tests/*/test_*.c tests/*/*/test_*.c))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(TEST_SOURCES))
SUPPORT_SOURCES := $(wildcard tests/support/*.c tests/support/*/*.c)
TEST_SUPPORT := $(BUILD)/tests/libsupport.a
TEST_LIBS = -lcmocka -ljansson $(COMMAND_LIBS)
TEST_RUNS := $(foreach test,$(TEST_SOURCES:.c=),$(if $(findstring $(or $(ONLY),tests/),$(test)),run/$(test)))

.PHONY: test test-programs $(TEST_RUNS)

$(BUILD)/has-test-packages:
	$(call require,cmocka.h:libcmocka-dev jansson.h:libjansson-dev)

$(BUILD)/objects/tests/%.o: private SOURCE_FLAGS += -Itests
$(BUILD)/objects/tests/%.o: private WARNINGS += -Wno-unused-parameter
$(call objects_of,$(TEST_SOURCES) $(SUPPORT_SOURCES)): | $(BUILD)/has-test-packages

$(TEST_SUPPORT): $(call objects_of,$(SUPPORT_SOURCES))
	$(call say,AR)
	$(Q)rm -f $@ && $(AR) qcs $@ $^

$(TEST_PROGRAMS): $(BUILD)/%: $(BUILD)/objects/%.o $(TEST_SUPPORT) $(TOOLS) $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(TEST_LIBS) $(LDLIBS) -o $@

test-programs: $(TEST_PROGRAMS)

# A program's output is held back, so that tests which run side by side do not mix their lines.
$(TEST_RUNS): run/%: $(BUILD)/% $(if $(COMMAND_OBJECTS),$(COMMAND))
	@GOLDFRAME_BUILD=$(abspath $(BUILD)) LSAN_OPTIONS=suppressions=$(abspath tests/leaks.supp):print_suppressions=0 \
		$< >$<.log 2>&1 || { cat $<.log; echo "FAILED: $*"; exit 1; }
	@printf '  PASS  %s (%s)\n' $* "$$(grep -c '^\[       OK \]' $<.log)"

test: $(TEST_RUNS)
	@[ -n "$(TEST_RUNS)" ] || { echo "No test's path contains '$(ONLY)'" >&2; exit 1; }
	@echo "$$(cat $(TEST_RUNS:run/%=$(BUILD)/%.log) | grep -c '^\[       OK \]') passed, 0 failed"

# A test named test_*_memory.c may use failing_memory.h, whose functions then stand between the library and libc.
$(filter %_memory,$(TEST_PROGRAMS)): private TEST_LIBS += $(foreach name,malloc calloc realloc posix_memalign free,-Wl,--wrap=$(name))
