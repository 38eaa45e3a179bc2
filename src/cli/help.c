#include "cli/help.h"

#include "tools/output/terminal.h"

enum { WIDTH = 100, HELP_COLUMN = 26 };

const char *const gf_exit_meanings[GF_EXIT_CODE_COUNT] = {
    "done; everything compared matches",
    "a comparison failed",
    "bad usage or input; one line on stderr says where and why",
    "this machine lacks what was asked for: a GL library, an instruction set",
};

void gf_print_wrapped(const char *text, int column, int indent)
{
    for (bool first = true; *text; first = false) {
        int length = (int)strcspn(text, " \n");
        if (!first && text[-1] == '\n')
            column = printf("\n\n%*s", indent, "") - 2;
        else if (!first && column + 1 + length > WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        else if (!first)
            column += printf(" ");
        column += printf("%.*s", length, text);
        text += length + (text[length] != '\0');
    }
    printf("\n");
}

void gf_print_heading(const char *text)
{
    printf("\n%s%s%s\n", gf_style(stdout, GF_STYLE_BOLD), text, gf_style(stdout, GF_STYLE_PLAIN));
}

/* `name` is the command that each line follows, or NULL for whole lines. */
static void print_lines(const char *name, const char *lines)
{
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        printf("  ");
        if (name)
            printf("goldframe %s ", name);
        printf("%.*s\n", length, lines);
        lines += length + (lines[length] != '\0');
    }
}

static void print_option(const gf_option *option)
{
    int column = option->letter ? printf("  -%c, %s", option->letter, option->name) : printf("  %s", option->name);
    if (option->value)
        column += printf(" %s", option->value);
    if (column + 2 > HELP_COLUMN) {
        printf("\n");
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    gf_print_wrapped(option->help, HELP_COLUMN, HELP_COLUMN);
}

void gf_print_help(const gf_command *command)
{
    printf("goldframe %s: %s\n", command->name, command->summary);
    gf_print_heading("Usage:");
    print_lines(command->name, command->usage);
    if (command->description) {
        printf("\n");
        gf_print_wrapped(command->description, 0, 0);
    }
    if (command->shared & GF_FLAG_IMAGE)
        printf("\n%s\n", GF_SCENE_HELP);
    if (gf_command_option(command, 0))
        gf_print_heading("Options:");
    for (size_t i = 0; gf_command_option(command, i); i++)
        print_option(gf_command_option(command, i));
    gf_print_heading(strchr(command->example, '\n') ? "Examples:" : "Example:");
    print_lines(NULL, command->example);
}

void gf_print_overview(void)
{
    printf("goldframe: %s\n", GF_TAGLINE);
    gf_print_heading("Usage:");
    print_lines(NULL, "goldframe COMMAND [ARGUMENTS]\ngoldframe COMMAND --help\ngoldframe --version");
    gf_print_heading("Commands:");
    for (const gf_command *const *command = gf_commands; *command; command++)
        printf("  %-10s%s\n", (*command)->name, (*command)->summary);
    gf_print_heading("Exit codes:");
    for (int code = 0; code < GF_EXIT_CODE_COUNT; code++)
        printf("  %d  %s\n", code, gf_exit_meanings[code]);
    gf_print_heading("Example:");
    print_lines(NULL, "goldframe render Ripple3D --image mine.png -o frames");
}
