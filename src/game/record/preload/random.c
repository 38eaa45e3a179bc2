/* The sources of randomness, which all give the same numbers in every run. */
#include "game/record/preload/preload.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

/* SplitMix64. Each thread has its own sequence, so that it does not matter which of them asks first. */
static uint64_t next_random(void)
{
    static _Atomic uint64_t other_threads;
    static THREAD_LOCAL uint64_t state;
    if (state == 0)
        state = gettid() == getpid() ? 1 : ++other_threads << 40;
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static void fill_random(void *out, size_t size)
{
    for (size_t at = 0; at < size; at += 8) {
        uint64_t bits = next_random();
        memcpy((char *)out + at, &bits, size - at < 8 ? size - at : 8);
    }
}

EXPORT ssize_t getrandom(void *out, size_t size, unsigned flags)
{
    (void)flags;
    fill_random(out, size);
    return (ssize_t)size;
}

EXPORT int getentropy(void *out, size_t size)
{
    fill_random(out, size);
    return 0;
}

EXPORT uint32_t arc4random(void)
{
    return (uint32_t)next_random();
}

EXPORT void arc4random_buf(void *out, size_t size)
{
    fill_random(out, size);
}

EXPORT uint32_t arc4random_uniform(uint32_t bound)
{
    return bound ? (uint32_t)(next_random() % bound) : 0;
}

/* libstdc++'s std::random_device, which would ask the CPU. */
EXPORT unsigned random_device_value(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");
unsigned random_device_value(void *device)
{
    (void)device;
    return arc4random();
}

static bool is_random_device(const char *path)
{
    return path && (strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0);
}

/* A file serves every way of reading. It ends after a mebibyte, which is far more than seeds take. */
static int open_random_device(void)
{
    enum { SIZE = 1 << 20 };
    int file = memfd_create("urandom", 0);
    if (file < 0)
        return -1;
    void *bytes = ftruncate(file, SIZE) == 0 ? mmap(NULL, SIZE, PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    if (bytes != MAP_FAILED) {
        fill_random(bytes, SIZE);
        munmap(bytes, SIZE);
    }
    return file;
}

/* Exports a function under one of libc's names. Those with "_2" are what _FORTIFY_SOURCE calls. */
#define ALIAS(function, name) EXPORT __typeof__(function) as_##name __asm__(#name) __attribute__((alias(#function)))

static int open_with(int folder, const char *path, int flags, va_list more)
{
    bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = has_mode ? va_arg(more, mode_t) : 0;
    char room[PATH_ROOM];
    return is_random_device(path) ? open_random_device() : NEXT(openat)(folder, real_path(path, room), flags, mode);
}

static int open_in(int folder, const char *path, int flags, ...)
{
    va_list more;
    va_start(more, flags);
    int file = open_with(folder, path, flags, more);
    va_end(more);
    return file;
}

static int open_here(const char *path, int flags, ...)
{
    va_list more;
    va_start(more, flags);
    int file = open_with(AT_FDCWD, path, flags, more);
    va_end(more);
    return file;
}

static FILE *open_stream(const char *path, const char *mode)
{
    char room[PATH_ROOM];
    if (is_trace_path(path, mode))
        return open_trace();
    return is_random_device(path) ? fdopen(open_random_device(), mode) : NEXT(fopen)(real_path(path, room), mode);
}

ALIAS(open_here, open);
ALIAS(open_here, open64);
ALIAS(open_here, __open_2);
ALIAS(open_here, __open64_2);
ALIAS(open_in, openat);
ALIAS(open_in, openat64);
ALIAS(open_stream, fopen);
ALIAS(open_stream, fopen64);

/* LuaJIT, Rust and others make these calls by number. */
EXPORT long syscall(long number, ...)
{
    long given[6];
    va_list more;
    va_start(more, number);
    for (int i = 0; i < 6; i++)
        given[i] = va_arg(more, long);
    va_end(more);
    /* NOLINTBEGIN(performance-no-int-to-ptr) */
    if (number == SYS_getrandom)
        return getrandom((void *)given[0], (size_t)given[1], 0);
    if (number == SYS_clock_gettime)
        return clock_gettime((clockid_t)given[0], (struct timespec *)given[1]);
    /* NOLINTEND(performance-no-int-to-ptr) */
    if (number == SYS_getpid || number == SYS_gettid)
        return id_for_caller((pid_t)NEXT(syscall)(number), __builtin_return_address(0));
    if (number == SYS_tgkill)
        return NEXT(syscall)(number, real_id((pid_t)given[0]), real_id((pid_t)given[1]), given[2]);
    long operation = given[1] & FUTEX_CMD_MASK;
    if (number == SYS_futex && given[3] && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET))
        return wait_on_futex(given);
    return NEXT(syscall)(number, given[0], given[1], given[2], given[3], given[4], given[5]);
}
