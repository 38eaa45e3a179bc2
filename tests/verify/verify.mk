# strokes.c is built without sanitizers, so that apitrace's library can be preloaded into it.

GL_STROKES := $(BUILD)/tests/verify/strokes
$(GL_STROKES): tests/verify/strokes.c $(BUILD)/compiler | $(BUILD)/has-demo-packages
	$(call say,LINK)
	$(Q)$(CC) -std=c11 $(WARNINGS) -O1 $< -lGL -lX11 -o $@

$(filter run/tests/verify/test_games,$(TEST_RUNS)): $(GL_STROKES)
