/* What a linked program says of itself, its lookups and fast forms, and what is refused. */
#include "game/glsl/shade.h"

#include "base/limits.h"

static void uniforms_have_gl_s_names(void **state)
{
    gf_glsl_program *program = link_program(
        "uniform mat3 m; void main() { gl_Position = ftransform() * m[0][0]; }",
        "#version 120\nstruct s { vec2 a; float b[3]; }; uniform s all[2]; uniform mat3 m; uniform bool on = true;"
        "void main() { gl_FragColor = vec4(gl_DepthRange.far); }");
    int element;
    const gf_glsl_uniform *first = gf_glsl_find_uniform(program, "all[0].a", &element);
    const gf_glsl_uniform *last = gf_glsl_find_uniform(program, "all[1].b[2]", &element);
    assert_true(first && last && element == 2 && last->count == 3 && last->offset == first->offset + 7);
    assert_null(gf_glsl_find_uniform(program, "all[1].b[3]", &element));
    assert_null(gf_glsl_find_uniform(program, "gl_ProjectionMatrix", &element));
    assert_non_null(gf_glsl_find_uniform(program, "gl_ModelViewProjectionMatrix", &element));
    assert_non_null(gf_glsl_find_uniform(program, "gl_DepthRange.far", &element));
    assert_int_equal(program->initial_words[gf_glsl_find_uniform(program, "on", &element)->offset], 1);
    assert_int_equal(program->word_count, 16 + 3 + 9 + 10 + 1);
    gf_glsl_program_free(program);
}

static void only_what_is_read_is_passed(void **state)
{
    gf_glsl_program *program = link_program(
        "#version 330\nlayout(location = 3) in mat2 m; in vec4 unread; out vec4 a, b; flat out int id;"
        "void main() { a = vec4(m); b = unread; id = gl_VertexID; }",
        "#version 330\nin vec4 a, b; flat in int id; out vec2 color; void main() { color = vec2(a.w, id); }");
    assert_int_equal(program->varying_count, 2);
    assert_true(program->varyings[0].component == 3 && !program->varyings[0].is_flat && program->varyings[1].is_flat);
    assert_int_equal(program->attribute_count, 1);
    assert_true(program->attributes[0].location == 3 && program->attributes[0].columns == 2);
    const gf_shader_info *info = gf_shader_describe(program->vertex);
    assert_true(info->input_count == 2 && info->inputs[0] == 5 && info->inputs[1] == GF_IN_VERTEX_ID);
    gf_glsl_program_free(program);
}

static void blocks_are_laid_out_by_std140(void **state)
{
    static const struct {
        const char *member;
        int word, component; /* of the block, and of the member if that is listed */
    } cases[] = {{"a", 0, 0},        {"b.y", 3, 1},      {"c.z", 6, 2},
                 {"d", 7, 0},        {"e[1]", 12, 1},    {"e[int(lane)]", 12, 1},
                 {"f[1][0]", 20, 2}, {"g[1][2]", 33, 5}, {"h[1].y.y", 43, -1},
                 {"i", 44, 0}};
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        gf_glsl_program *program = link_program(
            NULL, test_format(
                      "#version 140\nstruct s { float x; vec2 y; }; in float lane; layout(std140) uniform block {"
                      "float a; vec2 b; vec3 c; float d, e[2]; mat2 f; layout(row_major) mat2x3 g; s h[2]; float i; };"
                      "void main() { gl_FragColor = vec4(%s); }",
                      cases[i].member));
        assert_true(program->block_count == 1 && program->blocks[0].words == 48);
        program->initial_words[program->blocks[0].offset + (size_t)cases[i].word] = 99;
        assert_int_equal(shade(program->fragment, program->initial_words, GF_ISA_BEST, 2).red.u[1], 99);
        assert_int_equal(program->blocks[0].is_listed, cases[i].component >= 0);
        const gf_glsl_uniform *end = program->uniforms + program->uniform_count;
        for (const gf_glsl_uniform *each = end - 8; each < end; each++) { /* members are listed last */
            assert_int_equal(each->is_read, each->name[0] == cases[i].member[0]);
            assert_true(!each->is_read || program->initial_words[each->places[cases[i].component]] == 99);
        }
        gf_glsl_program_free(program);
    }
}

