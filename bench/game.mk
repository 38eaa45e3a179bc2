# make bench-game   what `check` of a game costs beside the game's own run. ROUNDS=5 takes more samples.

.PHONY: bench-game
bench-game: $(COMMAND) $(DEMO_GAME) $(BUILD)/has-bench-game-packages
	@python3 bench/game.py $(abspath $(COMMAND) $(DEMO_GAME))

$(BUILD)/has-bench-game-packages:
	$(call require,love:love xauth:xauth python3:python3)
