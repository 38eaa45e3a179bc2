#include "base/words.h"
#include "cli/help.h"
#include "cli/scene_flags.h"
#include "cli/signals.h"
#include "tools/output/terminal.h"

#include <stdlib.h>

static int exit_code(gf_status status)
{
    switch (status) {
    case GF_OK:
        return 0;
    case GF_ERROR_MISMATCH:
        return 1;
    case GF_ERROR_UNAVAILABLE:
        return 3;
    default:
        return 2;
    }
}

static gf_status run(int argc, char **argv, gf_error *error)
{
    if (argc < 2)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a command is needed; goldframe --help lists them");
    if (gf_same_word(argv[1], "--version") || strcmp(argv[1], "-V") == 0) {
        printf("goldframe %s\n", gf_version());
        return GF_OK;
    }
    bool wants_help = gf_same_word(argv[1], "--help") || strcmp(argv[1], "-h") == 0;
    const gf_command *command;
    GF_TRY(gf_command_find(wants_help ? "help" : argv[1], &command, error));

    gf_arguments arguments;
    gf_status status = gf_arguments_parse(command, argv + 2, (size_t)argc - 2, &arguments, error);
    arguments.program = argv[0];
    if (command->clear_results && !arguments.wants_help) {
        gf_status cleared = command->clear_results(&arguments, status == GF_OK ? error : NULL);
        status = status == GF_OK ? cleared : status;
    }
    if (status == GF_OK && !arguments.wants_help && (command->shared & GF_FLAG_PLUGIN))
        status = gf_flags_load_plugins(&arguments, error);
    if (status == GF_OK && arguments.wants_help)
        gf_print_help(command);
    else if (status == GF_OK)
        status = command->run(&arguments, error);
    gf_arguments_free(&arguments);
    return status;
}

/* A preloaded AddressSanitizer starts at the first allocation. If that is p11-kit's, which libmicrohttpd brings in, it
 * comes under glibc's locale lock and breaks it, and the exit hangs. So one comes before any library's. */
static void allocate_first(void)
{
    void *volatile memory = malloc(1);
    free(memory);
}
static void (*const before_libraries)(void) __attribute__((section(".preinit_array"), used)) = allocate_first;

int main(int argc, char **argv)
{
    gf_signals_install();
    gf_error error = {0};
    gf_status status = run(argc, argv, &error);
    /* A result that could not be written is worse than a mismatch, but must not hide an earlier error. */
    if (exit_code(status) < 2 && gf_flush_stdout(&error) != GF_OK)
        status = GF_ERROR_IO;
    if (status != GF_OK && error.message[0])
        gf_print_error(&error);
    return exit_code(status);
}
