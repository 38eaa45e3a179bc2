$(BUILD)/tests/render/shader/hash_operations: $(call objects_of,tests/render/shader/hash_operations.c) $(CORE)
	$(call say,LINK)
	$(Q)$(LINK) $^ $(CORE_LIBS) -o $@

.PHONY: test-neon-shader
test-neon: test-neon-shader
test-neon-shader:
	@$(MAKE) --no-print-directory CORE_ONLY=1 $(ARM_BUILD) $(BUILD)/arm/tests/render/shader/hash_operations
	qemu-aarch64 -L /usr/aarch64-linux-gnu $(BUILD)/arm/tests/render/shader/hash_operations
