# Left to itself, gcc 12 builds each vector constant anew from an integer register, inside the inner loops.
CONSTANTS_FROM_MEMORY := -mtune-ctrl=^inter_unit_moves_to_vec
$(call objects_of,$(foreach isa,avx2 avx512,src/render/raster/vector/kernels_$(isa).c src/render/pipeline/stages_$(isa).c)): private ALL_CFLAGS += \
	$(shell $(CC) -Werror $(CONSTANTS_FROM_MEMORY) -E -x c /dev/null >/dev/null 2>&1 && echo $(CONSTANTS_FROM_MEMORY))
