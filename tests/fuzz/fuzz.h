/* A fuzz target takes any bytes, and aborts if the library breaks a promise. libFuzzer drives it under `make fuzz`;
 * `make test` replays what that has found. Both run from the repository's root. */
#ifndef GF_TESTS_FUZZ_FUZZ_H
#define GF_TESTS_FUZZ_FUZZ_H

#include "base/buffer.h"

#include <goldframe/draw.h>

typedef void fuzz_function(const uint8_t *data, size_t size);

fuzz_function fuzz_json, fuzz_glsl, fuzz_plist, fuzz_png, fuzz_picture, fuzz_scene, fuzz_trace, fuzz_sum, fuzz_report,
    fuzz_model, fuzz_obj, fuzz_apitrace, fuzz_gl_calls, fuzz_draw_list;

/* By the name that fuzz.mk and findings/ use; NULL if there is none. */
fuzz_function *fuzz_target(const char *name);

void fuzz_broken(const char *promise, const char *file, int line) __attribute__((noreturn));
#define FUZZ_REQUIRE(promise) ((promise) ? (void)0 : fuzz_broken(#promise, __FILE__, __LINE__))

/* For calls to pass as their gf_error. */
extern gf_error fuzz_error;

/* Whether the call succeeded. If not, it must have said why, in one line. */
bool fuzz_ok(gf_status status);

bool fuzz_same_pixels(const gf_image *a, const gf_image *b);

/* Draws a list that is small enough to be quick, with the scalar and the fastest kernels, which must agree. */
void fuzz_draw(const gf_draw_list *list);

#endif
