# make catch-rate      the table of docs/verify.md. Needs node, npm and ImageMagick; PEERS= leaves the peers out
# make false-alarms    SCENES random scenes from SEED on, drawn by llvmpipe and by softpipe

JUDGE := $(BUILD)/bench/judge
CATCH_RATE := $(BUILD)/catch-rate
PEERS ?= $(CATCH_RATE)/node_modules
CASES ?= $(patsubst %/scene.json,%,$(wildcard golden/*/scene.json))
SCENES ?= 1000
SEED ?= 1000000

$(BUILD)/objects/bench/catch_rate/%.o: private SOURCE_FLAGS += -Itests

$(JUDGE): $(call objects_of,bench/catch_rate/judge.c) $(BUILD)/tests/libsupport.a $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(TEST_LIBS) $(LDLIBS) -o $@

$(CATCH_RATE)/node_modules:
	npm install --silent --no-save --ignore-scripts --prefix $(@D) odiff-bin@4.5.0 pixelmatch@8.0.0 pngjs@7.0.0

.PHONY: catch-rate false-alarms
catch-rate: $(JUDGE) $(PEERS)
	@node bench/catch_rate/table.mjs $(JUDGE) $(if $(PEERS),--peers $(dir $(PEERS)) --pictures $(CATCH_RATE)/pictures) $(CASES)

false-alarms: $(JUDGE)
	@node bench/catch_rate/table.mjs $(JUDGE) --lawful-only random:$(SEED):$(SCENES)
