/* A command is a table. The parser, --help, the man page and bash completion all read it.
 * src/cli/commands/NAME.c defines `const gf_command gf_command_NAME`, and the build finds it by that file name. */
#ifndef GF_CLI_COMMAND_H
#define GF_CLI_COMMAND_H

#include "base/digits.h"
#include "base/error.h"

typedef struct gf_option {
    const char *name;  /* "--output" */
    const char *value; /* "DIR"; "[DIR]" if it may be left out; fixed words as "cpu|gl"; NULL for a switch */
    const char *help;  /* no capital and no full stop; it is wrapped when printed */
    char letter;       /* 'o' for -o; 0 for none */
} gf_option;

/* Options that several commands take. cli/scene_flags.h reads them. */
enum {
    GF_FLAG_FRAMES = 1 << 0,
    GF_FLAG_ENGINE = 1 << 1,
    GF_FLAG_BACKEND = 1 << 2,
    GF_FLAG_THREADS = 1 << 3,
    GF_FLAG_ISA = 1 << 4,
    GF_FLAG_SET = 1 << 5,
    GF_FLAG_IMAGE = 1 << 6,
    GF_FLAG_TO = 1 << 7,
    GF_FLAG_VIEW = 1 << 8,
    GF_FLAG_TURNTABLE = 1 << 9,
    GF_FLAG_PLUGIN = 1 << 10, /* main loads them, before the command runs */
    GF_FLAGS_RENDERER = GF_FLAG_BACKEND | GF_FLAG_THREADS | GF_FLAG_ISA,
    GF_FLAGS_SCENE =
        GF_FLAG_ENGINE | GF_FLAG_SET | GF_FLAG_IMAGE | GF_FLAG_TO | GF_FLAG_VIEW | GF_FLAG_TURNTABLE | GF_FLAG_PLUGIN,
    GF_FLAGS_ALL = GF_FLAG_FRAMES | GF_FLAGS_RENDERER | GF_FLAGS_SCENE,
};

enum { GF_ANY_OPERANDS = -1 };

typedef struct gf_arguments gf_arguments;

typedef struct gf_command {
    const char *name;
    const char *summary;      /* for the list of commands: no capital, no full stop, under 66 letters */
    const char *usage;        /* what follows the name, a line for each form: "SCENE -o DIR" */
    const char *description;  /* sentences, wrapped when printed, with "\n" between paragraphs; may be NULL */
    const char *example;      /* whole command lines, with "\n" between them */
    const gf_option *options; /* ends with {0}; may be NULL */
    unsigned shared;          /* GF_FLAG_ bits */
    int min_operands, max_operands;
    bool reloads_plugins;

    /* The status becomes the exit code: GF_ERROR_MISMATCH is 1, GF_ERROR_UNAVAILABLE is 3, any other failure 2.
     * The error is printed as one line; a command that has already said why it failed leaves it untouched. */
    gf_status (*run)(const gf_arguments *arguments, gf_error *error);

    /* Removes an earlier run's verdict. It is called first, even if the command line is wrong, with the options that
     * could be read. If it fails, the command does not run. May be NULL. */
    gf_status (*clear_results)(const gf_arguments *arguments, gf_error *error);
} gf_command;

typedef struct gf_given_option {
    const gf_option *option;
    const char *value; /* "" for a switch */
} gf_given_option;

struct gf_arguments {
    const gf_command *command;
    const char *program; /* as it was typed, for suggested commands */
    const char **operands;
    size_t operand_count;
    gf_given_option *given; /* in the order typed */
    size_t given_count;
    const char **sorted_values; /* by their options' names */
    bool wants_help;
};

/* Every command, by name, and then NULL. */
extern const gf_command *const gf_commands[];
gf_status gf_command_find(const char *name, const gf_command **out, gf_error *error);

/* A command's own options, then its shared ones, and then NULL. */
const gf_option *gf_command_option(const gf_command *command, size_t index);

/* `words` are what follows the command's name. After a failure, *out has all that could be read; free it in any case.
 */
gf_status gf_arguments_parse(const gf_command *command, char *const *words, size_t count, gf_arguments *out,
                             gf_error *error);
void gf_arguments_free(gf_arguments *arguments);

/* Options are asked for by their long name. Any may be repeated: gf_option_all gives every value in the order typed,
 * and the other calls take the last. gf_option_text gives NULL for an option that was not given. */
bool gf_option_given(const gf_arguments *arguments, const char *name);
const char *gf_option_text(const gf_arguments *arguments, const char *name);
const char *const *gf_option_all(const gf_arguments *arguments, const char *name, size_t *count);

/* Fails if the option is repeated. It is for one that names what to judge, where the first would go unjudged. */
gf_status gf_option_once(const gf_arguments *arguments, const char *name, gf_error *error);

/* These leave *value alone if the option was not given. Both ends of a range are included. */
gf_status gf_option_int(const gf_arguments *arguments, const char *name, int low, int high, int *value,
                        gf_error *error);
gf_status gf_option_number(const gf_arguments *arguments, const char *name, double low, double high, double *value,
                           gf_error *error);

/* Which of its fixed words an option has, counted from 0; the parser has refused any other. */
int gf_option_choice(const gf_arguments *arguments, const char *name, int otherwise);

/* Fails with the cause, and then the command's first usage line. */
void gf_error_set_usage(const gf_arguments *arguments, gf_error *error, const char *format, ...) GF_PRINTF(3, 4);
#define gf_fail_usage(...) (gf_error_set_usage(__VA_ARGS__), (gf_status)GF_ERROR_ARGUMENT)

#endif
