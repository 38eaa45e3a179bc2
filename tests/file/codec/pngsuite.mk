# make test-pngsuite   every file of PngSuite, which is kept outside the repository

REFERENCE ?= ../shared/reference

.PHONY: test-pngsuite

$(BUILD)/tests/file/codec/check_pngsuite: $(call objects_of,tests/file/codec/check_pngsuite.c) $(TEST_SUPPORT) $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(TEST_LIBS) $(LDLIBS) -o $@

test-pngsuite: $(BUILD)/tests/file/codec/check_pngsuite
	$(Q)PNGSUITE='$(REFERENCE)/pngsuite' $<
