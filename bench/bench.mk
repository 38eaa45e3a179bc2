# make bench   every row of docs/reference/performance.md, beside its peer or its floor
# ISA=avx2 picks an instruction set; ROWS=Waves3D runs the rows whose name contains that; BENCH_SECONDS is for each row.

BENCH := $(BUILD)/bench/bench
BENCH_SOURCES := $(filter-out $(FOREIGN_KERNELS),$(sort $(wildcard bench/*.c bench/rows/*.c)))
BENCH_SECONDS ?= 1

# These groups of rows come first, and any others follow in the order of their names.
FIRST_ROWS := sprites effects shapes check commands verify traces models
ALL_ROWS := $(FIRST_ROWS) $(filter-out $(FIRST_ROWS),$(patsubst bench/rows/%.c,%,$(filter bench/rows/%.c,$(BENCH_SOURCES))))

$(BUILD)/generated/bench_rows.inc: FORCE
	$(call remember,$(patsubst %,ROWS(%),$(ALL_ROWS)))

$(call objects_of,$(BENCH_SOURCES)) $(BENCH_SOURCES:%=$(BUILD)/tidy/%.ok): | $(BUILD)/generated/bench_rows.inc
$(call objects_of,$(BENCH_SOURCES)) $(BENCH_SOURCES:%=$(BUILD)/tidy/%.ok): private SOURCE_FLAGS += -Ibench

$(call objects_of,bench/rows/sprites.c) $(BUILD)/tidy/bench/rows/sprites.c.ok: private SOURCE_FLAGS += -isystem /usr/include/pixman-1

$(BENCH): $(call objects_of,$(BENCH_SOURCES)) $(TOOLS) $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(COMMAND_LIBS) -lpixman-1 $(LDLIBS) -o $@

$(BUILD)/bench/files/skinning.so: docs/examples/skinning_plugin.c $(wildcard include/goldframe/*.h)
	$(call say,CC)
	$(Q)mkdir -p $(@D) && $(CC) -O2 -shared -fPIC -Iinclude $< -o $@

.PHONY: bench
bench: $(BENCH) $(COMMAND) $(BUILD)/demo-game $(BUILD)/bench/files/skinning.so
	@$(abspath $(BENCH) $(COMMAND) $(BUILD)/bench/files) $(or $(ISA),best) $(BENCH_SECONDS) '$(ROWS)'
