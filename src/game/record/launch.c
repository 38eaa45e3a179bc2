#define _GNU_SOURCE
#include "game/record/launch.h"

#include "file/io/file.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

/* From the installed command's folder to that of the preloaded library. */
static const char installed_parts[] =
#include "game/record/parts_folder.inc"
    ;

static const char *absolute(gf_arena *arena, const char *path)
{
    char whole[PATH_MAX];
    return path && realpath(path, whole) ? gf_arena_string(arena, whole) : NULL;
}

/* In a build folder, they stand beside the command. */
static gf_status find_part(gf_arena *arena, const char *name, const char **out, gf_error *error)
{
    const char *command = absolute(arena, "/proc/self/exe"), *folder = command ? gf_path_folder(arena, command) : NULL;
    if (!folder)
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "a game cannot be run without /proc");
    const char *const places[] = {".", installed_parts};
    for (size_t i = 0; i < GF_COUNT(places); i++)
        if ((*out = absolute(arena, gf_arena_printf(arena, "%s/%s/%s", folder, places[i], name))))
            return GF_OK;
    return gf_fail(error, GF_ERROR_UNAVAILABLE,
                   "%s is neither in %s nor in %s/%s; install goldframe with `make install`", name, folder, folder,
                   installed_parts);
}

static gf_status find_tracer(gf_arena *arena, const char *name, const char **out, gf_error *error)
{
    struct utsname system;
    uname(&system);
    const char *chosen = getenv("GOLDFRAME_APITRACE");
    const char *const libraries[] = {gf_arena_printf(arena, "/usr/lib/%s-linux-gnu", system.machine), "/usr/lib64",
                                     "/usr/lib", "/usr/local/lib"};
    if (!libraries[0])
        return gf_fail_memory(error);
    *out = chosen ? absolute(arena, gf_path_join(arena, chosen, name)) : NULL;
    for (size_t i = 0; !chosen && !*out && i < GF_COUNT(libraries); i++)
        *out = absolute(arena, gf_arena_printf(arena, "%s/apitrace/wrappers/%s", libraries[i], name));
    if (*out)
        return GF_OK;
    return gf_fail(error, GF_ERROR_UNAVAILABLE,
                   "to draw a game, goldframe needs apitrace's %s, which is not in %s%s; on Debian, install "
                   "apitrace-tracers, or else set GOLDFRAME_APITRACE to its folder",
                   name, chosen ? chosen : libraries[0], chosen ? "" : "/apitrace/wrappers");
}

/* As a shell in `folder` would. Debian keeps games in /usr/games, which root's PATH lacks. */
static const char *search_path(gf_arena *arena, const char *path, const char *folder, const char *name)
{
    char *places = gf_arena_printf(arena, "%s:/usr/games", path ? path : "/usr/local/bin:/usr/bin:/bin");
    for (const char *place; (place = strsep(&places, ":"));) {
        const char *relative = gf_path_join(arena, place, name);
        const char *file = relative ? gf_path_join(arena, folder, relative) : NULL;
        if (file && gf_file_kind_of(file) == GF_FILE_REGULAR && access(file, X_OK) == 0)
            return relative;
    }
    return NULL;
}

