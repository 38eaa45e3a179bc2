#include "cli/help.h"

#include <stdio.h>

/* Prints text for roff, with `between` at each of its line breaks. */
static void print_escaped(const char *text, const char *between)
{
    printf("\\&");
    for (; *text; text++) {
        if (*text == '\n')
            printf("%s\\&", between);
        else if (*text == '\\')
            printf("\\e");
        else if (*text == '\'')
            printf("\\(aq");
        else if (*text == '-')
            printf("\\-");
        else
            putchar(*text);
    }
}

static void print_option(const gf_option *option)
{
    printf("\n.TP\n\\fB");
    if (option->letter)
        printf("\\-%c, ", option->letter);
    print_escaped(option->name, "");
    printf("\\fR");
    if (option->value) {
        printf(" \\fI");
        print_escaped(option->value, "");
        printf("\\fR");
    }
    printf("\n");
    print_escaped(option->help, "\n");
}

static void print_command(const gf_command *command)
{
    char next_usage[64];
    (void)snprintf(next_usage, sizeof next_usage, "\n.br\n.B goldframe %s\n", command->name);
    printf("\n.SS \"%s: ", command->name);
    print_escaped(command->summary, "");
    printf("\"\n.B goldframe %s\n", command->name);
    print_escaped(command->usage, next_usage);
    if (command->description) {
        printf("\n.PP\n");
        print_escaped(command->description, "\n.PP\n");
    }
    for (size_t i = 0; gf_command_option(command, i); i++)
        print_option(gf_command_option(command, i));
    printf("\n.PP\n.RS\n.EX\n");
    print_escaped(command->example, "\n");
    printf("\n.EE\n.RE");
}

void gf_print_man_page(void)
{
    printf(".TH GOLDFRAME 1 \"\" \"goldframe %s\" \"User Commands\"\n", gf_version());
    printf(".SH NAME\ngoldframe \\- %s\n", GF_TAGLINE);
    printf(".SH SYNOPSIS\n.B goldframe\n.I COMMAND\n.RI [ ARGUMENTS ]\n");
    printf(".SH DESCRIPTION\nResults go to stdout; progress and messages go to stderr.\n%s\n", GF_SCENE_HELP);
    printf(".SH COMMANDS");
    for (const gf_command *const *command = gf_commands; *command; command++)
        print_command(*command);
    printf("\n.SH EXIT STATUS\n");
    for (int code = 0; code < GF_EXIT_CODE_COUNT; code++)
        printf(".TP\n.B %d\n%s\n", code, gf_exit_meanings[code]);
    printf(".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nif set and not empty, no colour is printed\n");
}
