# Where `init --plugin` finds the headers, from the command. The paths are relative, so that a tree can be moved.
headers_from = "$(shell realpath -m$3 --relative-to="$1" "$2")"
$(BUILD)/generated/tools/plugin/header_folders.inc: FORCE
	$(call remember,$(call headers_from,$(BUILD),include)$(COMMA) $(call headers_from,$(BINDIR),$(INCLUDEDIR),s))
COMMA := ,
$(BUILD)/objects/src/tools/plugin/starter.o $(BUILD)/tidy/src/tools/plugin/starter.c.ok: $(BUILD)/generated/tools/plugin/header_folders.inc
