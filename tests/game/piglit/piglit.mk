# make test-piglit   piglit's GLSL 1.10 and 1.20 execution tests, by their own probes; needs piglit, apitrace and xvfb
# Recording takes minutes, and is kept in PIGLIT_TRACES.

PIGLIT ?= $(firstword $(wildcard /usr/lib/*/piglit))
PIGLIT_TRACES ?= $(BUILD)/piglit

$(BUILD)/tests/game/piglit/judge: $(call objects_of,tests/game/piglit/judge.c) $(TOOLS) $(LIBRARY)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(COMMAND_LIBS) $(LDLIBS) -o $@

.PHONY: test-piglit
test-piglit: $(BUILD)/tests/game/piglit/judge
	@[ -n "$(PIGLIT)" ] || { echo "Install Debian's piglit, or set PIGLIT to its folder." >&2; exit 1; }
	$(Q)xvfb-run -a -s '-screen 0 640x480x24 -noreset' sh tests/game/piglit/record.sh $(PIGLIT) $(PIGLIT_TRACES)
	$(Q)$< $(PIGLIT_TRACES)
