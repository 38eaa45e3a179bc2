#include "support/test.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

_Thread_local gf_error test_error;

static gf_arena kept;
static const char *scratch;
static pid_t scratch_owner;
static int64_t running_case = -1;

static void name_failed_case(void)
{
    if (running_case >= 0)
        fprintf(stderr, "case %u failed; run it alone with GOLDFRAME_TEST_CASE=%u\n", (unsigned)running_case,
                (unsigned)running_case);
    running_case = -1;
}

void test_cases(uint32_t count, void (*check)(uint32_t number))
{
    /* A failure jumps out of here, and is noticed on the next call or at exit. */
    name_failed_case();
    atexit(name_failed_case);
    const char *only = getenv("GOLDFRAME_TEST_CASE");
    uint32_t first = only ? (uint32_t)strtoul(only, NULL, 10) : 0, end = only ? first + 1 : count;
    for (uint32_t number = first; number < end; number++) {
        running_case = number;
        check(number);
    }
    running_case = -1;
}

uint32_t test_random(uint64_t *state)
{
    /* SplitMix64, under which neighbouring seeds give unrelated runs. */
    uint64_t mixed = *state += 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBu;
    return (uint32_t)((mixed ^ (mixed >> 31)) >> 32);
}

int test_random_int(uint64_t *state, int low, int high)
{
    return (int)(low + (int64_t)test_random(state) % ((int64_t)high - low + 1));
}

float test_random_float(uint64_t *state, float low, float high)
{
    return low + (high - low) * ((float)(test_random(state) >> 8) / 16777216.0f);
}

GF_PRINTF(1, 0) static char *format_list(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = gf_arena_alloc(&kept, size, 1);
    assert_non_null(text);
    vsnprintf(text, size, format, arguments);
    return text;
}

const char *test_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

static void delete_scratch(void)
{
    if (getpid() == scratch_owner && system(test_format("chmod -R u+rwx '%s'; rm -rf '%s'", scratch, scratch)) != 0)
        fprintf(stderr, "could not delete %s\n", scratch);
}

const char *test_folder(void)
{
    static unsigned made;
    if (!scratch) {
        const char *parent = getenv("TMPDIR");
        scratch = mkdtemp((char *)test_format("%s/goldframe-test-XXXXXX", parent ? parent : "/tmp"));
        assert_non_null(scratch);
        scratch_owner = getpid();
        atexit(delete_scratch);
    }
    const char *folder = test_format("%s/%u", scratch, made++);
    assert_int_equal(mkdir(folder, 0777), 0);
    return folder;
}

const char *test_write(const char *folder, const char *name, const void *data, size_t size)
{
    char *path = (char *)test_format("%s/%s", folder, name);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *test_write_text(const char *folder, const char *name, const char *text)
{
    return test_write(folder, name, text, strlen(text));
}

const char *test_read(const char *path, size_t *size)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        fail_msg("%s does not exist", path);
    char *data = gf_arena_alloc(&kept, (size_t)facts.st_size + 1, 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(data);
    assert_non_null(file);
    assert_int_equal(fread(data, 1, (size_t)facts.st_size, file), facts.st_size);
    fclose(file);
    if (size)
        *size = (size_t)facts.st_size;
    return data;
}

bool test_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

test_output test_run(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = format_list(format, arguments);
    va_end(arguments);
    const char *folder = test_folder();
    int status = system(test_format("export GOLDFRAME_BUILD=\"${GOLDFRAME_BUILD:-$PWD/build}\"; "
                                    "PATH=\"$GOLDFRAME_BUILD:$PATH\"; unset GITHUB_ACTIONS; "
                                    "(%s\n) </dev/null >'%s/out' 2>'%s/err'",
                                    command, folder, folder));
    return (test_output){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                         test_read(test_format("%s/out", folder), NULL),
                         test_read(test_format("%s/err", folder), NULL)};
}
