#include "cli/help.h"

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    if (gf_option_given(arguments, "--man")) {
        gf_print_man_page();
    } else if (gf_option_given(arguments, "--bash")) {
        gf_print_bash_completion();
    } else if (arguments->operand_count) {
        const gf_command *command;
        GF_TRY(gf_command_find(arguments->operands[0], &command, error));
        gf_print_help(command);
    } else {
        gf_print_overview();
    }
    return GF_OK;
}

static const gf_option options[] = {
    {"--man", NULL, "print the man page", 0},
    {"--bash", NULL, "print the script that makes bash complete commands and options", 0},
    {0},
};

const gf_command gf_command_help = {
    .name = "help",
    .summary = "describe a command",
    .usage = "[COMMAND]",
    .example = "goldframe help render",
    .options = options,
    .max_operands = 1,
    .run = run,
};
