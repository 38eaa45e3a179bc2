# The project's own game, which `make demo` records and the tests play. It is built as a user's game would be.

DEMO_GAME := $(BUILD)/demo-game

$(BUILD)/has-demo-packages:
	$(call require,$(GAME_NEEDS) $(DEMO_NEEDS))

$(DEMO_GAME): demo/game.c $(BUILD)/compiler | $(BUILD)/has-demo-packages
	$(call say,LINK)
	$(Q)$(CC) -std=c11 $(WARNINGS) -O1 $< -lSDL2 -lGLESv2 -lm -o $@

demo: $(COMMAND) $(DEMO_GAME)
	@CC='$(CC)' sh demo/demo.sh $(COMMAND) $(BUILD)/demo $(DEMO_GAME)
