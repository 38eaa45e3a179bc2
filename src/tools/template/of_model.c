/* A model, lit, in the middle of the window, and as large as fits all through its clip and its turn. */
#include <goldframe/model.h>

#include "base/matrix.h"
#include "base/minmax.h"
#include "base/trig.h"
#include "cocos/scene/fields.h"
#include "file/io/number.h"
#include "file/json/json_write.h"
#include "tools/template/template.h"

#include <math.h>
#include <stdio.h>

enum { MOMENTS = 24 };           /* of the clip, at which the pose is measured */
static const double FILL = 0.92; /* of the window; the rest is for what happens between those moments */

static const double LEAST_TURN_SECONDS = 4;

/* The "rotation3d" of each view. */
static const char *const view_rotations[] = {[GF_VIEW_DEFAULT] = "[0, 0, 0]",
                                             [GF_VIEW_FRONT] = "[0, 0, 0]",
                                             [GF_VIEW_SIDE] = "[0, -90, 0]",
                                             [GF_VIEW_TOP] = "[90, 0, 0]"};

typedef struct fitting {
    const gf_template *template;
    gf_pose *pose;
    size_t clip;
    gf_mat4 rotation;    /* of "rotation3d", which acts before the model is centred */
    double cosine, sine; /* of the node's "rotation", which acts after */
    double low[3], high[3], centre[3], scale;
} fitting;

static void grow_box(fitting *fit, gf_vec4 vertex)
{
    const double point[3] = {vertex.x, vertex.y, vertex.z};
    for (int axis = 0; axis < 3; axis++) {
        fit->low[axis] = gf_min_double(point[axis], fit->low[axis]);
        fit->high[axis] = gf_max_double(point[axis], fit->high[axis]);
    }
}

/* Lowers the scale until the point, seen in perspective, is inside the window and between the near and far planes. */
static void make_room(fitting *fit, gf_vec4 vertex)
{
    const gf_scene_spec *spec = fit->template->spec;
    double half[2] = {fit->template->width * FILL / 2, fit->template->height * FILL / 2};
    double eye = fit->template->height / 1.1566;
    double x = vertex.x - fit->centre[0], y = vertex.y - fit->centre[1], z = vertex.z - fit->centre[2];
    /* How far it is from the middle, and how far to either side a turntable swings it, on each axis of the window. */
    double extent[2] = {fabs(x * fit->cosine + y * fit->sine), fabs(y * fit->cosine - x * fit->sine)},
           swing[2] = {0, 0};
    if (spec->turntable && spec->view == GF_VIEW_TOP) {
        extent[0] = extent[1] = sqrt(x * x + y * y);
    } else if (spec->turntable) {
        z = sqrt(x * x + z * z);
        extent[0] = fabs(y * fit->sine);
        extent[1] = fabs(y * fit->cosine);
        swing[0] = fit->cosine * eye;
        swing[1] = fit->sine * eye;
    }
    for (int axis = 0; axis < 2; axis++) {
        double reach = extent[axis] * eye + sqrt(half[axis] * half[axis] + swing[axis] * swing[axis]) * z;
        if (reach > 0)
            fit->scale = gf_min_double(half[axis] * eye / reach, fit->scale);
    }
    if (z != 0)
        fit->scale = gf_min_double(half[1] / fabs(z), fit->scale);
}

static gf_status visit_points(fitting *fit, void (*visit)(fitting *, gf_vec4), gf_error *error)
{
    const gf_model *model = fit->template->spec->model;
    bool moves = fit->clip < gf_model_clip_count(model);
    for (int moment = 0; moment <= (moves ? MOMENTS : 0); moment++) {
        float seconds = gf_model_clip_length(model, fit->clip) * (float)moment / MOMENTS;
        if (moves) {
            GF_TRY(gf_pose_add_clip(fit->pose, model, fit->clip, seconds, 1, error));
            GF_TRY(gf_pose_update(fit->pose, error));
        }
        size_t count;
        gf_vec3 box[2];
        const gf_vec3 *points = gf_pose_vertices(fit->pose, &count);
        if (!count) {
            gf_pose_bounds(fit->pose, &box[0], &box[1]);
            points = box;
            count = GF_COUNT(box);
        }
        for (const gf_vec3 *point = points; point < points + count; point++)
            if (isfinite(point->x) && isfinite(point->y) && isfinite(point->z))
                visit(fit, gf_mat4_apply(&fit->rotation, *point));
    }
    return GF_OK;
}

/* A clip that is not there is left for the scene's reader to refuse. */
static size_t chosen_clip(gf_template *template)
{
    const gf_json *given = gf_template_peek(template, "clip");
    size_t clip = 0;
    if (gf_json_is(given, GF_JSON_STRING))
        (void)gf_model_find_clip(template->spec->model, given->string, &clip, NULL);
    else if (gf_json_is(given, GF_JSON_NUMBER) && given->number >= 0 && given->number < INT32_MAX)
        clip = (size_t)given->number;
    return clip;
}

