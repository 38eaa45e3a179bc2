# make test-models   every model of the reference data, which is kept outside the repository, on both back ends

REFERENCE ?= ../shared/reference

.PHONY: test-models

$(BUILD)/tests/cocos/import/check_reference: $(call objects_of,tests/cocos/import/check_reference.c) $(TEST_SUPPORT) $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(TEST_LIBS) $(LDLIBS) -o $@

test-models: $(BUILD)/tests/cocos/import/check_reference $(COMMAND)
	$(Q)GOLDFRAME_BUILD=$(abspath $(BUILD)) MODELS='$(REFERENCE)/models' $<
