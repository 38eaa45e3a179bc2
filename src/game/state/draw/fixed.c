/* Writes the shaders that stand for fixed function, and keeps the latest. */
#include "game/state/draw/draw.h"

static const unsigned char library[] = {
#include "game/state/fixed.glsl.inc"
    0};

enum { LIGHT_IS_ON = 1, LIGHT_IS_NEAR = 2, LIGHT_IS_SPOT = 4 };

typedef struct unit_key {
    uint32_t base; /* of its format; 0 if the unit is not used */
    uint32_t kind, generated, is_projected, is_sprite, compares;
    gf_texture_env env;
} unit_key;

/* All that the text depends on. What does not matter is zero. */
typedef struct key {
    uint32_t is_lit, lights[GF_LIGHTS], tracked, is_flat, normalizes, rescales, adds_secondary, clip_planes,
        scales_points, has_float_target;
    gf_light_model model;
    gf_fog_model fog;
    unit_key units[GF_TEXCOORD_SETS];
} key;

typedef struct gf_fixed_program {
    gf_object object;
    key key;
    gf_program_object *program;
} gf_fixed_program;

static void free_fixed_program(gf_object *object)
{
    gf_object_release(((gf_fixed_program *)object)->program);
}

static const gf_object_type fixed_program_type = {sizeof(gf_fixed_program), NULL, free_fixed_program};

/* Without a q to divide by, a lookup can have a fast form. */
static bool is_projected(gf_context *context, int unit)
{
    const float *m = gf_top_matrix(context, GF_MATRIX_TEXTURE + unit)->m;
    const gf_array *array = &context->vertex_array->arrays[GF_ARRAY_TEXCOORD + unit];
    return context->has_set_q || (array->is_enabled && array->size == 4) || context->units[unit].generated & 8 ||
           m[3] != 0 || m[7] != 0 || m[11] != 0 || m[15] != 1;
}

static gf_status describe_unit(gf_machine *machine, int index, bool is_points, unit_key *out, gf_error *error)
{
    gf_context *context = machine->context;
    const gf_texture_unit *unit = &context->units[index];
    if (unit->enabled == 1u << GF_TEXTURE_OTHER)
        return gf_refuse(machine, error, "fixed function with a 1D texture");
    gf_texture_kind kind = unit->enabled >> GF_TEXTURE_CUBE & 1        ? GF_TEXTURE_CUBE
                           : unit->enabled >> GF_TEXTURE_3D & 1        ? GF_TEXTURE_3D
                           : unit->enabled >> GF_TEXTURE_RECTANGLE & 1 ? GF_TEXTURE_RECTANGLE
                                                                       : GF_TEXTURE_2D;
    bool compares;
    uint32_t base = gf_fixed_format(context, index, kind, &compares);
    if (compares && kind != GF_TEXTURE_2D)
        return gf_refuse(machine, error, "comparing depths in a rectangle, cube or 3D texture");
    if (base)
        *out = (unit_key){base,
                          kind,
                          unit->generated,
                          kind != GF_TEXTURE_CUBE && is_projected(context, index),
                          is_points && unit->replaces_coords && gf_is_enabled(context, GF_CAP_POINT_SPRITE),
                          compares,
                          context->envs[index]};
    return GF_OK;
}

static void describe_lights(const gf_context *context, key *out)
{
    out->is_lit = true;
    out->model = context->light_model;
    out->is_flat = out->model.is_two_sided && context->is_flat;
    out->adds_secondary = out->model.color_control == GL_SEPARATE_SPECULAR_COLOR;
    if (gf_is_enabled(context, GF_CAP_COLOR_MATERIAL))
        out->tracked = gf_material_parts(out->model.tracked_face, out->model.tracked_part);
    for (int i = 0; i < GF_LIGHTS; i++) {
        const gf_light *light = &context->values.lights[i];
        if (gf_is_enabled(context, (gf_capability)(GF_CAP_LIGHT + i)))
            out->lights[i] = LIGHT_IS_ON | (light->position[3] != 0 ? LIGHT_IS_NEAR : 0) |
                             (light->least_cosine != -1 ? LIGHT_IS_SPOT : 0);
    }
}

static gf_status describe(gf_machine *machine, size_t corners, key *out, gf_error *error)
{
    const gf_context *context = machine->context;
    *out = (key){.normalizes = gf_is_enabled(context, GF_CAP_NORMALIZE),
                 .rescales = gf_is_enabled(context, GF_CAP_RESCALE_NORMAL),
                 .adds_secondary = gf_is_enabled(context, GF_CAP_COLOR_SUM),
                 .clip_planes = context->capabilities >> GF_CAP_CLIP_PLANE & ((1u << GF_USER_PLANES) - 1)};
    out->scales_points = corners == 1 && context->attenuates_points;
    if (gf_is_enabled(context, GF_CAP_LIGHTING))
        describe_lights(context, out);
    out->model.is_two_sided &= corners == 3;
    if (gf_is_enabled(context, GF_CAP_FOG))
        out->fog = context->fog_model;
    for (int i = 0; i < GF_TEXCOORD_SETS; i++)
        if (context->units[i].enabled)
            GF_TRY(describe_unit(machine, i, corners == 1, &out->units[i], error));
    return GF_OK;
}