static void keep_lookup(void *context, const gf_lookup *lookup)
{
    const gf_lanes *dy = lookup->dy[1], *z = lookup->coord[2];
    gf_buffer_printf(context, "%d #%d (%g %g %g) lod %g dy %g +%d,%d &%u; ", lookup->kind, lookup->sampler,
                     lookup->coord[0]->f[0], lookup->coord[1]->f[0], z ? z->f[0] : -1,
                     lookup->lod ? lookup->lod->f[0] : -1, dy ? dy->f[0] : -1, lookup->offset[0], lookup->offset[1],
                     lookup->channels);
}

static void lookups_reach_the_caller(void **state)
{
    gf_glsl_program *program = link_program(
        NULL,
        "#version 130\nuniform sampler2D s[2]; uniform samplerCube cube; uniform int i = 1; void main() {"
        "gl_FragColor.x = texture2DProj(s[0], vec4(2, 4, 9, 2), 3.0).y + textureLod(cube, vec3(1, 2, 3), 4.0).x +"
        "textureGradOffset(s[i], vec2(5), vec2(6), vec2(7, 8), ivec2(-1, 2)).w + texelFetch(s[0], ivec2(0), 0).z; }");
    gf_buffer seen = {0};
    gf_shader_scratch scratch = {.sample = keep_lookup, .context = &seen};
    assert_ok(gf_shader_scratch_reserve(&scratch, program->fragment, &test_error));
    gf_shader_bind(&scratch, program->fragment, program->initial_words, GF_ISA_SCALAR);
    assert_true(gf_shader_run(&scratch, &(uint64_t){1}));
    assert_string_equal(gf_buffer_text(&seen),
                        "0 #0 (1 2 -1) lod 3 dy -1 +0,0 &2; 1 #1 (1 2 3) lod 4 dy -1 +0,0 &1; "
                        "2 #2 (5 5 -1) lod -1 dy 8 +-1,2 &8; 3 #0 (0 0 -1) lod 0 dy -1 +0,0 &4; ");
    assert_string_equal(program->samplers[2].name, "s[1]");
    gf_buffer_free(&seen);
    gf_shader_scratch_free(&scratch);
    gf_glsl_program_free(program);
}

static void constants_make_a_fast_form(void **state)
{
    gf_glsl_program *program = link_program(
        NULL, "uniform sampler2D art, mask; uniform float blur, fade; varying vec2 at; varying vec4 tint; void main() {"
              "vec4 sum = texture2D(art, at); for (float i = 0.; i < blur; i++) sum += texture2D(art, at + i);"
              "gl_FragColor = sum.bgra * texture2D(mask, at) * tint; gl_FragColor.a *= fade; }");
    assert_null(gf_shader_fast_form(program->fragment));
    gf_shader_cache cache = {0};
    gf_shader_constants constants = {program->initial_words, 2, .colors = {{0}, {1, 1, 0, 1}}};
    gf_shader *first, *again, *blurred;
    set_float(program, "fade", 0.25f);
    assert_ok(gf_shader_specialize(&cache, program->fragment, &constants, &first, &test_error));
    assert_ok(gf_shader_specialize(&cache, program->fragment, &constants, &again, &test_error));
    set_float(program, "blur", 2);
    assert_ok(gf_shader_specialize(&cache, program->fragment, &constants, &blurred, &test_error));
    assert_true(first == again && !gf_shader_fast_form(blurred) && !gf_shader_describe(blurred)->has_loops);

    const gf_shader_form *form = gf_shader_fast_form(first);
    assert_true(form && form->sampler == 0 && form->u == 0 && form->v == 1);
    const gf_form_channel *c = form->channels;
    assert_true(c[0].texel == 2 && c[0].varying == 2 && c[0].factor == 1);
    assert_true(c[2].texel == -1 && c[2].varying == -1 && c[2].factor == 0);
    assert_true(c[3].texel == 3 && c[3].varying == 5 && c[3].factor == 0.25f && c[3].factor_last);
    gf_shader_release(first);
    gf_shader_release(again);
    gf_shader_release(blurred);
    gf_shader_cache_free(&cache);
    gf_glsl_program_free(program);
}

