# stb declares static functions that our choice of its formats leaves undefined, and shifts bits into an int's sign.
$(call objects_of,src/file/codec/stb_read.c src/file/codec/stb_write.c): private WARNINGS += -Wno-unused-function
$(call objects_of,src/file/codec/stb_read.c src/file/codec/stb_write.c): private EXACT_FLAGS += -fwrapv -fno-sanitize=shift
