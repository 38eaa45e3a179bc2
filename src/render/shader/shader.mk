# Sanitizers take minutes to compile the unrolled interpreters. They still watch the scalar one, which has the same source.
$(call objects_of,$(wildcard src/render/shader/kernels_avx*.c src/render/shader/kernels_neon.c)): private ALL_CFLAGS += -fno-sanitize=all
