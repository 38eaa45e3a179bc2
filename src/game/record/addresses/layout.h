/* Where the audit library puts things. */
#ifndef GF_GAME_RECORD_ADDRESSES_LAYOUT_H
#define GF_GAME_RECORD_ADDRESSES_LAYOUT_H

#include <stdint.h>

/* In 128ths of the address space, whose end the stack is near. All lie above the program, and below the lowest place
 * at which the kernel begins its maps. */
enum { PARTS = 128, LUA_HEAP_START = 100, HEAP_START = 104, MAPS_END = 111 };

static inline uintptr_t part_size(void)
{
    return ((uintptr_t)2 << (63 - __builtin_clzl((uintptr_t)__builtin_frame_address(0)))) / PARTS;
}

#endif
