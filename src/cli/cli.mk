# The man page and bash completion are printed from the commands' own tables.

$(BUILD)/goldframe.1: $(COMMAND)
	$(call say,MAN)
	$(Q)$(COMMAND) help --man >$@

$(BUILD)/goldframe.bash: $(COMMAND)
	$(call say,BASH)
	$(Q)$(COMMAND) help --bash >$@
