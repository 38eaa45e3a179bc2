# make test-blender   the exporter, inside real Blender; BLENDER=/path/to/blender tries another version

BLENDER ?= blender

.PHONY: test-blender

test-blender: $(COMMAND) $(ADD_ON)
	$(Q)for test in tests/blender/test_*.py; do \
		GOLDFRAME=$(abspath $(COMMAND)) PYTHONDONTWRITEBYTECODE=1 $(BLENDER) -b --factory-startup -noaudio \
			--python-exit-code 1 --python $$test || exit; \
	done >$(BUILD)/test-blender.log
