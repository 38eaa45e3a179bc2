#include "fuzz/fuzz.h"

#include <goldframe/renderer.h>

#include "render/image/image.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_PIXELS_DRAWN = 128 * 128 };

gf_error fuzz_error;

fuzz_function *fuzz_target(const char *name)
{
    /* One reader tells the formats of a kind apart; each has a target so that it has seeds and time of its own. */
    static const struct {
        const char *name;
        fuzz_function *run;
    } targets[] = {{"json", fuzz_json},
                   {"plist", fuzz_plist},
                   {"png", fuzz_png},
                   {"picture", fuzz_picture},
                   {"scene", fuzz_scene},
                   {"trace", fuzz_trace},
                   {"sum", fuzz_sum},
                   {"report", fuzz_report},
                   {"rig", fuzz_model},
                   {"gltf", fuzz_model},
                   {"c3b", fuzz_model},
                   {"c3t", fuzz_model},
                   {"obj", fuzz_obj},
                   {"bplist", fuzz_plist},
                   {"texture", fuzz_picture},
                   {"webp", fuzz_picture},
                   {"apitrace", fuzz_apitrace},
                   {"gl-calls", fuzz_gl_calls},
                   {"draw-list", fuzz_draw_list},
                   {"glsl", fuzz_glsl}};
    for (size_t i = 0; i < GF_COUNT(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return targets[i].run;
    return NULL;
}

void fuzz_broken(const char *promise, const char *file, int line)
{
    fprintf(stderr, "%s:%d: not true: %s\nthe last error: %s\n", file, line, promise, fuzz_error.message);
    abort();
}

bool fuzz_ok(gf_status status)
{
    if (status != GF_OK) {
        FUZZ_REQUIRE(fuzz_error.status == status && fuzz_error.cause[0] && !strchr(fuzz_error.message, '\n'));
        fuzz_error.status = GF_OK;
    }
    return status == GF_OK;
}

bool fuzz_same_pixels(const gf_image *a, const gf_image *b)
{
    return a->width == b->width && a->height == b->height && memcmp(a->pixels, b->pixels, gf_image_bytes(a)) == 0;
}

static gf_image *draw_with(const gf_draw_list *list, gf_isa isa)
{
    gf_renderer_desc desc = gf_renderer_defaults();
    desc.isa = isa;
    desc.threads = 1;
    gf_renderer *renderer;
    gf_image *frame;
    FUZZ_REQUIRE(gf_renderer_create(&desc, &renderer, &fuzz_error) == GF_OK);
    FUZZ_REQUIRE(gf_image_create(gf_draw_list_width(list), gf_draw_list_height(list), &frame, &fuzz_error) == GF_OK);
    FUZZ_REQUIRE(gf_renderer_draw(renderer, list, frame, &fuzz_error) == GF_OK);
    gf_renderer_destroy(renderer);
    return frame;
}

void fuzz_draw(const gf_draw_list *list)
{
    if (gf_draw_list_width(list) * gf_draw_list_height(list) > MOST_PIXELS_DRAWN)
        return;
    gf_image *plain = draw_with(list, GF_ISA_SCALAR), *fast = draw_with(list, GF_ISA_BEST);
    FUZZ_REQUIRE(fuzz_same_pixels(plain, fast));
    gf_image_destroy(plain);
    gf_image_destroy(fast);
}
