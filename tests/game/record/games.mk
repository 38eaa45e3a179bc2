# The games that these tests run are built without sanitizers, as the preloaded library is.

PROBE_GAME := $(BUILD)/tests/game/record/probe
$(PROBE_GAME): tests/game/record/probe.c $(BUILD)/compiler | $(BUILD)/has-demo-packages
	$(call say,LINK)
	$(Q)$(CC) -std=gnu11 $(WARNINGS) -O1 $< -pthread -lGL -lEGL -lX11 -ldl -o $@

$(filter run/tests/game/record/% run/tests/game/inspect/%,$(TEST_RUNS)): $(PROBE_GAME) $(DEMO_GAME)
