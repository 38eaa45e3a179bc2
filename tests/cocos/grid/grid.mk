# make test-every-float   proves the vector sine equal to the scalar one, in a few minutes; run it after changing either

.PHONY: test-every-float

$(BUILD)/tests/cocos/grid/every_float: $(call objects_of,tests/cocos/grid/every_float.c) $(CORE)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(CORE_LIBS) $(LDLIBS) -o $@

test-every-float: $(BUILD)/tests/cocos/grid/every_float
	$<
