/* compare_renderers best|gl COUNT: draws that many random lists with the scalar kernels and with the fastest ones, or
 * with GL, and fails if a byte differs. It needs no cmocka, so it can be built for an emulator. */
#include "base/error.h"
#include "render/image/image.h"
#include "support/random_list.h"

#include <goldframe/renderer.h>

#include <stdio.h>
#include <stdlib.h>

static gf_status compare(gf_renderer *const renderers[2], const gf_draw_list *list, gf_error *error)
{
    gf_image *frames[2] = {NULL, NULL};
    gf_status status = GF_OK;
    for (int i = 0; i < 2 && status == GF_OK; i++) {
        status = gf_image_create(gf_draw_list_width(list), gf_draw_list_height(list), &frames[i], error);
        if (status == GF_OK)
            status = gf_renderer_draw(renderers[i], list, frames[i], error);
    }
    if (status == GF_OK && memcmp(frames[0]->pixels, frames[1]->pixels, gf_image_bytes(frames[0])) != 0)
        status = gf_fail(error, GF_ERROR_MISMATCH, "%s differs", gf_renderer_name(renderers[1]));
    gf_image_destroy(frames[0]);
    gf_image_destroy(frames[1]);
    return status;
}

static gf_status compare_all(gf_renderer *renderers[2], bool with_gl, uint32_t count, gf_error *error)
{
    gf_renderer_desc scalar = gf_renderer_defaults(), other = gf_renderer_defaults();
    scalar.isa = GF_ISA_SCALAR;
    other.backend = with_gl ? GF_BACKEND_GL : GF_BACKEND_CPU;
    GF_TRY(gf_renderer_create(&scalar, &renderers[0], error));
    GF_TRY(gf_renderer_create(&other, &renderers[1], error));
    for (uint32_t number = 0; number < count; number++) {
        test_list_kind kind = with_gl ? TEST_LIST_PLAIN : (test_list_kind)(number % 3);
        gf_draw_list *list = (number < count / 2 ? test_random_list : test_random_list_of_all_state)(number, kind);
        gf_status status = compare(renderers, list, error);
        gf_draw_list_destroy(list);
        if (status != GF_OK) {
            gf_error_place(error, "list %u", number);
            return status;
        }
    }
    printf("%s: %u random lists, the same bytes as the scalar kernels\n", gf_renderer_name(renderers[1]), count);
    return GF_OK;
}

int main(int count, char **words)
{
    if (count != 3) {
        fputs("usage: compare_renderers best|gl COUNT\n", stderr);
        return 2;
    }
    gf_renderer *renderers[2] = {NULL, NULL};
    gf_error error;
    gf_status status = compare_all(renderers, !strcmp(words[1], "gl"), (uint32_t)strtoul(words[2], NULL, 10), &error);
    if (status != GF_OK)
        fprintf(stderr, "%s\n", error.message);
    gf_renderer_destroy(renderers[0]);
    gf_renderer_destroy(renderers[1]);
    return status != GF_OK;
}
