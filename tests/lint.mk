# make lint     clang-format's check, clang-tidy, flake8, mypy, the order of the rooms, and that no type is defined twice
# make format   rewrite the C files as clang-format wants them
# FILES="src/render/raster/*.c" narrows the C files of either.

FILES ?= $(shell find include src tests bench demo docs golden -name '*.[ch]' -o -name '*.cpp')
TIDY_STAMPS = $(patsubst %,$(BUILD)/tidy/%.ok,$(filter-out $(FOREIGN_KERNELS),$(filter %.c,$(wildcard $(FILES)))))
# The analyzer's steps for each function. Its own default, 225000, doubles the time, which CI cannot spare.
TIDY_STEPS ?= 75000
PYTHON_SOURCES = $(shell find src bench golden -name '*.py')

.PHONY: lint lint-format lint-tidy lint-python lint-rooms lint-types format

lint: lint-format lint-tidy lint-python lint-rooms lint-types

format:
	$(Q)clang-format -i $(FILES)

lint-format:
	$(Q)clang-format --dry-run --Werror $(FILES)

lint-tidy: $(TIDY_STAMPS)

$(BUILD)/tidy/%.ok: % .clang-tidy | $(GENERATED)
	$(call say,TIDY)
	$(Q)clang-tidy --quiet $< -- $(SOURCE_FLAGS) -Itests $(call isa_flags,$<) \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STEPS) 2>$@.log || { cat $@.log; exit 1; }
	@touch $@

lint-python:
	$(Q)flake8
	$(Q)$(if $(PYTHON_SOURCES),mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy $(PYTHON_SOURCES))

lint-rooms:
	$(Q)find src -name '*.[ch]' | sort | xargs awk -v rooms='$(ROOMS)' -f tests/rooms.awk

# Two types of one name compile until some file needs both. float_mode.h defines its own once for each processor.
lint-types:
	$(Q)! grep -rhoE --exclude=float_mode.h '^typedef (struct|enum|union) gf_\w+ \{' include src | cut -d' ' -f3 | sort | uniq -d | \
		sed 's/$$/ is defined twice/' | grep .
