/* A game has our environment, less what would make it differ between desks, and then what its file sets. */
#include "game/record/launch.h"

#include "file/io/path.h"

#include <stdlib.h>
#include <sys/personality.h>

extern char **environ;

/* How the variables begin that are not passed on. */
static const char *const dropped[] = {
    "DISPLAY=",     "WAYLAND_",   "XMODIFIERS=",  "XCURSOR_",  "XDG_",          "DBUS_",           "LC_",
    "LANGUAGE=",    "MALLOC_",    "PWD=",         "OLDPWD=",   "MESA_",         "GALLIUM_",        "LP_",
    "GALLIVM_",     "DRAW_",      "LIBGL_",       "EGL_",      "__GL",          "__NV_",           "DRI_PRIME=",
    "vblank_mode=", "SDL_",       "ALSA_",        "ALSOFT_",   "PULSE_",        "PIPEWIRE_",       "GDK_",
    "QT_",          "GOLDFRAME_", "TRACE_LIBGL=", "APITRACE_", "GLTRACE_CONF=", "FLUSH_EVERY_MS=",
};

/* These say where things are installed. */
static const char *const kept[] = {"LIBGL_DRIVERS_PATH=", "XDG_DATA_DIRS="};

#define NO_MALLOC_CACHE "GLIBC_TUNABLES=glibc.malloc.tcache_count=0"

static const char *const pinned[] = {
    "LANG=C.UTF-8",
    "TZ=UTC",
    "USER=player",
    "LOGNAME=player",
    "XDG_SESSION_TYPE=x11",
    "SDL_VIDEODRIVER=x11",
    "DBUS_SESSION_BUS_ADDRESS=disabled:",
    /* No sound. */
    "SDL_AUDIODRIVER=dummy",
    "ALSOFT_DRIVERS=null",
    "ALSA_CONFIG_PATH=/dev/null",
    "PULSE_SERVER=unix:/dev/null",
    "JACK_NO_START_SERVER=1",
    /* Qt would seed its generators straight from the CPU. */
    "QT_NO_CPU_FEATURE=rdrnd rdseed",
    /* malloc fills what it gives with zeros, but not what comes from its cache. */
    "MALLOC_PERTURB_=255",
    (NO_MALLOC_CACHE),
    /* llvmpipe, whose arithmetic depends on the instructions that it may use. "avx" leaves it AVX2, but not AVX-512. */
    "__GLX_VENDOR_LIBRARY_NAME=mesa",
    "LIBGL_ALWAYS_SOFTWARE=1",
    "GALLIUM_DRIVER=llvmpipe",
#ifdef __x86_64__
    "GALLIUM_OVERRIDE_CPU_CAPS=avx",
#endif
    "MESA_SHADER_CACHE_DISABLE=true",
};

/* Under a tracer, the driver only answers questions. */
static const char *const traced[] = {
    ("TRACE_FILE=" GF_TRACE_PATH),
    "MESA_GL_VERSION_OVERRIDE=3.3",
    "MESA_GLSL_VERSION_OVERRIDE=330",
    "MESA_GLES_VERSION_OVERRIDE=3.0",
    "LP_NUM_THREADS=0",
};

/* What follows the private folder's path in each. */
static const struct {
    const char *name, *inside;
} private_paths[] = {{"HOME", "home"}, {"TMPDIR", "tmp"}, {"XDG_RUNTIME_DIR", "run"}, {"XAUTHORITY", "Xauthority"}};

