# make bench   every row of docs/performance.md, beside its peer
# ISA=avx2 picks an instruction set; ROWS=Waves3D runs the rows whose name contains that; BENCH_SECONDS is for each row.

BENCH := $(BUILD)/bench/bench
BENCH_SOURCES := $(filter-out $(FOREIGN_KERNELS),$(sort $(wildcard bench/*.c)))
BENCH_SECONDS ?= 3

$(BUILD)/generated/bench_rows.inc: FORCE
	$(call remember,$(patsubst bench/rows_%.c,ROWS(%),$(filter bench/rows_%.c,$(BENCH_SOURCES))))

$(call objects_of,$(BENCH_SOURCES)) $(BENCH_SOURCES:%=$(BUILD)/tidy/%.ok): | $(BUILD)/generated/bench_rows.inc

$(BENCH): $(call objects_of,$(BENCH_SOURCES)) $(TOOLS) $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(COMMAND_LIBS) $(LDLIBS) -o $@

.PHONY: bench
bench: $(BENCH) $(COMMAND)
	@mkdir -p $(BUILD)/bench/files
	@$(BENCH) $(COMMAND) $(BUILD)/bench/files $(or $(ISA),best) $(BENCH_SECONDS) '$(ROWS)'
