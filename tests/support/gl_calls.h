/* Makes GL calls straight to a state machine, with no GL and no file. */
#ifndef GF_TESTS_SUPPORT_GL_CALLS_H
#define GF_TESTS_SUPPORT_GL_CALLS_H

#include "game/state/machine.h"

/* `kinds` has a letter for each argument: i an int, f a double, s a string, S a list of one string, and b a blob, as a
 * pointer and a size_t. After an =, one more int is the result. Calls are numbered from 0 for each machine. */
gf_status test_gl(gf_machine *machine, const char *name, const char *kinds, ...);

/* With a context of desktop GL that is current on an 8x8 window. That takes calls 0 to 2. */
gf_machine *test_gl_machine(const gf_machine_options *options);

/* Links it with a vertex shader that passes gl_Vertex on, and uses it. */
void test_gl_program(gf_machine *machine, int name, const char *fragment);

/* Covers the viewport. Returns the status of the draw. */
gf_status test_gl_cover(gf_machine *machine);

/* The window's top left pixel, as 0xRRGGBBAA. */
uint32_t test_gl_pixel(gf_machine *machine);

#endif