static void begin_main(gf_buffer *out, const key *wanted, bool is_vertex)
{
    gf_buffer_printf(out, "#version 130\n%s%s\n", is_vertex ? "#define IS_VERTEX\n" : "", library);
    gf_buffer_printf(out, "varying float clip_distances[6]; %s varying vec4 back_color, back_secondary;\n",
                     wanted->is_flat ? "flat" : "");
    for (int i = 0; i < GF_TEXCOORD_SETS && !is_vertex; i++) {
        static const char *const kinds[] = {"2D", "Cube", "2DRect", "3D"};
        if (wanted->units[i].base)
            gf_buffer_printf(out, "layout(binding = %d) uniform sampler%s%s unit%d;\n", i, kinds[wanted->units[i].kind],
                             wanted->units[i].compares ? "Shadow" : "", i);
    }
    gf_buffer_add_text(out, "void main() {\n");
}

static void write_side(gf_buffer *out, const key *wanted, bool is_back)
{
    gf_buffer_printf(out, "begin_side(%d, %u);\n", is_back * GF_MATERIAL_PARTS, wanted->tracked);
    for (int i = 0; i < GF_LIGHTS; i++)
        if (wanted->lights[i])
            gf_buffer_printf(out, "add_light(%d, %snormal, bool(%u), bool(%u));\n", i, is_back ? "-" : "",
                             wanted->lights[i] & LIGHT_IS_NEAR, wanted->lights[i] & LIGHT_IS_SPOT);
    gf_buffer_printf(out, "%s = primary(bool(%d)); %s = secondary();\n", is_back ? "back_color" : "gl_FrontColor",
                     !wanted->adds_secondary, is_back ? "back_secondary" : "gl_FrontSecondaryColor");
}

static void write_texcoord(gf_buffer *out, const unit_key *unit, int index)
{
    gf_buffer_printf(out, "at = gl_MultiTexCoord%d;\n", index);
    for (int c = 0; c < 4; c++) {
        uint32_t mode = unit->env.texgen_modes[c];
        bool is_eye = mode == GL_EYE_LINEAR;
        if (!(unit->generated >> c & 1))
            continue;
        if (is_eye || mode == GL_OBJECT_LINEAR)
            gf_buffer_printf(out, "at[%d] = dot(texgen_planes[%d], %s);\n", c, (index * 4 + c) * 2 + is_eye,
                             is_eye ? "eye" : "gl_Vertex");
        else
            gf_buffer_printf(out, "at[%d] = %s[%d];\n", c,
                             mode == GL_SPHERE_MAP   ? "sphere_map()"
                             : mode == GL_NORMAL_MAP ? "normal"
                                                     : "reflection_map()",
                             c);
    }
    gf_buffer_printf(out, "gl_TexCoord[%d] = gl_TextureMatrix[%d] * at;\n", index, index);
}

static void write_vertex(gf_buffer *out, const key *wanted)
{
    begin_main(out, wanted, true);
    gf_buffer_add_text(out, "vec4 at; gl_Position = ftransform(); eye = gl_ModelViewMatrix * gl_Vertex;\n"
                            "normal = gl_NormalMatrix * gl_Normal;\n"
                            "gl_FrontColor = gl_Color; gl_FrontSecondaryColor = gl_SecondaryColor;\n"
                            "for (int i = 0; i < 6; i++) clip_distances[i] = dot(clip_planes[i], eye);\n");
    if (wanted->scales_points)
        gf_buffer_add_text(out, "gl_PointSize = point_scale();\n");
    if (wanted->normalizes || wanted->rescales)
        gf_buffer_printf(out, "normal /= length(%s);\n", wanted->normalizes ? "normal" : "gl_NormalMatrix[2]");
    gf_buffer_printf(out, "gl_FogFragCoord = %s; to_viewer = %s;\n",
                     wanted->fog.source == GL_FOG_COORD ? "gl_FogCoord" : "abs(eye.z)",
                     wanted->model.has_local_viewer ? "-normalize(eye.xyz)" : "vec3(0, 0, 1)");
    for (uint32_t side = 0; wanted->is_lit && side <= wanted->model.is_two_sided; side++)
        write_side(out, wanted, side);
    for (int i = 0; i < GF_TEXCOORD_SETS; i++)
        if (wanted->units[i].base)
            write_texcoord(out, &wanted->units[i], i);
    gf_buffer_add_text(out, "}\n");
}

