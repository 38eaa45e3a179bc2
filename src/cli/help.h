/* What is printed from the commands' tables. All of it goes to stdout. */
#ifndef GF_CLI_HELP_H
#define GF_CLI_HELP_H

#include "cli/command.h"

#define GF_TAGLINE "draw GL games and Cocos2d-x scenes on the CPU, and check their frames"
#define GF_SCENE_HELP "SCENE is a scene file, a case folder, the name of an action or a transition, or a model file."

enum { GF_EXIT_CODE_COUNT = 4 };
extern const char *const gf_exit_meanings[GF_EXIT_CODE_COUNT];

void gf_print_heading(const char *text);
void gf_print_overview(void);
void gf_print_help(const gf_command *command);
void gf_print_man_page(void);
void gf_print_bash_completion(void);

/* Prints words from `column` on, going on at `indent` whenever a line is full, and ends the line. */
void gf_print_wrapped(const char *text, int column, int indent);

#endif
