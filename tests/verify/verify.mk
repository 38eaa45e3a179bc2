# strokes.c is built without sanitizers, so that apitrace's library can be preloaded into it.

GL_STROKES := $(BUILD)/tests/verify/strokes
$(GL_STROKES): tests/verify/strokes.c $(BUILD)/compiler | $(BUILD)/has-demo-packages
	$(call say,LINK)
	$(Q)$(CC) -std=c11 $(WARNINGS) -O1 $< -lGL -lX11 -o $@

$(filter run/tests/verify/test_games,$(TEST_RUNS)): $(GL_STROKES)

.PHONY: test-swiftshader-strokes
test-swiftshader: test-swiftshader-strokes
test-swiftshader-strokes: $(COMMAND) $(GL_STROKES)
	@rm -rf $(BUILD)/$@; mkdir -p $(BUILD)/$@/frames
	@xvfb-run -a -s '-screen 0 800x600x24 -noreset' sh -ec 'apitrace trace -o $(BUILD)/$@/game.trace $(GL_STROKES) 121; \
		$(SWIFTSHADER) glretrace -s $(BUILD)/$@/frames/ --call-nos=no $(BUILD)/$@/game.trace' >$(BUILD)/$@/log 2>&1
	@grep -q SwiftShader $(BUILD)/$@/log && $(COMMAND) verify $(BUILD)/$@/game.trace $(BUILD)/$@/frames --frames 1-120
