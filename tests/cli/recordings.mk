# These read recordings of the real engines, which are kept outside the repository.
# make test-transitions    the transitions' templates against the engine's own classes
# make test-schema         `list --schema` against every recorded scene

REFERENCE ?= ../shared/reference

.PHONY: test-transitions test-schema

test-transitions: $(COMMAND)
	$(Q)/usr/bin/python3 tests/cli/compare_transitions.py $(COMMAND) $(REFERENCE)/engine-3.17

test-schema: $(COMMAND)
	$(Q)/usr/bin/python3 tests/cli/validate_scenes.py $(COMMAND) $$(find golden $(REFERENCE)/ -name scene.json)
	@echo "  PASS  every scene fits the schema"
