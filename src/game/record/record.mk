# The parts that run a game: the library that is preloaded into it, the one that fixes its addresses, and the program that
# looks after it. None takes a sanitizer, whose run-time the game lacks, nor fortified or 64-bit names for what the library replaces.

PRELOAD := $(BUILD)/libgoldframe-preload.so
AUDIT := $(BUILD)/libgoldframe-audit.so
SUPERVISOR := $(BUILD)/gf-supervisor

without_tools = $(filter-out -fsanitize% -fno-sanitize% --coverage -fprofile% -ftest-coverage -flto%,$1)
# The library's dlsym needs -O2, to end in a jump.
PART_FLAGS = -std=gnu11 -D_GNU_SOURCE -Isrc $(WARNINGS) $(call without_tools,$(CPPFLAGS) $(CFLAGS) $(LDFLAGS)) -O2 \
	-U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS -U_TIME_BITS

$(PRELOAD): $(wildcard src/game/record/preload/*) src/game/record/protocol.h $(BUILD)/compiler | $(BUILD)/has-packages
	$(call say,LINK)
	$(Q)$(CC) $(PART_FLAGS) -shared -fPIC -fvisibility=hidden -pthread -Wl,-Bsymbolic-functions,-z,now $(filter %.c,$^) -ldl -o $@

$(AUDIT): $(wildcard src/game/record/addresses/*) $(BUILD)/compiler
	$(call say,LINK)
	$(Q)$(CC) $(PART_FLAGS) -shared -fPIC $(filter %.c,$^) -o $@

$(SUPERVISOR): src/game/record/supervisor/main.c src/game/record/protocol.h $(BUILD)/compiler
	$(call say,LINK)
	$(Q)$(CC) $(PART_FLAGS) $< -o $@

$(COMMAND): | $(PRELOAD) $(AUDIT) $(SUPERVISOR)

# A relative path, so that an installed tree can be moved.
$(BUILD)/generated/game/record/parts_folder.inc: FORCE
	$(call remember,"$(shell realpath -ms --relative-to="$(BINDIR)" "$(PARTSDIR)")")
$(BUILD)/objects/src/game/record/launch.o $(BUILD)/tidy/src/game/record/launch.c.ok: $(BUILD)/generated/game/record/parts_folder.inc

$(foreach part,preload addresses supervisor,$(BUILD)/tidy/src/game/record/$(part)/%.ok): SOURCE_FLAGS += -std=gnu11 -D_GNU_SOURCE
