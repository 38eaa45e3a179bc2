# make conform   traces and frames against recordings of the real engines, and against models that are not ours
# These, and the program that compares with them, are kept outside the repository.

REFERENCE ?= ../shared/reference
CONFORM ?= $(REFERENCE)/../tools/conform
CONFORM_RUNS := conform/cpu/engine conform/cpu/engine-3.17 conform/cpu/models conform/gl/engine conform/gl/engine-3.17
LEAST_IDENTICAL := 99.999

.PHONY: conform $(CONFORM_RUNS)
conform: $(CONFORM_RUNS)

$(CONFORM_RUNS): conform/%: $(COMMAND)
	@log=$(BUILD)/conform-$(subst /,-,$*).log; \
	$(CONFORM) --goldframe $(COMMAND) --backend $(*D) $(REFERENCE)/$(*F) >$$log 2>&1 || { cat $$log; exit 1; }; \
	echo "  PASS  conform $*: $$(paste -sd ';' $$log | sed 's/;/; /')"; \
	[ $* != cpu/engine ] || awk '/identical/ { met = $$1 + 0 >= $(LEAST_IDENTICAL) } END { exit !met }' $$log || \
		{ echo "FAILED: under $(LEAST_IDENTICAL)% of the pixels are identical"; exit 1; }
