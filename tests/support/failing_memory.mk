# A test named test_*_memory.c may use failing_memory.h, whose functions then stand between the library and libc.
$(filter %_memory,$(TEST_PROGRAMS)): private TEST_LIBS += $(foreach name,malloc calloc realloc posix_memalign free,-Wl,--wrap=$(name))