/* One of GL_COMBINE's three arguments, as the variable a0, a1 or a2. */
static void write_argument(gf_buffer *out, const gf_texture_env *env, int unit, int half, int index)
{
    uint32_t source = env->sources[half][index], operand = env->operands[half][index];
    gf_buffer_printf(out, "a%d = %s", index,
                     operand == GL_ONE_MINUS_SRC_COLOR || operand == GL_ONE_MINUS_SRC_ALPHA ? "1.0 - " : "");
    if (source == GL_CONSTANT)
        gf_buffer_printf(out, "CLAMPED(env_colors[%d])", unit);
    else if (source == GL_PRIMARY_COLOR || source == GL_PREVIOUS)
        gf_buffer_add_text(out, source == GL_PREVIOUS ? "color" : "primary");
    else
        gf_buffer_printf(out, "texels[%d]", source == GL_TEXTURE ? unit : (int)(source - GL_TEXTURE0));
    gf_buffer_add_text(out, operand >= GL_SRC_ALPHA ? ".aaaa;\n" : ";\n");
}

static void write_combiner(gf_buffer *out, const gf_texture_env *env, int unit)
{
    for (int half = 0; half < (env->combines[0] == GL_DOT3_RGBA ? 1 : 2); half++) {
        uint32_t how = env->combines[half];
        for (int i = 0; i < 3; i++)
            write_argument(out, env, unit, half, i);
        gf_buffer_printf(out, "next%s = (%u.0 * (%s))%s;\n", half ? ".a" : "", env->scales[half],
                         how == GL_REPLACE       ? "a0"
                         : how == GL_MODULATE    ? "a0 * a1"
                         : how == GL_ADD         ? "a0 + a1"
                         : how == GL_ADD_SIGNED  ? "a0 + a1 - 0.5"
                         : how == GL_SUBTRACT    ? "a0 - a1"
                         : how == GL_INTERPOLATE ? "mix(a1, a0, a2)"
                                                 : "vec4(4.0 * dot(a0.rgb - 0.5, a1.rgb - 0.5))",
                         half ? ".a" : "");
    }
    if (env->combines[0] == GL_DOT3_RGBA)
        gf_buffer_printf(out, "next.a *= %u.0 / %u.0;\n", env->scales[1], env->scales[0]);
    gf_buffer_add_text(out, "color = clamp(next, 0.0, 1.0);\n");
}

static void write_environment(gf_buffer *out, const unit_key *unit, int index)
{
    uint32_t mode = unit->env.mode, base = unit->base;
    bool is_intensity = base == GL_INTENSITY;
    bool has_alpha = base == GL_RGBA || base == GL_ALPHA || base == GL_LUMINANCE_ALPHA || is_intensity;
    if (mode == GL_COMBINE) {
        write_combiner(out, &unit->env, index);
        return;
    }
    /* GL leaves a decal of these undefined. */
    if (mode == GL_DECAL && (is_intensity || base == GL_LUMINANCE || base == GL_LUMINANCE_ALPHA))
        return;
    gf_buffer_printf(out, "a0 = texels[%d]; next = %s;\n", index,
                     mode == GL_MODULATE  ? "a0 * color"
                     : mode == GL_REPLACE ? "a0"
                     : mode == GL_DECAL   ? "mix(color, a0, a0.a)"
                     : mode == GL_ADD     ? "min(color + a0, 1.0)"
                                          : "color");
    if (mode == GL_BLEND)
        gf_buffer_printf(out, "next = mix(color, CLAMPED(env_colors[%d]), a0);\n", index);
    if (base != GL_ALPHA)
        gf_buffer_add_text(out, "color.rgb = next.rgb;\n");
    if (has_alpha && mode != GL_DECAL)
        gf_buffer_printf(out, "color.a = %s;\n", is_intensity || mode == GL_REPLACE ? "next.a" : "a0.a * color.a");
}

