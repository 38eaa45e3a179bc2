/* The calls that set up fixed function: lights, materials, fog, clip planes, texture environments and generation.
 * The variant is true for those that take integers, whose colours are normalised. */
#include "game/state/calls/calls.h"

#include "base/trig.h"

static void read_numbers(const gf_gl_value *values, float *out, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (float)gf_value_real(gf_value_item(values, i));
}

static void read_color(const gf_gl_call *call, int at, float out[4])
{
    for (size_t i = 0; i < 4; i++)
        out[i] = gf_number_normalize(call->function->variant ? GL_INT : GL_FLOAT,
                                     gf_value_real(gf_value_item(&call->arguments[at], i)));
}

static float number_at(const gf_gl_call *call, int at)
{
    return (float)gf_value_real(gf_value_item(&call->arguments[at], 0));
}

/* Sets it to the argument if that is in the list, which ends with 0. */
static void choose(uint32_t *setting, const gf_gl_call *call, int at, const uint32_t *allowed)
{
    for (; *allowed; allowed++)
        if (*allowed == gf_value_integer(gf_value_item(&call->arguments[at], 0)))
            *setting = *allowed;
}

#define ONE_OF(...) ((const uint32_t[]){__VA_ARGS__, 0})

/* Reads a place or a direction of `count` numbers, or else a plane, and takes it to eye space. */
static void read_for_eye(gf_context *context, const gf_gl_value *values, bool is_plane, float *out, size_t count)
{
    const gf_mat4 *view = gf_top_matrix(context, GF_MATRIX_MODELVIEW);
    const gf_mat4 by = is_plane ? gf_inverted_matrix(view) : *view;
    float given[4];
    read_numbers(values, given, count);
    for (size_t row = 0; row < count; row++) {
        out[row] = 0;
        for (size_t i = 0; i < count; i++)
            out[row] += given[i] * by.m[is_plane ? row * 4 + i : i * 4 + row];
    }
}

GF_HANDLER(light)
{
    uint32_t index = gf_arg_uint(call, 0) - GL_LIGHT0, key = gf_arg_uint(call, 1);
    if (index >= GF_LIGHTS)
        return GF_OK;
    gf_light *light = &machine->context->values.lights[index];
    float number = number_at(call, 2);
    if (key >= GL_AMBIENT && key <= GL_SPECULAR)
        read_color(call, 2, light->colors[key - GL_AMBIENT]);
    if (key == GL_POSITION)
        read_for_eye(machine->context, &call->arguments[2], false, light->position, 4);
    if (key == GL_SPOT_DIRECTION)
        read_for_eye(machine->context, &call->arguments[2], false, light->direction, 3);
    if (key == GL_SPOT_EXPONENT && number >= 0 && number <= 128)
        light->exponent = number;
    if (key == GL_SPOT_CUTOFF && ((number >= 0 && number <= 90) || number == 180)) {
        machine->context->spot_cutoffs[index] = number;
        light->least_cosine = number == 180 ? -1 : gf_cos((float)(number * (M_PI / 180)));
    }
    if (key >= GL_CONSTANT_ATTENUATION && key <= GL_QUADRATIC_ATTENUATION && number >= 0)
        light->attenuation[key - GL_CONSTANT_ATTENUATION] = number;
    return GF_OK;
}

GF_HANDLER(light_model)
{
    gf_light_model *model = &machine->context->light_model;
    uint32_t key = gf_arg_uint(call, 0);
    if (key == GL_LIGHT_MODEL_AMBIENT)
        read_color(call, 1, machine->context->values.scene_ambient);
    if (key == GL_LIGHT_MODEL_TWO_SIDE || key == GL_LIGHT_MODEL_LOCAL_VIEWER)
        *(key == GL_LIGHT_MODEL_TWO_SIDE ? &model->is_two_sided : &model->has_local_viewer) = number_at(call, 1) != 0;
    if (key == GL_LIGHT_MODEL_COLOR_CONTROL)
        choose(&model->color_control, call, 1, ONE_OF(GL_SINGLE_COLOR, GL_SEPARATE_SPECULAR_COLOR));
    return GF_OK;
}

unsigned gf_material_parts(uint32_t face, uint32_t part)
{
    static const uint32_t names[GF_MATERIAL_PARTS] = {GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_SHININESS};
    unsigned parts = part == GL_AMBIENT_AND_DIFFUSE ? 1 << GF_AMBIENT | 1 << GF_DIFFUSE : 0;
    for (unsigned i = 0; i < GF_MATERIAL_PARTS; i++)
        parts |= (unsigned)(names[i] == part) << i;
    return (face == GL_FRONT || face == GL_FRONT_AND_BACK ? parts : 0) |
           (face == GL_BACK || face == GL_FRONT_AND_BACK ? parts << GF_MATERIAL_PARTS : 0);
}

