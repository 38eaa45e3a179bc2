if_accepted = $(shell $(CC) -Werror $1 -E -x c /dev/null >/dev/null 2>&1 && echo $1)

# Left to itself, gcc 12 builds each vector constant anew from an integer register, inside the inner loops.
$(call objects_of,$(foreach isa,avx2 avx512,src/render/raster/vector/kernels_$(isa).c src/render/pipeline/stages_$(isa).c)): private ALL_CFLAGS += \
	$(call if_accepted,-mtune-ctrl=^inter_unit_moves_to_vec)

# Interleaving the long chains of sampling gains up to 5% with AVX2, and nothing with AVX-512.
$(call objects_of,src/render/raster/vector/kernels_avx2.c): private ALL_CFLAGS += $(call if_accepted,-fschedule-insns -fsched-pressure)
