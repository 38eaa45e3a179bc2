# make coverage   the share of the library's lines that `make test` runs, by gcov; fails below LEAST_COVERAGE

LEAST_COVERAGE := 90
COVERED := $(BUILD)/coverage

.PHONY: coverage
coverage:
	@[ ! -d $(COVERED) ] || find $(COVERED) -name '*.gcda' -delete
	@$(MAKE) --no-print-directory CC=gcc BUILD=$(COVERED) CFLAGS='-O1 --coverage' WERROR= test
	@gcov --no-output $(LIBRARY_OBJECTS:$(BUILD)/%=$(COVERED)/%) 2>/dev/null | \
		awk -v least=$(LEAST_COVERAGE) -f tests/coverage.awk
