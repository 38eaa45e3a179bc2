#include "cli/command.h"

#include "base/words.h"

#define COMMAND(name) extern const gf_command gf_command_##name;
#include "commands.inc"
#undef COMMAND

#define COMMAND(name) &gf_command_##name,
const gf_command *const gf_commands[] = {
#include "commands.inc"
    NULL,
};

/* In the order of the GF_FLAG_ bits. */
static const gf_option shared_options[] = {
    {"--frames", "LIST", "which frames: all, capture, or numbers and ranges such as 0,10-20,45", 0},
    {"--engine", "NAME", "follow this engine, not the scene's: 2.0.2, 3.17, 4.0 or axmol-2", 0},
    {"--backend", "cpu|gl", "what draws the frames (default: cpu)", 0},
    {"--threads", "N", "how many threads to use (default: one for each CPU); never changes a pixel", 0},
    {"--isa", "scalar|avx2|avx512|neon", "the instruction set (default: the fastest available); never changes a pixel",
     0},
    {"--set", "KEY=JSON",
     "change one value of the scene: KEY is a JSON Pointer, or a key that only one action has; for a game, "
     "uniform.NAME; may be repeated",
     0},
    {"--image", "FILE", "the picture under a named effect or transition (default: a test card)", 0},
    {"--to", "FILE", "the picture that a named transition ends on", 0},
    {"--view", "front|side|top", "where a model's file is seen from: along z, x or y (default: front)", 0},
    {"--turntable", NULL, "turn a model's file once round, while its clip repeats", 0},
    {"--plugin", "FILE",
     "load actions and vertex loops of your own from this shared library, as well as from those in GOLDFRAME_PLUGINS; "
     "may be repeated",
     0},
};

gf_status gf_command_find(const char *name, const gf_command **out, gf_error *error)
{
    gf_nearest nearest = {.typed = name};
    for (const gf_command *const *command = gf_commands; *command; command++) {
        if (gf_same_word(name, (*command)->name)) {
            *out = *command;
            return GF_OK;
        }
        gf_nearest_offer(&nearest, (*command)->name);
    }
    return gf_fail(error, GF_ERROR_ARGUMENT, "unknown command \"%s\"%s", name,
                   gf_nearest_suggest(&nearest, "; goldframe --help lists them").text);
}

const gf_option *gf_command_option(const gf_command *command, size_t index)
{
    for (const gf_option *option = command->options; option && option->name; option++)
        if (index-- == 0)
            return option;
    for (size_t bit = 0; bit < GF_COUNT(shared_options); bit++)
        if ((command->shared >> bit & 1) && index-- == 0)
            return &shared_options[bit];
    return NULL;
}