/* True if that changes any. */
static bool set_materials(gf_context *context, unsigned parts, const float value[4])
{
    bool changes = false;
    for (int i = 0; i < 2 * GF_MATERIAL_PARTS; i++) {
        float *part = context->values.materials[i / GF_MATERIAL_PARTS][i % GF_MATERIAL_PARTS];
        for (int c = 0; parts >> i & 1 && c < 4; c++) {
            changes |= part[c] != value[c];
            part[c] = value[c];
        }
    }
    return changes;
}

void gf_track_material(gf_context *context)
{
    const gf_light_model *model = &context->light_model;
    if (gf_is_enabled(context, GF_CAP_COLOR_MATERIAL))
        set_materials(context, gf_material_parts(model->tracked_face, model->tracked_part),
                      context->current[GF_ARRAY_COLOR].f);
}

GF_HANDLER(material)
{
    gf_context *context = machine->context;
    float value[4] = {number_at(call, 2)};
    if (gf_arg_uint(call, 1) != GL_SHININESS)
        read_color(call, 2, value);
    else if (!(value[0] >= 0 && value[0] <= 128))
        return GF_OK;
    gf_buffer *kept = &context->earlier_materials;
    gf_earlier_materials earlier = {.end = context->is_in_begin ? context->begun.size / sizeof context->current : 0};
    memcpy(earlier.materials, context->values.materials, sizeof earlier.materials);
    size_t last_end = kept->size ? ((const gf_earlier_materials *)(kept->data + kept->size))[-1].end : 0;
    if (set_materials(context, gf_material_parts(gf_arg_uint(call, 0), gf_arg_uint(call, 1)), value) &&
        earlier.end > last_end)
        gf_buffer_add(kept, &earlier, sizeof earlier);
    return gf_buffer_status(kept, error);
}

GF_HANDLER(color_material)
{
    uint32_t face = gf_arg_uint(call, 0), part = gf_arg_uint(call, 1);
    if (part == GL_SHININESS || !gf_material_parts(face, part))
        return GF_OK;
    gf_track_material(machine->context);
    machine->context->light_model.tracked_face = face;
    machine->context->light_model.tracked_part = part;
    return GF_OK;
}

GF_HANDLER(fog)
{
    gf_context *context = machine->context;
    uint32_t key = gf_arg_uint(call, 0);
    if (key == GL_FOG_COLOR)
        read_color(call, 1, context->values.fog_color);
    if (key == GL_FOG_START || key == GL_FOG_END || (key == GL_FOG_DENSITY && number_at(call, 1) >= 0))
        context->values.fog_range[key - GL_FOG_DENSITY] = number_at(call, 1);
    if (key == GL_FOG_MODE)
        choose(&context->fog_model.mode, call, 1, ONE_OF(GL_LINEAR, GL_EXP, GL_EXP2));
    if (key == GL_FOG_COORD_SRC)
        choose(&context->fog_model.source, call, 1, ONE_OF(GL_FOG_COORD, GL_FRAGMENT_DEPTH));
    if (key == GL_FOG_DISTANCE_MODE_NV && number_at(call, 1) != GL_EYE_PLANE_ABSOLUTE_NV)
        return gf_refuse_later(machine, "GL_FOG_DISTANCE_MODE_NV", error);
    return GF_OK;
}

GF_HANDLER(clip_plane)
{
    uint32_t index = gf_arg_uint(call, 0) - GL_CLIP_PLANE0;
    if (index < GF_USER_PLANES)
        read_for_eye(machine->context, &call->arguments[1], true, machine->context->values.clip_planes[index], 4);
    return GF_OK;
}

GF_HANDLER(texture_generation)
{
    gf_context *context = machine->context;
    uint32_t c = gf_arg_uint(call, 0) - GL_S, key = gf_arg_uint(call, 1);
    if (c >= 4 || context->unit >= GF_TEXCOORD_SETS)
        return GF_OK;
    float(*planes)[4] = context->values.texgen_planes[context->unit][c];
    if (key == GL_OBJECT_PLANE)
        read_numbers(&call->arguments[2], planes[0], 4);
    if (key == GL_EYE_PLANE)
        read_for_eye(context, &call->arguments[2], true, planes[1], 4);
    if (key == GL_TEXTURE_GEN_MODE)
        choose(&context->envs[context->unit].texgen_modes[c], call, 2,
               ONE_OF(GL_OBJECT_LINEAR, GL_EYE_LINEAR, c < 3 ? GL_NORMAL_MAP : 0, GL_REFLECTION_MAP,
                      c < 2 ? GL_SPHERE_MAP : 0));
    return GF_OK;
}

