#include "cli/help.h"

#include <stdio.h>

static void print_choices(const gf_command *command, const gf_option *option)
{
    printf("    '%s %s') words='", command->name, option->name);
    for (const char *letter = option->value; *letter; letter++)
        putchar(*letter == '|' ? ' ' : *letter);
    printf("' ;;\n");
}

/* One case for each option with fixed words. Any other value is left to bash, which offers files. */
static void print_value_cases(const gf_command *command)
{
    const gf_option *option;
    for (size_t i = 0; (option = gf_command_option(command, i)); i++) {
        if (option->value && option->value[0] >= 'a' && option->value[0] <= 'z')
            print_choices(command, option);
        else if (option->value && option->letter)
            printf("    '%s %s' | '%s -%c') return ;;\n", command->name, option->name, command->name, option->letter);
        else if (option->value)
            printf("    '%s %s') return ;;\n", command->name, option->name);
    }
    printf("    '%s '*)\n        words='--help", command->name);
    for (size_t i = 0; (option = gf_command_option(command, i)); i++)
        printf(" %s", option->name);
    printf("'\n        [[ $2 == -* ]] || words=%s ;;\n",
           command->shared & GF_FLAG_IMAGE ? "$([[ $2 == [[:upper:]]* ]] && \"$1\" list --names)" : "");
}

void gf_print_bash_completion(void)
{
    printf("# bash completion for goldframe\n_goldframe()\n{\n    local words\n");
    printf("    case \"${COMP_WORDS[1]} $3\" in\n    *\" $1\") words='--help --version");
    for (const gf_command *const *command = gf_commands; *command; command++)
        printf(" %s", (*command)->name);
    printf("' ;;\n");
    for (const gf_command *const *command = gf_commands; *command; command++)
        print_value_cases(*command);
    printf("    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n");
    printf("complete -o default -F _goldframe goldframe\n");
}