static void what_is_unsupported_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"uniform sampler1D s;\nvoid main() {\ngl_FragColor = texture1D(s, 0.0); }",
         "fragment shader, line 3: sampler1D is not supported"},
        {"void main() { gl_FragColor = vec4(gl_Point.size); }", "gl_Point is not supported"},
        {"#extension GL_ARB_gpu_shader5 : require", "GL_ARB_gpu_shader5 is not supported"},
        {"#version 150\nlayout(origin_upper_left) in vec4 gl_FragCoord;", "layout(origin_upper_left) is not supported"},
        {"#version 130\nout ivec4 o; void main() { o.x = 1; }", "an output of type ivec4 is not supported"},
        {"#version 400\ndvec2 x;", "line 2: 'dvec2' is not a supported type"},
        {"#line 20\nvoid main() { textureGather(1); }", "line 21: no supported function 'textureGather'"},
        {"#version 330\nlayout(location = 2) uniform float x;", "layout(location) on a uniform is not supported"},
        {"#version 140\nuniform b { float x[2]; };", "the block 'b' is not supported without layout(std140)"},
        {"#version 130\nout vec4 a, b; void main() { a = b = vec4(0); }", "the output 'b' is not supported without"},
        {"uniform float gl_NormalMatrix = 1.0;", "'gl_NormalMatrix' cannot be declared so here"},
        {"void f() { f(); } void main() { f(); }", "'f' calls itself"},
        {"void main() { vec2 a = vec3(0); }", "expected vec2, not vec3"},
        {"void main() {", "the text ends early"},
        {"", "there is no main()"}};
    gf_glsl_program *program;
    for (size_t i = 0; i < GF_COUNT(cases); i++)
        assert_fails(try_link(NULL, cases[i][0], &program), GF_ERROR_FORMAT, cases[i][1]);
    gf_glsl_program_free(
        link_program(NULL, "uniform sampler1D s; vec4 f() { return texture1D(s, 0.0); } void main() {}"));
}

/* In the part that repeats, @ is its number, and $ the one before. */
static void check_limit(const char *start, const char *middle, int repeats, const char *end, const char *message)
{
    gf_buffer text = {0};
    gf_buffer_add_text(&text, start);
    for (int i = 1; i <= repeats; i++)
        for (const char *at = middle; *at; at++)
            *at == '@' || *at == '$' ? gf_buffer_printf(&text, "%d", i - (*at == '$')) : gf_buffer_add(&text, at, 1);
    gf_buffer_add_text(&text, end);
    gf_glsl_program *program;
    assert_fails(try_link(NULL, gf_buffer_text(&text), &program), GF_ERROR_LIMIT, message);
    gf_buffer_free(&text);
}

static void nothing_grows_past_its_limit(void **state)
{
    check_limit("", "        ", GF_MAX_SHADER_BYTES / 8, "", "text has more than");
    check_limit("#define A0\n", "#define A@ A$ A$\n", 40, "A40", "more than");
    check_limit("float x = ", "(", 100000, "", "nested more than");
    check_limit("float x = 1.", "+1.", 100000, "; void main() {}", "nested more than");
    check_limit("void main() ", "{", 100000, "", "nested more than");
    check_limit("", "#if 1\n", 1000, "", "nested more than");
    check_limit("struct s0 { float a; };", "struct s@ { s$ a, b; };", 40, "", "a type has more than");
    check_limit("void main() {", "mat4 a@[1000];", 5, "}", "variables have more than");
    check_limit("", "uniform mat4 a@[1000];", 5, "", "uniforms have more than");
    check_limit("void f0() {}", "void f@() { f$(); f$(); }", 40, "void main() { f40(); }", "bytes and steps");
    check_limit("uniform mat4 u; mat4 m = u; void f0() { m *= m; }", "void f@() { f$(); f$(); }", 20,
                "void main() { f20(); }", "operations");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniforms_have_gl_s_names),      cmocka_unit_test(only_what_is_read_is_passed),
        cmocka_unit_test(blocks_are_laid_out_by_std140), cmocka_unit_test(lookups_reach_the_caller),
        cmocka_unit_test(constants_make_a_fast_form),    cmocka_unit_test(what_is_unsupported_is_named),
        cmocka_unit_test(nothing_grows_past_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
