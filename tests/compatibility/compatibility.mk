# The tour of the public API, which other tests walk too.

TOUR_OBJECTS := $(call objects_of,$(wildcard tests/compatibility/tour*.c))
$(BUILD)/tests/determinism/test_host $(BUILD)/tests/compatibility/test_tour_memory: $(TOUR_OBJECTS)

$(BUILD)/tests/compatibility/program: $(call objects_of,tests/compatibility/program.c) $(TOUR_OBJECTS) $(SHARED)
	$(call say,LINK)
	$(Q)$(LINK) $^ -Wl,-rpath,'$$ORIGIN/../..' $(LDLIBS) -o $@

run/tests/compatibility/test_promise run/tests/compatibility/test_symbols test-programs: $(BUILD)/tests/compatibility/program
