/* Golden images as cmocka assertions, for C and C++. This includes cmocka.h, with what that needs before it.
 *
 *     assert_golden(frame, "tests/golden/title.png");
 *
 * In C++, include it after the standard headers: cmocka's `fail` macro breaks <iostream>. */
#ifndef GOLDFRAME_GOLDEN_CMOCKA_H
#define GOLDFRAME_GOLDEN_CMOCKA_H

#include "golden.h"

#include <setjmp.h>
#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif
#include <cmocka.h>
#ifdef __cplusplus
}
#endif

/* Fails the test, at the caller's line, unless gf_image_check_golden passes. Unlike fail_msg's, the message also
 * reaches cmocka's XML and TAP reports. */
#define assert_golden_with(image, path, options)                                                                       \
    do {                                                                                                               \
        gf_error gf_golden_error;                                                                                      \
        if (gf_image_check_golden(image, path, options, &gf_golden_error) != GF_OK)                                    \
            _assert_true(0, gf_golden_error.message, __FILE__, __LINE__);                                              \
    } while (0)

#define assert_golden(image, path) assert_golden_with(image, path, NULL)

#endif