/* Finds how the node will be turned once the overrides are applied. A wrong one is left for the scene to refuse. */
static gf_status find_rotation(gf_template *template, fitting *fit, gf_error *error)
{
    char text[64];
    snprintf(text, sizeof text, "{\"nodes\": [{\"rotation3d\": %s}]}", view_rotations[template->spec->view]);
    gf_json *scene;
    GF_TRY(gf_json_parse_text(&template->arena, text, 0, &scene, error));
    for (size_t i = 0; i < template->options.override_count; i++) {
        char *pointer = gf_arena_string(&template->arena, template->options.overrides[i]);
        if (!pointer)
            return gf_fail_memory(error);
        char *equals = strchr(pointer, '=');
        gf_json *value;
        if (!equals || !gf_starts_with_word(pointer, "/nodes/0/rotation") ||
            gf_json_parse_text(&template->arena, equals + 1, 0, &value, NULL) != GF_OK)
            continue;
        *equals = '\0';
        (void)gf_json_pointer_set(&template->arena, scene, pointer, *value, NULL);
    }
    const gf_json *node = gf_json_item(gf_json_find(scene, "nodes"), 0), *flat = gf_json_find(node, "rotation");
    gf_quat rotation = {0, 0, 0, 1};
    (void)gf_rotation_from_json(gf_json_find(node, "rotation3d"), &rotation, NULL);
    fit->rotation = gf_mat4_rotation(rotation);
    double radians = gf_json_is(flat, GF_JSON_NUMBER) ? flat->number * 2 * GF_HALF_DEGREE : 0;
    fit->cosine = gf_cos_double(radians);
    fit->sine = gf_sin_double(radians);
    return GF_OK;
}

/* One whole turn, in the time of a whole number of laps of the clip, so that the frames loop. */
static void add_turntable(gf_template *template, const fitting *fit)
{
    const gf_model *model = template->spec->model;
    double lap = gf_model_clip_length(model, fit->clip);
    gf_number_text seconds =
        gf_float_text((float)(lap > 0 ? lap * ceil(LEAST_TURN_SECONDS / lap) : LEAST_TURN_SECONDS));
    gf_buffer_printf(&template->text, "      \"actions\": [\n        { \"type\": %s, \"duration\": %s }",
                     template->spec->view == GF_VIEW_TOP ? "\"RotateBy\", \"angle\": 360"
                                                         : "\"OrbitCamera\", \"delta_angle_z\": 360",
                     seconds.text);
    if (gf_model_clip_count(model))
        gf_buffer_add_text(
            &template->text,
            ",\n        { \"type\": \"RepeatForever\", \"action\": { \"type\": \"Animate3D\", \"clip\": 0 } }");
    gf_buffer_add_text(&template->text, "\n      ]\n    }\n");
}

static void add_node(gf_template *template, const fitting *fit, bool has_mesh)
{
    const gf_scene_spec *spec = template->spec;
    gf_buffer *out = &template->text;
    gf_buffer_add_text(out, "    {\n      \"name\": \"model\",\n      \"type\": \"model\",\n      \"file\": ");
    gf_json_write_string(out, spec->name);
    if (spec->picture_paths[0]) {
        gf_buffer_add_text(out, ",\n      \"texture\": ");
        gf_json_write_string(out, spec->picture_paths[0]);
    }
    gf_number_text offset[3];
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = gf_float_text((float)(0 - fit->centre[axis] * fit->scale));
    gf_buffer_printf(out,
                     ",\n      \"position\": [%s, %s],\n"
                     "      \"rotation3d\": %s, // degrees about x, y and z\n"
                     "      \"position3d\": [%s, %s, %s], // brings its middle to \"position\"\n"
                     "      \"scale3d\": %s, // points for each of its units\n"
                     "      \"bones\": %s, // draw the skeleton on top\n"
                     "      \"shading\": \"headlight\", // or \"unlit\"\n",
                     gf_double_text(template->width / 2.0).text, gf_double_text(template->height / 2.0).text,
                     view_rotations[spec->view], offset[0].text, offset[1].text, offset[2].text,
                     gf_float_text((float)fit->scale).text, has_mesh ? "false" : "true");
    if (spec->turntable)
        add_turntable(template, fit);
    else if (gf_model_clip_count(spec->model))
        gf_buffer_add_text(out, "      \"actions\": [{ \"type\": \"Animate3D\", \"clip\": 0 }] // a clip's number or "
                                "name; goldframe info lists them\n    }\n");
    else
        gf_buffer_add_text(out, "      \"actions\": []\n    }\n");
}

gf_status gf_template_of_model(gf_template *template, gf_error *error)
{
    fitting fit = {.template = template,
                   .clip = chosen_clip(template),
                   .low = {INFINITY, INFINITY, INFINITY},
                   .high = {-INFINITY, -INFINITY, -INFINITY},
                   .scale = INFINITY};
    GF_TRY(find_rotation(template, &fit, error));
    GF_TRY(gf_pose_create(template->spec->model, template->options.isa, &fit.pose, error));
    gf_status status = visit_points(&fit, grow_box, error);
    for (int axis = 0; axis < 3 && fit.low[axis] <= fit.high[axis]; axis++)
        fit.centre[axis] = (fit.low[axis] + fit.high[axis]) / 2;
    if (status == GF_OK)
        status = visit_points(&fit, make_room, error);
    size_t vertex_count;
    (void)gf_pose_vertices(fit.pose, &vertex_count);
    gf_pose_destroy(fit.pose);
    GF_TRY(status);
    if (fit.scale > 1e30)
        fit.scale = 1;
    gf_template_begin(template, "");
    add_node(template, &fit, vertex_count > 0);
    gf_template_end(template);
    return GF_OK;
}
