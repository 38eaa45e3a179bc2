/* Games order things by hashes of their addresses, and not every system lets a program's addresses be fixed; Docker's
 * default profile does not. The loader runs an audit library before it loads any other, so this one can decide where
 * the rest will lie: the libraries, the heaps, and all other maps. The program itself and its first stack are placed
 * already. */
#include "game/record/addresses/layout.h"

#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The kernel gives the highest gap that fits, so every gap above `end` is taken. That costs no memory. */
static void reserve_down_to(uintptr_t end)
{
    for (size_t size = part_size(); size >= (size_t)getpagesize();) {
        void *taken = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (taken == MAP_FAILED)
            return;
        if ((uintptr_t)taken < end) {
            munmap(taken, size);
            size /= 2;
        }
    }
}

/* The kernel takes only a whole new layout. The fields are numbered as in proc(5). */
static void move_heap(uintptr_t start)
{
    char text[1024] = "";
    int file = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    const char *at = read(file, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
    close(file);
    uint64_t field[52] = {0};
    for (int i = 3; i < 52 && at && (at = strchr(at + 1, ' ')); i++)
        field[i] = strtoull(at, NULL, 10);
    struct prctl_mm_map layout = {.start_code = field[26],
                                  .end_code = field[27],
                                  .start_stack = field[28],
                                  .start_data = field[45],
                                  .end_data = field[46],
                                  .start_brk = start,
                                  .brk = start,
                                  .arg_start = field[48],
                                  .arg_end = field[49],
                                  .env_start = field[50],
                                  .env_end = field[51],
                                  .exe_fd = UINT32_MAX};
    if (at)
        prctl(PR_SET_MM, PR_SET_MM_MAP, &layout, sizeof layout, 0);
}

/* It stays loaded, since it would leave a gap. */
unsigned la_version(unsigned version)
{
    reserve_down_to(MAPS_END * part_size());
    move_heap(HEAP_START * part_size());
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}