/* The setting that a key names, or NULL; *is_known tells whether the value is one that is drawn. */
static uint32_t *find_env_setting(gf_texture_env *env, uint32_t key, uint32_t value, bool *is_known)
{
    bool is_shared = value == GL_REPLACE || value == GL_MODULATE || value == GL_ADD;
    if (key == GL_TEXTURE_ENV_MODE) {
        *is_known = is_shared || value == GL_DECAL || value == GL_BLEND || value == GL_COMBINE;
        return &env->mode;
    }
    for (uint32_t half = 0; half < 2; half++) {
        uint32_t source = key - (half ? GL_SRC0_ALPHA : GL_SRC0_RGB);
        uint32_t operand = key - (half ? GL_OPERAND0_ALPHA : GL_OPERAND0_RGB);
        if (key == (half ? GL_COMBINE_ALPHA : GL_COMBINE_RGB)) {
            *is_known = is_shared || value == GL_ADD_SIGNED || value == GL_INTERPOLATE || value == GL_SUBTRACT ||
                        (!half && (value == GL_DOT3_RGB || value == GL_DOT3_RGBA));
            return &env->combines[half];
        }
        if (key == (half ? GL_ALPHA_SCALE : GL_RGB_SCALE)) {
            *is_known = true;
            return value == 1 || value == 2 || value == 4 ? &env->scales[half] : NULL;
        }
        if (source < 3) {
            *is_known = value == GL_TEXTURE || value - GL_TEXTURE0 < GF_TEXCOORD_SETS ||
                        (value >= GL_CONSTANT && value <= GL_PREVIOUS);
            return &env->sources[half][source];
        }
        if (operand < 3) {
            *is_known = true;
            bool is_valid = value >= (half ? GL_SRC_ALPHA : GL_SRC_COLOR) && value <= GL_ONE_MINUS_SRC_ALPHA;
            return is_valid ? &env->operands[half][operand] : NULL;
        }
    }
    return NULL;
}

GF_HANDLER(texture_environment)
{
    gf_context *context = machine->context;
    gf_texture_unit *unit = &context->units[context->unit];
    uint32_t key = gf_arg_uint(call, 1), value = (uint32_t)gf_value_integer(gf_value_item(&call->arguments[2], 0));
    if (key == GL_TEXTURE_LOD_BIAS)
        unit->lod_bias = number_at(call, 2);
    if (key == GL_COORD_REPLACE)
        unit->replaces_coords = value;
    if (context->unit >= GF_TEXCOORD_SETS || gf_arg_uint(call, 0) != GL_TEXTURE_ENV)
        return GF_OK;
    if (key == GL_TEXTURE_ENV_COLOR)
        read_color(call, 2, context->values.env_colors[context->unit]);
    bool is_known;
    uint32_t *setting = find_env_setting(&context->envs[context->unit], key, value, &is_known);
    if (setting && is_known)
        *setting = value;
    /* Those of vendors' extensions. GL rejects any other. */
    bool is_vendors = value == GL_COMBINE4_NV || value == GL_DOT3_RGB_EXT || value == GL_DOT3_RGBA_EXT ||
                      (value >= GL_MODULATE_ADD_ATI && value <= GL_MODULATE_SUBTRACT_ATI) ||
                      (key >= GL_SRC0_RGB && value <= GL_ONE);
    return setting && !is_known && is_vendors ? gf_refuse_later(machine, "a vendor's texture environment", error)
                                              : GF_OK;
}

/* clang-format off */
#define FAMILY(name, handler) \
    {name "f", handler, false}, {name "fv", handler, false}, {name "i", handler, true}, {name "iv", handler, true}

const gf_function_row gf_fixed_functions[] = {
    FAMILY("glLight", light), FAMILY("glLightModel", light_model), FAMILY("glMaterial", material), FAMILY("glFog", fog),
    FAMILY("glTexEnv", texture_environment), FAMILY("glTexGen", texture_generation),
    {"glTexGend", texture_generation, false}, {"glTexGendv", texture_generation, false},
    {"glColorMaterial", color_material, 0}, {"glClipPlane", clip_plane, 0}, {"glClipPlanef", clip_plane, 0},
    {0},
};
/* clang-format on */
