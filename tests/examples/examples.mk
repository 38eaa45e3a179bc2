# The manual's examples, built as a user would: with the public headers alone.

C_EXAMPLES := $(patsubst docs/examples/%.c,$(BUILD)/examples/%,$(filter-out %_plugin.c,$(wildcard docs/examples/*.c)))
CPP_EXAMPLES := $(patsubst docs/examples/%.cpp,$(BUILD)/examples/%,$(wildcard docs/examples/*.cpp))
EXAMPLE_FLAGS = -Iinclude -Wall -Wextra -Wpedantic -Wconversion $(if $(WERROR),-Werror) $(CPPFLAGS) $(CFLAGS) $(EXACT_FLAGS) -pthread
EXAMPLE_LIBS = $(LDFLAGS) $(LIBRARY) -lcmocka $(LIBRARY_LIBS) $(LDLIBS)

# A sanitizer's run-time library belongs to its compiler.
ifeq ($(origin CXX)$(findstring clang,$(CC)),defaultclang)
CXX := clang++
endif

$(C_EXAMPLES): $(BUILD)/examples/%: docs/examples/%.c $(LIBRARY)
	$(call say,CC)
	$(Q)$(CC) -std=c11 $(EXAMPLE_FLAGS) $< $(EXAMPLE_LIBS) -o $@

$(CPP_EXAMPLES): $(BUILD)/examples/%: docs/examples/%.cpp $(LIBRARY)
	$(call say,CXX)
	$(Q)$(CXX) -std=c++11 $(EXAMPLE_FLAGS) $< $(EXAMPLE_LIBS) -o $@

run/tests/examples/test_examples test-programs: $(C_EXAMPLES) $(CPP_EXAMPLES)
