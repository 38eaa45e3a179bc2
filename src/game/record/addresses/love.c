/* LÖVE makes Lua strings of the addresses of its tables of functions, and the order of a table in LuaJIT depends on
 * every string that there has been. Where LÖVE is one program, as in Debian, only the kernel could fix those addresses.
 * So it is given those of copies.
 *
 * A table's order also depends on the addresses of the objects that are its keys. Their heap would lie below the
 * libraries, whose sizes differ between machines, so it gets a place of its own. */
#include "game/record/addresses/layout.h"

#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

enum { MOST_TABLES = 16, TABLE_BYTES = 256 };

static uintptr_t data_start, data_end;
static const uintptr_t *luajit; /* its cookie */
static char (*copies)[TABLE_BYTES];
static void (*real_push)(void *state, const char *text, size_t length);

static const void *copy_of(const void *table)
{
    static const void *_Atomic originals[MOST_TABLES];
    size_t room = data_end - (uintptr_t)table;
    for (int i = 0; i < MOST_TABLES; i++) {
        const void *known = NULL;
        if (atomic_compare_exchange_strong(&originals[i], &known, table) || known == table)
            return memcpy(copies[i], table, room < TABLE_BYTES ? room : TABLE_BYTES);
    }
    return table;
}

static void push_string(void *state, const char *text, size_t length)
{
    const void *address = NULL;
    if (length == sizeof address)
        memcpy(&address, text, length);
    if (address && (uintptr_t)address >= data_start && (uintptr_t)address < data_end) {
        address = copy_of(address);
        text = (const char *)&address;
    }
    real_push(state, text, length);
}

/* NOLINTBEGIN(performance-no-int-to-ptr, readability-non-const-parameter) */

static void *(*real_map)(void *address, size_t size, int access, int flags, int file, off_t offset);

static void *map_for_lua(void *address, size_t size, int access, int flags, int file, off_t offset)
{
    static atomic_uintptr_t used;
    if (!address)
        address = (void *)(LUA_HEAP_START * part_size() + atomic_fetch_add(&used, size) % part_size());
    return real_map(address, size, access, flags, file, offset);
}

unsigned la_objopen(struct link_map *object, Lmid_t space, uintptr_t *cookie)
{
    (void)space;
    if (strstr(object->l_name, "/libluajit")) {
        luajit = cookie;
        return LA_FLG_BINDTO | LA_FLG_BINDFROM;
    }
    if (strstr(object->l_name, "/libc.so"))
        return LA_FLG_BINDTO;
    if (*object->l_name || strncmp(program_invocation_short_name, "love", 4) != 0)
        return 0;
    const Elf64_Phdr *parts = (const Elf64_Phdr *)getauxval(AT_PHDR);
    for (size_t i = 0; i < getauxval(AT_PHNUM); i++) {
        if (parts[i].p_type == PT_LOAD) {
            data_start = object->l_addr + parts[i].p_vaddr;
            data_end = data_start + parts[i].p_memsz;
        }
    }
    copies = mmap(NULL, MOST_TABLES * sizeof *copies, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return copies == MAP_FAILED ? 0 : LA_FLG_BINDFROM;
}

uintptr_t la_symbind64(Elf64_Sym *symbol, unsigned index, uintptr_t *from, uintptr_t *to, unsigned *flags,
                       const char *name)
{
    (void)index, (void)to, (void)flags;
    if (from == luajit && strcmp(name, "mmap64") == 0) {
        real_map = (__typeof__(real_map))symbol->st_value;
        return (uintptr_t)map_for_lua;
    }
    if (from == luajit || !copies || strcmp(name, "lua_pushlstring") != 0)
        return symbol->st_value;
    real_push = (__typeof__(real_push))symbol->st_value;
    return (uintptr_t)push_string;
}

/* NOLINTEND(performance-no-int-to-ptr, readability-non-const-parameter) */