static bool begins_with_any(const char *variable, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strncmp(variable, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

const char *gf_game_variable(const gf_game *game, const char *name)
{
    size_t length = strlen(name);
    for (const char *const *each = game->env; *each; each++)
        if (strncmp(*each, name, length) == 0 && (*each)[length] == '=')
            return *each + length + 1;
    return getenv(name);
}

typedef struct variables {
    gf_arena *arena;
    const char **items;
    size_t count;
    bool failed;
} variables;

/* Sets NAME=VALUE for the game. NULL is a failed allocation. */
static void set(variables *list, const char *variable)
{
    const char *whole = variable ? gf_arena_printf(list->arena, GF_GAME_PREFIX "%s", variable) : NULL;
    list->failed |= !whole;
    if (!whole)
        return;
    size_t at = 0, name = strcspn(whole, "=") + 1;
    while (at < list->count && strncmp(list->items[at], whole, name) != 0)
        at++;
    list->items[at] = whole;
    list->count += at == list->count;
}

/* Ours comes first in a list that the user may have begun. */
static void set_first(variables *list, const gf_game *game, const char *name, const char *ours)
{
    const char *theirs = gf_game_variable(game, name);
    set(list,
        ours ? gf_arena_printf(list->arena, "%s=%s%s%s", name, ours, theirs ? ":" : "", theirs ? theirs : "") : NULL);
}

/* The setting is the thread's own, and matters only to a program that it starts. */
bool gf_can_fix_addresses(void)
{
    int usual = personality(0xffffffff);
    return usual != -1 && personality((unsigned long)usual | ADDR_NO_RANDOMIZE) != -1 &&
           personality((unsigned long)usual) != -1;
}

/* It changes how the loader works, which some programs mind, as ThreadSanitizer does. So it is used only where the
 * kernel will not fix addresses; and for LÖVE, whose tables would otherwise have one order there, and another
 * elsewhere. */
static bool needs_audit_library(const gf_game *game)
{
    return !gf_can_fix_addresses() || strncmp(gf_path_name(game->command[0]), "love", 4) == 0;
}

gf_status gf_launch_set_variables(gf_arena *arena, const gf_game *game, gf_launch *launch, gf_error *error)
{
    size_t room = GF_COUNT(pinned) + GF_COUNT(traced) + GF_COUNT(private_paths) + 6;
    for (char **each = environ; *each; each++)
        room += 2;
    for (const char *const *each = game->env; *each; each++)
        room++;
    variables list = {arena, gf_arena_alloc(arena, room, sizeof *list.items), 0, false};
    if (!list.items)
        return gf_fail_memory(error);

    for (char **each = environ; *each; each++) {
        if (begins_with_any(*each, dropped, GF_COUNT(dropped)) && !begins_with_any(*each, kept, GF_COUNT(kept)))
            continue;
        list.items[list.count++] = *each; /* for Xvfb */
        set(&list, *each);
    }
    for (size_t i = 0; i < GF_COUNT(pinned); i++)
        set(&list, pinned[i]);
    /* Under an audit library, the loader sizes threads' storage before it knows what the game's libraries need. */
    bool is_audited = needs_audit_library(game);
    if (is_audited)
        set(&list, NO_MALLOC_CACHE ":glibc.rtld.optional_static_tls=16384");
    for (size_t i = 0; launch->tracer && i < GF_COUNT(traced); i++)
        set(&list, traced[i]);
    for (size_t i = 0; i < GF_COUNT(private_paths); i++)
        set(&list,
            gf_arena_printf(arena, "%s=%s/%s", private_paths[i].name, launch->private_folder, private_paths[i].inside));
    for (const char *const *each = game->env; *each; each++)
        set(&list, *each);
    set(&list, gf_arena_printf(arena, GF_SOCKET_VARIABLE "=%s", launch->socket_name));
    bool has_first_input = game->input_count && game->input[0].frame == -game->skip;
    set(&list, has_first_input ? GF_FIRST_INPUT_VARIABLE "=1" : GF_FIRST_INPUT_VARIABLE "=0");
    set_first(&list, game, "LD_PRELOAD",
              gf_arena_printf(arena, "%s%s%s/" GF_PRELOAD_NAME, launch->tracer ? launch->tracer : "",
                              launch->tracer ? ":" : "", launch->private_folder));
    if (is_audited)
        set_first(&list, game, "LD_AUDIT", gf_arena_printf(arena, "%s/" GF_AUDIT_NAME, launch->private_folder));
    /* AddressSanitizer would refuse to start after another library. */
    set_first(&list, game, "ASAN_OPTIONS", "verify_asan_link_order=0");
    launch->variables = list.items;
    return list.failed ? gf_fail_memory(error) : GF_OK;
}
