/* How the command ends on a signal: at once, and by that signal, but never with a hidden file half written or a game
 * still running. */
#ifndef GF_CLI_SIGNALS_H
#define GF_CLI_SIGNALS_H

void gf_signals_install(void);

#endif
