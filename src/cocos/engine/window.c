#include "cocos/engine/window.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/matrix.h"
#include "render/image/image.h"

int gf_texture_side(float side)
{
    int power = 1;
    while ((float)power < side && power < GF_TEXTURE_SIDE_MAX)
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

static bool is_zero(gf_vec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static gf_status set_camera(gf_window *window, gf_camera camera, gf_error *error)
{
    if (camera.fov == 0 && is_zero(camera.eye) && is_zero(camera.target))
        return GF_OK;
    if (window->projection != GF_PROJECTION_3D)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "a \"camera\" sees in perspective, so the \"projection\" must be \"3d\"");
    if (!(camera.fov > 0 && camera.fov < 180))
        return gf_fail(error, GF_ERROR_ARGUMENT, "the camera's \"fov\" must be above 0 and below 180 degrees");
    gf_vec3 back = gf_vec3_subtract(camera.eye, camera.target);
    float distance = sqrtf(gf_vec3_dot(back, back));
    if (!(distance > 0 && isfinite(distance)))
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "the camera's \"eye\" must be apart from its \"target\", by a finite distance");
    if (is_zero(camera.up))
        camera.up = back.x == 0 && back.z == 0 ? (gf_vec3){0, 0, back.y > 0 ? -1 : 1} : (gf_vec3){0, 1, 0};
    float near = camera.z_near != 0 ? camera.z_near : distance / 100,
          far = camera.z_far != 0 ? camera.z_far : distance * 100;
    window->has_camera = true;
    window->camera_projection = gf_mat4_perspective(camera.fov, window->size.x / window->size.y, near, far);
    window->camera_view = gf_mat4_look_at(camera.eye, camera.target, camera.up);
    if (!(near > 0 && far > near) || !gf_all_finite(window->camera_projection.m, 16))
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "the camera's \"near\" is %g; it must be above 0, and below its \"far\", %g", (double)near,
                       (double)far);
    if (!gf_all_finite(window->camera_view.m, 16))
        return gf_fail(error, GF_ERROR_ARGUMENT, "the camera's \"up\" lies along its line of sight");
    return GF_OK;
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
        .texture_width = gf_texture_side((float)(int)scaled.x),
        .texture_height = gf_texture_side((float)(int)scaled.y),
    };
    return set_camera(out, desc->camera, error);
}

gf_rect gf_window_grid_rect(const gf_window *window, gf_rect chosen)
{
    if (!gf_rect_is_zero(chosen))
        return chosen;
    if (!gf_has_rule(window->rules, GF_RULE_GRID_COVERS_TEXTURE))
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
static gf_view_matrices coarse_view(gf_vec2 size, bool has_models)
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
    return (gf_view_matrices){projection, view, view};
}

static gf_view_matrices exact_view(gf_vec2 size)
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
    return (gf_view_matrices){projection, gf_mat4_multiply(&turn, &shift), shift};
}

gf_view_matrices gf_window_view(const gf_window *window, bool has_models)
{
    if (window->has_camera)
        return (gf_view_matrices){window->camera_projection, window->camera_view, window->camera_view};
    if (window->projection == GF_PROJECTION_2D)
        return (gf_view_matrices){gf_mat4_orthographic(window->size.x, window->size.y, GF_FLAT_DEPTH),
                                  gf_mat4_identity(), gf_mat4_identity()};
    return gf_has_rule(window->rules, GF_RULE_EXACT_PROJECTION) ? exact_view(window->size)
                                                                : coarse_view(window->size, has_models);
}