static void write_fragment(gf_buffer *out, const key *wanted)
{
    begin_main(out, wanted, false);
    gf_buffer_printf(out, "#define CLAMPED(color) %s\n",
                     wanted->has_float_target ? "(color)" : "clamp(color, 0.0, 1.0)");
    gf_buffer_printf(out,
                     "bool is_back = %s; vec4 primary = is_back ? back_color : gl_Color, color = primary;\n"
                     "vec4 a0, a1, a2, next, texels[8];\n",
                     wanted->model.is_two_sided ? "!gl_FrontFacing" : "false");
    for (int i = 0; i < GF_USER_PLANES; i++)
        if (wanted->clip_planes >> i & 1)
            gf_buffer_printf(out, "if (clip_distances[%d] < 0.0) discard;\n", i);
    for (int i = 0; i < GF_TEXCOORD_SETS; i++) {
        const unit_key *unit = &wanted->units[i];
        if (!unit->base)
            continue;
        if (unit->is_sprite)
            gf_buffer_add_text(out, "a0 = vec4(gl_PointCoord, 0, 1);\n");
        else
            gf_buffer_printf(out, "a0 = gl_TexCoord[%d];\n", i);
        gf_buffer_printf(out, "texels[%d] = %s%s(unit%d, a0%s);\n", i, unit->compares ? "shadow2D" : "texture",
                         unit->is_projected ? "Proj" : "", i,
                         unit->is_projected                                                               ? ""
                         : unit->kind == GF_TEXTURE_CUBE || unit->kind == GF_TEXTURE_3D || unit->compares ? ".xyz"
                                                                                                          : ".xy");
    }
    for (int i = 0; i < GF_TEXCOORD_SETS; i++)
        if (wanted->units[i].base)
            write_environment(out, &wanted->units[i], i);
    if (wanted->adds_secondary)
        gf_buffer_add_text(out, "color.rgb = CLAMPED(color + (is_back ? back_secondary : gl_SecondaryColor)).rgb;\n");
    if (wanted->fog.mode)
        gf_buffer_printf(out,
                         "color.rgb = mix(CLAMPED(fog_color), color, clamp(fog_%s(gl_FogFragCoord), 0.0, 1.0)).rgb;\n",
                         wanted->fog.mode == GL_LINEAR ? "linear"
                         : wanted->fog.mode == GL_EXP  ? "exp"
                                                       : "exp2");
    gf_buffer_add_text(out, "gl_FragColor = color;\n}\n");
}

static gf_status link_program(gf_program_object *program, const key *wanted, gf_error *error)
{
    gf_buffer vertex = {0}, fragment = {0};
    write_vertex(&vertex, wanted);
    write_fragment(&fragment, wanted);
    const char *texts[] = {gf_buffer_text(&vertex), gf_buffer_text(&fragment)};
    gf_status status =
        vertex.failed || fragment.failed
            ? gf_fail_memory(error)
            : gf_executable_link(program, &(gf_glsl_sources){&texts[0], &texts[1], 1, 1, .is_es = false}, error);
    gf_buffer_free(&vertex);
    gf_buffer_free(&fragment);
    return status;
}

/* The context's programs are in the order of their last use. */
gf_status gf_fixed_program_for(gf_machine *machine, size_t corners, const gf_gl_surface *target,
                               gf_program_object **out, gf_error *error)
{
    gf_fixed_program **kept = machine->context->fixed_programs;
    key wanted;
    GF_TRY(describe(machine, corners, &wanted, error));
    wanted.has_float_target = target && gf_format_is_float(&target->format);
    size_t at = 0;
    while (at < GF_FIXED_PROGRAMS - 1 && kept[at] && memcmp(&kept[at]->key, &wanted, sizeof wanted) != 0)
        at++;
    gf_fixed_program *found = kept[at];
    memmove((void *)(kept + 1), (const void *)kept, at * sizeof(gf_fixed_program *));
    kept[0] = found;
    if (!found || memcmp(&found->key, &wanted, sizeof wanted) != 0) {
        gf_object_release(found);
        if (!(kept[0] = found = gf_object_create(machine, &fixed_program_type, 0, error)) ||
            !(found->program = gf_object_create(machine, &gf_program_type, 0, error)))
            return error->status;
        found->key = wanted;
        GF_TRY(link_program(found->program, &wanted, error));
    }
    *out = found->program;
    return GF_OK;
}

void gf_fill_fixed_uniforms(const gf_context *context, const gf_glsl_program *program, uint32_t *words)
{
#define MEMBER(name)                                                                                                   \
    {                                                                                                                  \
#name, offsetof(gf_fixed_values, name), sizeof context->values.name                                            \
    }
    static const struct {
        const char *name;
        size_t offset, size;
    } members[] = {MEMBER(lights),       MEMBER(materials), MEMBER(scene_ambient), MEMBER(point_attenuation),
                   MEMBER(fog_color),    MEMBER(fog_range), MEMBER(clip_planes),   MEMBER(env_colors),
                   MEMBER(texgen_planes)};
    for (const gf_glsl_uniform *each = program->uniforms; each < program->uniforms + program->uniform_count; each++)
        for (size_t i = 0; each->is_read && i < GF_COUNT(members); i++)
            if (strcmp(each->name, members[i].name) == 0)
                memcpy(words + each->offset, (const char *)&context->values + members[i].offset, members[i].size);
}
