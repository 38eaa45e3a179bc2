# make gallery    draws docs/reference/gallery.md and its pictures anew, and the sweeps that docs/guides/tuning.md shows

.PHONY: gallery

$(BUILD)/make-gallery: $(call objects_of,docs/make_gallery.c) $(TOOLS) $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(COMMAND_LIBS) $(LDLIBS) -o $@

gallery: $(BUILD)/make-gallery $(COMMAND)
	$(BUILD)/make-gallery docs
	$(COMMAND) sweep Waves3D --vary amplitude=10:50:20 --frames 0-27:9 --shrink 3 --compact -o docs/images/sweep.png

# Nothing else builds the program, so the manual's test does.
run/tests/docs/test_links: $(BUILD)/make-gallery
