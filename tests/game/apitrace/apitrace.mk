# tour.c is built without sanitizers, so that apitrace's library can be preloaded into it.

GL_TOUR := $(BUILD)/tests/game/apitrace/tour
$(GL_TOUR): tests/game/apitrace/tour.c $(BUILD)/compiler | $(BUILD)/has-demo-packages
	$(call say,LINK)
	$(Q)$(CC) -std=c11 $(WARNINGS) -O1 $< -lGL -lX11 -o $@

$(filter run/tests/game/apitrace/test_real_traces,$(TEST_RUNS)): $(GL_TOUR) $(DEMO_GAME)
