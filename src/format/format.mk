# stb declares static functions that our choice of its formats leaves undefined, and shifts bits into an int's sign.
$(call objects_of,src/format/stb_read.c src/format/stb_write.c): private WARNINGS += -Wno-unused-function
$(call objects_of,src/format/stb_read.c src/format/stb_write.c): private EXACT_FLAGS += -fwrapv -fno-sanitize=shift
