# make test-blender   the exporter, inside real Blender; BLENDER=/path/to/blender tries another version

BLENDER ?= blender

.PHONY: test-blender

test-blender: $(COMMAND)
	$(Q)GOLDFRAME=$(abspath $(COMMAND)) PYTHONDONTWRITEBYTECODE=1 $(BLENDER) -b --factory-startup -noaudio \
		--python-exit-code 1 --python tests/blender/test_export.py >$(BUILD)/test-blender.log
