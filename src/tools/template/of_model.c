/* A model, lit, in the middle of the window, and as large as fits all through its clip. */
#include <goldframe/model.h>

#include "format/json_write.h"
#include "format/number.h"
#include "tools/template/template.h"

#include <math.h>

enum { MOMENTS = 24 };           /* of the clip, at which the pose is measured */
static const double FILL = 0.92; /* of the window; the rest is for what happens between those moments */

typedef struct fitting {
    const gf_template *template;
    gf_pose *pose;
    size_t clip;
    double low[3], high[3], centre[3], scale;
} fitting;

static void grow_box(fitting *fit, const double point[3])
{
    for (int axis = 0; axis < 3; axis++) {
        fit->low[axis] = fmin(fit->low[axis], point[axis]);
        fit->high[axis] = fmax(fit->high[axis], point[axis]);
        fit->centre[axis] = (fit->low[axis] + fit->high[axis]) / 2;
    }
}

/* Lowers the scale until the point, seen in perspective, is inside the window and between the near and far planes. */
static void make_room(fitting *fit, const double point[3])
{
    double half[2] = {fit->template->width * FILL / 2, fit->template->height * FILL / 2};
    double eye = fit->template->height / 1.1566, z = point[2] - fit->centre[2];
    for (int axis = 0; axis < 2; axis++) {
        double reach = fabs(point[axis] - fit->centre[axis]) * eye + half[axis] * z;
        if (reach > 0)
            fit->scale = fmin(fit->scale, half[axis] * eye / reach);
    }
    if (z != 0)
        fit->scale = fmin(fit->scale, half[1] / fabs(z));
}

static gf_status visit_points(fitting *fit, void (*visit)(fitting *, const double[3]), gf_error *error)
{
    const gf_model *model = fit->template->source->model;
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
                visit(fit, (double[]){point->x, point->y, point->z});
    }
    return GF_OK;
}

/* A clip that is not there is left for the scene's reader to refuse. */
static size_t chosen_clip(gf_template *template)
{
    const gf_json *given = gf_template_peek(template, "clip");
    size_t clip = 0;
    if (gf_json_is(given, GF_JSON_STRING))
        (void)gf_model_find_clip(template->source->model, given->string, &clip, NULL);
    else if (gf_json_is(given, GF_JSON_NUMBER) && given->number >= 0 && given->number < INT32_MAX)
        clip = (size_t)given->number;
    return clip;
}

static void add_node(gf_template *template, const fitting *fit, bool has_mesh)
{
    const gf_source *source = template->source;
    gf_buffer *out = &template->text;
    gf_buffer_add_text(out, "    {\n      \"name\": \"model\",\n      \"type\": \"model\",\n      \"file\": ");
    gf_json_write_string(out, source->name);
    if (source->picture_paths[0]) {
        gf_buffer_add_text(out, ",\n      \"texture\": ");
        gf_json_write_string(out, source->picture_paths[0]);
    }
    gf_number_text offset[3];
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = gf_float_text((float)(0 - fit->centre[axis] * fit->scale));
    gf_buffer_printf(out,
                     ",\n      \"position\": [%s, %s],\n"
                     "      \"position3d\": [%s, %s, %s], // brings its middle to \"position\"\n"
                     "      \"scale3d\": %s, // points for each of its units\n"
                     "      \"bones\": %s, // draw the skeleton on top\n"
                     "      \"shading\": \"headlight\", // or \"unlit\"\n",
                     gf_double_text(template->width / 2.0).text, gf_double_text(template->height / 2.0).text,
                     offset[0].text, offset[1].text, offset[2].text, gf_float_text((float)fit->scale).text,
                     has_mesh ? "false" : "true");
    if (gf_model_clip_count(source->model))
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
    GF_TRY(gf_pose_create(template->source->model, template->options.isa, &fit.pose, error));
    gf_status status = visit_points(&fit, grow_box, error);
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
