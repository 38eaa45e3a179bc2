#include "engine/window.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/matrix.h"
#include "image/image.h"

static int power_of_two_from(int side)
{
    int power = 1;
    while (power < side)
        power *= 2;
    return power;
}

static gf_status check_density(const gf_stage_desc *desc, gf_rules rules, gf_error *error)
{
    if (desc->frame_width != desc->width || desc->frame_height != desc->height)
        GF_TRY(gf_rule_require(rules, GF_RULE_SCREEN_DENSITY, "frame_size", error));
    if (desc->content_scale != 1)
        GF_TRY(gf_rule_require(rules, GF_RULE_SCREEN_DENSITY, "content_scale", error));
    GF_TRY(gf_image_check_size("frame", desc->frame_width, desc->frame_height, error));
    if (!(desc->content_scale > 0 && desc->content_scale <= GF_MAX_IMAGE_SIDE))
        return gf_fail(error, GF_ERROR_ARGUMENT, "content_scale must be above 0, and is usually from 1 to 4");
    return gf_image_check_size("window times content_scale", (int64_t)((float)desc->width * desc->content_scale),
                               (int64_t)((float)desc->height * desc->content_scale), error);
}

gf_status gf_window_make(gf_stage_desc *desc, gf_rules rules, gf_window *out, gf_error *error)
{
    GF_TRY(gf_image_check_size("window", desc->width, desc->height, error));
    if (desc->frame_width == 0 && desc->frame_height == 0) {
        desc->frame_width = desc->width;
        desc->frame_height = desc->height;
    }
    GF_TRY(check_density(desc, rules, error));
    if (desc->projection != GF_PROJECTION_3D && desc->projection != GF_PROJECTION_2D)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%d is not a gf_projection", (int)desc->projection);

    gf_vec2 size = {(float)desc->width, (float)desc->height};
    gf_vec2 scaled = {size.x * desc->content_scale, size.y * desc->content_scale};
    *out = (gf_window){
        .rules = rules,
        .projection = desc->projection,
        .size = size,
        .content_scale = desc->content_scale,
        .scaled_size = scaled,
        .frame_viewport = {0, 0, desc->frame_width, desc->frame_height},
        .grab_viewport = {0, 0, (int)scaled.x, (int)scaled.y},
        .texture_width = power_of_two_from((int)scaled.x),
        .texture_height = power_of_two_from((int)scaled.y),
    };
    return GF_OK;
}

gf_rect gf_window_grid_rect(const gf_window *window, gf_rect chosen)
{
    if (!gf_rect_is_zero(chosen))
        return chosen;
    if (!gf_holds(window->rules, GF_RULE_GRID_COVERS_TEXTURE))
        return (gf_rect){0, 0, window->size.x, window->size.y};
    return (gf_rect){0, 0, (float)window->texture_width / window->content_scale,
                     (float)window->texture_height / window->content_scale};
}

/* Each engine's look-at normalises the line of sight, which can leave that one bit short of 1. */
static float normalized(float length)
{
    return length * (1 / length);
}

/* 2.0.2's constants are a little off, so that the plane z = 0 comes out 1.001665 times too large. */
static gf_view coarse_view(gf_vec2 size, bool has_models)
{
    const float cotangent = 1.7320861f;
    float eye = size.y / 1.1566f;
    /* That engine has no models, and its near plane would leave their depth too coarse. */
    float near = has_models ? 10 : 0.1f, far = 2 * eye;
    gf_mat4 projection = {{[0] = cotangent / (size.x / size.y),
                           [5] = cotangent,
                           [10] = -(far + near) / (far - near),
                           [11] = -1,
                           [14] = -2 * near * far / (far - near)}};
    gf_mat4 turn = {{[0] = 1, [5] = normalized(eye), [10] = normalized(eye), [15] = 1}};
    gf_mat4 shift = gf_mat4_translation(-size.x / 2, -size.y / 2, -eye);
    gf_mat4 view = gf_mat4_multiply(&turn, &shift);
    return (gf_view){projection, view, view};
}

static gf_view exact_view(gf_vec2 size)
{
    const float cotangent = 1.7320507f; /* one bit below the root of 3, as the recordings show */
    float eye = size.y / 1.154700538f;
    float near = 10, far = eye + size.y / 2, inverse_range = 1 / (far - near);
    gf_mat4 projection = {{[0] = 1 / (size.x / size.y) * cotangent,
                           [5] = cotangent,
                           [10] = -(far + near) * inverse_range,
                           [11] = -1,
                           [14] = -2 * far * near * inverse_range}};
    gf_mat4 shift = gf_mat4_translation(-size.x / 2, -size.y / 2, -eye);
    gf_mat4 turn = {{[0] = 1, [5] = 1, [10] = normalized(eye), [15] = 1}};
    return (gf_view){projection, gf_mat4_multiply(&turn, &shift), shift};
}

gf_view gf_window_view(const gf_window *window, bool has_models)
{
    if (window->projection == GF_PROJECTION_2D)
        return (gf_view){gf_mat4_box(window->size.x, window->size.y, GF_FLAT_DEPTH), gf_mat4_identity(),
                         gf_mat4_identity()};
    return gf_holds(window->rules, GF_RULE_EXACT_PROJECTION) ? exact_view(window->size)
                                                             : coarse_view(window->size, has_models);
}
