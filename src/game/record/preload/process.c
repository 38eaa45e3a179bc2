/* Many games seed their random numbers from the process's id. The game's own program is told a fixed one, which no
 * real process has, and the calls that usually take it back understand it. Libraries get the real one. */
#include "game/record/preload/preload.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FIXED_ID 4194305
#define TEXT(number) #number
#define FOLDER_OF(number) "/proc/" TEXT(number) "/"

static span program;
static pid_t game_id; /* 0 in any other process */
static _Atomic pid_t traced_id;

static void forget_traced_id(void)
{
    traced_id = 0;
}

static __attribute__((constructor)) void note_process(void)
{
    pthread_atfork(NULL, NULL, forget_traced_id);
    program = find_library("");
    game_id = is_graphical() ? getpid() : 0;
}

pid_t id_for_caller(pid_t real, const void *caller)
{
    return real == game_id && is_inside(program, caller) ? FIXED_ID : real;
}

pid_t real_id(pid_t id)
{
    return id == FIXED_ID && game_id ? game_id : id;
}

const char *real_path(const char *path, char room[PATH_ROOM])
{
    size_t length = strlen(FOLDER_OF(FIXED_ID));
    if (!path || strncmp(path, FOLDER_OF(FIXED_ID), length) != 0)
        return path;
    snprintf(room, PATH_ROOM, "/proc/self/%s", path + length);
    return room;
}

/* Not inlined, or a caller in this file would pass for the program. */
EXPORT __attribute__((noinline)) pid_t getpid(void)
{
    if (!is_in_tracer(__builtin_return_address(0)))
        return id_for_caller(NEXT(getpid)(), __builtin_return_address(0));
    /* The tracer asks at every GL call, to learn of a fork. */
    note_request();
    if (!traced_id)
        traced_id = NEXT(getpid)();
    return traced_id;
}

/* A program finds out whether it is on its main thread by comparing the two. */
EXPORT pid_t gettid(void)
{
    return id_for_caller(NEXT(gettid)(), __builtin_return_address(0));
}

EXPORT int kill(pid_t id, int number)
{
    return NEXT(kill)(real_id(id), number);
}
