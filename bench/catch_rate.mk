# make catch-rate      the table of docs/reference/renderers.md. Needs node, npm and ImageMagick; PEERS= leaves the peers out
# make false-alarms    SCENES random scenes from SEED on, drawn by llvmpipe, softpipe and SwiftShader
# make test-catch-rate a quick sample of both. With any of the three, MOBILE=1 also tries the mobile profile

JUDGE := $(BUILD)/bench/judge
CATCH_RATE := $(BUILD)/catch-rate
PEERS ?= $(CATCH_RATE)/node_modules
CASES ?= $(patsubst %/scene.json,%,$(wildcard golden/*/scene.json))
SCENES ?= 1000
SEED ?= 1000000
# On SwiftShader, a clipped triangle with no area shows in the first, and the second has corners behind the eye.
HARD_SCENES := random:2000080 random:3000417

$(BUILD)/objects/bench/catch_rate/%.o: private SOURCE_FLAGS += -Itests

$(JUDGE): $(call objects_of,bench/catch_rate/judge.c) $(BUILD)/tests/libsupport.a $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(TEST_LIBS) $(LDLIBS) -o $@

$(CATCH_RATE)/node_modules:
	npm install --silent --no-save --ignore-scripts --prefix $(@D) odiff-bin@4.5.0 pixelmatch@8.0.0 pngjs@7.0.0

.PHONY: catch-rate false-alarms test-catch-rate
catch-rate false-alarms test-catch-rate: export SWIFTSHADER_SETTINGS = $(SWIFTSHADER)

catch-rate: $(JUDGE) $(PEERS)
	@node bench/catch_rate/table.mjs $(JUDGE) $(if $(PEERS),--peers $(dir $(PEERS)) --pictures $(CATCH_RATE)/pictures) $(CASES)

false-alarms: $(JUDGE)
	@node bench/catch_rate/table.mjs $(JUDGE) --conformant-only random:$(SEED):$(SCENES)

test-catch-rate: $(JUDGE)
	@node bench/catch_rate/table.mjs $(JUDGE) $(addprefix golden/,control-nested-3d control-reusegrid-flips engine-4.0-mesh-blend)
	@node bench/catch_rate/table.mjs $(JUDGE) --conformant-only random:$(SEED):25 $(HARD_SCENES)