/* Why the loader would not preload our library into it, or NULL. A script passes. */
static const char *preload_obstacle(const char *program)
{
    Elf64_Ehdr header;
    int file = open(program, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    const char *obstacle = NULL;
    if (read(file, &header, sizeof header) == sizeof header && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0) {
        bool is_32_bit = header.e_ident[EI_CLASS] != ELFCLASS64;
        obstacle = is_32_bit ? "a 32-bit program" : "statically linked";
        for (size_t i = 0; !is_32_bit && obstacle && i < header.e_phnum; i++) {
            Elf64_Phdr part;
            off_t at = (off_t)(header.e_phoff + i * header.e_phentsize);
            if (pread(file, &part, sizeof part, at) == sizeof part && (part.p_type == PT_INTERP))
                obstacle = NULL;
        }
    }
    close(file);
    return obstacle;
}

/* *out is as seen from the working folder, so that it is as long in every checkout. */
static gf_status find_program(gf_arena *arena, const gf_game *game, const char *folder, const char **out,
                              gf_error *error)
{
    const char *name = game->command[0];
    *out = strchr(name, '/') ? name : search_path(arena, gf_game_variable(game, "PATH"), folder, name);
    const char *file = gf_path_join(arena, folder, *out ? *out : name);
    if (!file)
        return gf_fail_memory(error);
    gf_file_kind kind = gf_file_kind_of(file);
    if (!*out && kind == GF_FILE_REGULAR)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the game was not found: %s is not in PATH; did you mean ./%s?", name,
                       name);
    if (!*out || kind == GF_FILE_MISSING)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the game was not found: \"%s\" is not in %s%s", name,
                       !*out            ? "PATH"
                       : name[0] == '/' ? "the file system"
                                        : folder,
                       strchr(name, ' ') ? "; no shell is involved, so each argument is a word of its own" : "");
    if (kind != GF_FILE_REGULAR || access(file, X_OK) != 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the game cannot be started: %s is %s", name,
                       kind == GF_FILE_FOLDER ? "a folder" : "not executable");
    const char *obstacle = preload_obstacle(file);
    if (obstacle)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "%s is %s, so goldframe's library cannot be preloaded into it; build it as a 64-bit, "
                       "dynamically linked program",
                       name, obstacle);
    return GF_OK;
}

/* Names of one length, since a game that copies them would otherwise get other addresses. */
static gf_status choose_names(gf_arena *arena, gf_launch *launch, gf_error *error)
{
    uint64_t random[2];
    if (getentropy(random, sizeof random) != 0)
        return gf_fail_errno(error, errno, "getentropy", "get random bytes");
    /* LD_PRELOAD will name a file in the folder. */
    const char *temporary = absolute(arena, getenv("TMPDIR"));
    if (!temporary || strpbrk(temporary, " :"))
        temporary = "/tmp";
    launch->private_folder = gf_arena_printf(arena, "%s/goldframe-%016" PRIx64, temporary, random[0]);
    launch->socket_name = gf_arena_printf(arena, "goldframe-%016" PRIx64, random[1]);
    return launch->private_folder && launch->socket_name ? GF_OK : gf_fail_memory(error);
}

gf_status gf_launch_prepare(gf_arena *arena, const gf_game *game, bool uses_egl, gf_launch *out, gf_error *error)
{
    const char *supervisor, *preload, *audit, *program, *folder = absolute(arena, game->folder);
    if (!folder || gf_file_kind_of(folder) != GF_FILE_FOLDER)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the game's working folder was not found: %s", game->folder);
    GF_TRY(find_program(arena, game, folder, &program, error));
    GF_TRY(find_part(arena, GF_SUPERVISOR_NAME, &supervisor, error));
    GF_TRY(find_part(arena, GF_PRELOAD_NAME, &preload, error));
    GF_TRY(find_part(arena, GF_AUDIT_NAME, &audit, error));
    const char *server = absolute(arena, search_path(arena, getenv("PATH"), ".", "Xvfb"));
    if (!server)
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "a game needs Xvfb, which is not in PATH; on Debian, install xvfb");
    out->tracer = NULL;
    if (game->pixels == GF_PIXELS_GOLDFRAME)
        GF_TRY(find_tracer(arena, uses_egl ? GF_EGL_TRACER : GF_GLX_TRACER, &out->tracer, error));
    GF_TRY(choose_names(arena, out, error));

    const char *screen = gf_arena_printf(arena, "%dx%dx24", game->screen[0], game->screen[1]);
    const char *const first[] = {supervisor, out->private_folder, server, screen, preload, audit, folder, program};
    size_t count = 0;
    while (game->command[count])
        count++;
    out->arguments = gf_arena_alloc(arena, GF_COUNT(first) + count + 1, sizeof *out->arguments);
    if (!screen || !out->arguments)
        return gf_fail_memory(error);
    memcpy(out->arguments, first, sizeof first);
    memcpy(out->arguments + GF_COUNT(first), game->command, count * sizeof *out->arguments);
    return gf_launch_set_variables(arena, game, out, error);
}
