# make test-neon       the NEON kernels against the scalar ones, under qemu (gcc-aarch64-linux-gnu, qemu-user)
# make test-llvmpipe   the scalar kernels against Debian 12's llvmpipe on a processor with AVX2, to the last bit

EMULATED_AVX512 := $(call objects_of,tests/render/raster/avx512_emulated.c)
$(EMULATED_AVX512): private WARNINGS += -Wno-psabi
$(EMULATED_AVX512): | $(BUILD)/has-simde
$(BUILD)/tests/render/raster/test_kernels: $(EMULATED_AVX512)

$(BUILD)/has-simde:
	$(call require,simde/x86/avx512.h:libsimde-dev)

# It needs no library but the core, once the linker has dropped the helpers that call cmocka.
$(BUILD)/tests/render/raster/compare_renderers: tests/render/raster/compare_renderers.c tests/support/random_list.c tests/support/test.c $(CORE)
	$(call say,LINK)
	$(Q)$(CC) $(ALL_CFLAGS) -Itests -ffunction-sections -Wl,--gc-sections $(LDFLAGS) $^ $(CORE_LIBS) -o $@

.PHONY: test-neon test-llvmpipe
test-neon:
	@$(MAKE) --no-print-directory CORE_ONLY=1 $(ARM_BUILD) $(BUILD)/arm/tests/render/raster/compare_renderers
	qemu-aarch64 -L /usr/aarch64-linux-gnu $(BUILD)/arm/tests/render/raster/compare_renderers best 600

test-llvmpipe: $(BUILD)/tests/render/raster/compare_renderers
	$< gl 400
