/* The built-in uniforms by which a game's own shaders read lights, materials, fog and the rest of the fixed state. */
#include "game/state/draw/draw.h"

#include "base/digits.h"
#include "base/words.h"

#include <math.h>

/* Such as gl_LightSource[2].diffuse, and room for its value. */
typedef struct request {
    const char *name, *member; /* the second is empty if it has none */
    int index;
    float *out;
    size_t count;
} request;

typedef struct named_value {
    const char *name;
    const float *value;
} named_value;

static bool pick(const request *wanted, const char *name, const named_value *choices)
{
    while (choices->name && strcmp(choices->name, name) != 0)
        choices++;
    if (choices->name)
        memcpy(wanted->out, choices->value, wanted->count * sizeof *wanted->out);
    return choices->name;
}

#define PICK(wanted, name, ...) pick(wanted, name, (const named_value[]){__VA_ARGS__, {0}})

static void normalize(float *vector)
{
    float length = sqrtf(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
    for (int c = 0; c < 3 && length > 0; c++)
        vector[c] /= length;
}

static bool find_light(const gf_context *context, const request *wanted)
{
    const gf_light *light = &context->values.lights[wanted->index];
    float half[4] = {light->position[0], light->position[1], light->position[2], 1};
    normalize(half);
    half[2] += 1;
    normalize(half);
    return PICK(wanted, wanted->member, {"ambient", light->colors[GF_AMBIENT]}, {"diffuse", light->colors[GF_DIFFUSE]},
                {"specular", light->colors[GF_SPECULAR]}, {"position", light->position}, {"halfVector", half},
                {"spotDirection", light->direction}, {"spotExponent", &light->exponent},
                {"spotCutoff", &context->spot_cutoffs[wanted->index]}, {"spotCosCutoff", &light->least_cosine},
                {"constantAttenuation", &light->attenuation[0]}, {"linearAttenuation", &light->attenuation[1]},
                {"quadraticAttenuation", &light->attenuation[2]});
}

/* A side's material, alone or times a light or the scene's ambient light. */
static bool find_material(const gf_context *context, const request *wanted, bool is_back)
{
    const gf_light_model *model = &context->light_model;
    unsigned tracked =
        gf_is_enabled(context, GF_CAP_COLOR_MATERIAL) ? gf_material_parts(model->tracked_face, model->tracked_part) : 0;
    float parts[GF_MATERIAL_PARTS][4], scene[4];
    for (int i = 0; i < GF_MATERIAL_PARTS; i++)
        memcpy(parts[i],
               tracked >> (is_back * GF_MATERIAL_PARTS + i) & 1 ? context->current[GF_ARRAY_COLOR].f
                                                                : context->values.materials[is_back][i],
               sizeof parts[i]);
    for (int c = 0; c < 4; c++)
        scene[c] = c < 3 ? parts[GF_EMISSION][c] + parts[GF_AMBIENT][c] * context->values.scene_ambient[c]
                         : parts[GF_DIFFUSE][c];
    for (int i = 0; i <= GF_SPECULAR && strstr(wanted->name, "LightProduct"); i++)
        for (int c = 0; c < 3; c++)
            parts[i][c] *= context->values.lights[wanted->index].colors[i][c];
    return PICK(wanted, wanted->member, {"ambient", parts[GF_AMBIENT]}, {"diffuse", parts[GF_DIFFUSE]},
                {"specular", parts[GF_SPECULAR]}, {"emission", parts[GF_EMISSION]}, {"shininess", parts[GF_SHININESS]},
                {"sceneColor", scene});
}

static bool find_other(const gf_context *context, const request *wanted)
{
    static const float no_plane[4];
    const gf_fixed_values *values = &context->values;
    const float *fog = values->fog_range, fog_scale = fog[2] == fog[1] ? 1 : 1 / (fog[2] - fog[1]);
    const float depth_span = context->depth_far - context->depth_near;
    const float(*planes)[2][4] = values->texgen_planes[wanted->index];
    return PICK(wanted, wanted->name, {"gl_DepthRange.near", &context->depth_near},
                {"gl_DepthRange.far", &context->depth_far}, {"gl_DepthRange.diff", &depth_span},
                {"gl_LightModel.ambient", values->scene_ambient}, {"gl_Fog.color", values->fog_color},
                {"gl_Fog.density", &fog[0]}, {"gl_Fog.start", &fog[1]}, {"gl_Fog.end", &fog[2]},
                {"gl_Fog.scale", &fog_scale}, {"gl_TextureEnvColor", values->env_colors[wanted->index]},
                {"gl_ClipPlane", wanted->index < GF_USER_PLANES ? values->clip_planes[wanted->index] : no_plane},
                {"gl_ObjectPlaneS", planes[0][0]}, {"gl_ObjectPlaneT", planes[1][0]}, {"gl_ObjectPlaneR", planes[2][0]},
                {"gl_ObjectPlaneQ", planes[3][0]}, {"gl_EyePlaneS", planes[0][1]}, {"gl_EyePlaneT", planes[1][1]},
                {"gl_EyePlaneR", planes[2][1]}, {"gl_EyePlaneQ", planes[3][1]});
}

bool gf_find_built_in(const gf_context *context, const char *name, int element, float *out, size_t count)
{
    _Static_assert((int)GF_LIGHTS == GF_TEXCOORD_SETS, "one bound holds for every index");
    const char *dot = strchr(name, '.'), *bracket = strchr(name, '['), *digits = bracket ? bracket + 1 : "";
    request wanted = {name, dot ? dot + 1 : "", element, NULL, count};
    wanted.out = out;
    if ((bracket && !gf_scan_count(&digits, &wanted.index)) || wanted.index >= GF_LIGHTS || count > 4)
        return false;
    if (gf_starts_with_word(name, "gl_LightSource"))
        return find_light(context, &wanted);
    bool is_back = gf_starts_with_word(name, "gl_Back");
    return is_back || gf_starts_with_word(name, "gl_Front") ? find_material(context, &wanted, is_back)
                                                            : find_other(context, &wanted);
}
