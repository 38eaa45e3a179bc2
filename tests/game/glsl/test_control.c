/* Random programs of branches, loops, jumps and calls, in what GLSL and C have in common. The C compiler is the oracle.
 */
#include "game/glsl/shade.h"

enum { PROGRAMS = 150, FUNCTIONS = 3 };

typedef struct writer {
    gf_buffer text;
    uint64_t random;
    int function, program;
} writer;

static int pick(writer *w, int count)
{
    return test_random_int(&w->random, 0, count - 1);
}

static void write_value(writer *w, int depth)
{
    static const char *const leaves[] = {"a", "b", "g", "x", "k", "1u", "3u", "t[a % 3u]", "t[1]"};
    static const char *const signs[] = {"+", "-", "*", "^", "&", "|"};
    if (depth == 0 || pick(w, 3) == 0) {
        gf_buffer_add_text(&w->text, leaves[pick(w, GF_COUNT(leaves))]);
        return;
    }
    bool is_choice = pick(w, 5) == 0;
    gf_buffer_add_text(&w->text, "(");
    write_value(w, depth - 1);
    gf_buffer_add_text(&w->text, is_choice ? " % 3u == 0u ? x : " : signs[pick(w, GF_COUNT(signs))]);
    write_value(w, depth - 1);
    gf_buffer_add_text(&w->text, ")");
}

static void write_statements(writer *w, int depth, bool in_loop);

/* In a pattern, V is a value, S some statements, L those of a loop, D the depth, and F an earlier function. */
static void write_pattern(writer *w, const char *pattern, int depth, bool in_loop)
{
    for (; *pattern; pattern++) {
        if (*pattern == 'V')
            write_value(w, 2);
        else if (*pattern == 'S' || *pattern == 'L')
            write_statements(w, depth - 1, in_loop || *pattern == 'L');
        else if (*pattern == 'D')
            gf_buffer_printf(&w->text, "%d", depth);
        else if (*pattern == 'F' && w->function)
            gf_buffer_printf(&w->text, "f%d_%d", w->program, pick(w, w->function));
        else if (*pattern != 'F')
            gf_buffer_add(&w->text, pattern, 1);
    }
}

static void write_statements(writer *w, int depth, bool in_loop)
{
    static const char *const simple[] = {"a = V;",
                                         "b += V;",
                                         "g = g * 3u + V;",
                                         "t[b % 3u] = V;",
                                         "{ uint s = a; a = b; b = s; }",
                                         "if (V % 5u == 0u) return V;",
                                         "if (V % 2u == 0u && a++ > 2u) b = F(V);",
                                         "if (V % 3u == 0u) break;",
                                         "if (V % 3u == 1u) continue;"};
    static const char *const nested[] = {
        "if (V % 2u == 0u) {S}",
        "if (V % 3u == 0u) {S} else {S}",
        "for (uint iD = 0u; iD < 2u; iD++) {L b += iD;}",
        "for (uint iD = V % 4u; iD > 0u; iD--) {L}",
        "{ uint iD = k % 3u; while (iD++ < 2u) {L} a += iD; }",
        "{ uint iD = 0u; do {L} while (++iD < V % 3u); }",
        "switch (V % 4u) { case 0u: {S} case 1u: {S} break; default: {S} case 2u: a++; }"};
    for (int count = 1 + pick(w, 3); count > 0; count--) {
        if (depth > 0 && pick(w, 2))
            write_pattern(w, nested[pick(w, GF_COUNT(nested))], depth, in_loop);
        else
            write_pattern(w, simple[pick(w, (int)GF_COUNT(simple) - (in_loop ? 0 : 2))], depth, in_loop);
    }
}

static const char *write_program(uint32_t number)
{
    writer w = {.random = number, .program = (int)number};
    for (; w.function < FUNCTIONS; w.function++) {
        gf_buffer_printf(&w.text, "uint f%d_%d(uint x) { uint a = x, b = 2u, t[3]; t[0] = t[1] = t[2] = 1u;", w.program,
                         w.function);
        write_statements(&w, 1 + w.function, false);
        gf_buffer_add_text(&w.text, "return a + b + t[0] + t[2]; }\n");
    }
    const char *text = test_format("%s", gf_buffer_text(&w.text));
    gf_buffer_free(&w.text);
    return text;
}

static uint32_t expected[PROGRAMS][GF_SHADER_LANES];

static void check_program(uint32_t number)
{
    const char *text =
        test_format("#version 130\nuint g; uniform uint k = %uu; in float lane;\n%s"
                    "void main() { uint r = f%u_2(uint(lane)); gl_FragColor = vec4(uintBitsToFloat(r + g)); }",
                    number % 7, write_program(number), number);
    gf_glsl_program *program = link_program(NULL, text);
    gf_shader *special = specialize(program);
    shaded general = shade(program->fragment, program->initial_words, GF_ISA_BEST, UINT64_MAX);
    shaded half = shade(special, NULL, GF_ISA_BEST, UINT32_MAX);
    if (memcmp(general.red.u, expected[number], sizeof general.red.u) != 0 ||
        memcmp(half.red.u, expected[number], sizeof half.red.u / 2) != 0)
        fail_msg("this differs from C:\n%s", text);
    gf_shader_release(special);
    gf_glsl_program_free(program);
}

static void random_programs_do_as_in_c(void **state)
{
    gf_buffer source = {0};
    gf_buffer_add_text(&source, "#include <stdio.h>\n#define uint unsigned\nuint g, k, r;\n");
    for (uint32_t i = 0; i < PROGRAMS; i++)
        gf_buffer_add_text(&source, write_program(i));
    gf_buffer_add_text(&source, "int main(void) {\n");
    for (uint32_t i = 0; i < PROGRAMS; i++)
        gf_buffer_printf(
            &source,
            "for (uint x = 0; x < 64; x++) { g = 0; k = %u; r = f%u_2(x); r += g; fwrite(&r, 4, 1, stdout); }\n", i % 7,
            i);
    gf_buffer_add_text(&source, "}\n");
    const char *folder = test_folder();
    test_write_text(folder, "oracle.c", gf_buffer_text(&source));
    gf_buffer_free(&source);
    assert_exit(test_run("cd '%s' && cc -w oracle.c -o oracle && ./oracle >expected", folder), 0);
    size_t size;
    const char *bytes = test_read(test_format("%s/expected", folder), &size);
    assert_int_equal(size, sizeof expected);
    memcpy(expected, bytes, size);
    test_cases(PROGRAMS, check_program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_programs_do_as_in_c)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
