/* Tables of objects, and the limits of their memory. */
#include "game/state/machines.h"

static void memory_is_limited_and_given_back(void **state)
{
    gf_machine *machine = test_gl_machine(&(gf_machine_options){.threads = 1, .most_bytes = 2 << 20});
    GL("glBindBuffer", "ii", GL_ARRAY_BUFFER, 1);
    for (int i = 0; i < 10; i++)
        GL("glBufferData", "ii", GL_ARRAY_BUFFER, (1 << 20) + i);
    GL("glBindBuffer", "ii", GL_ARRAY_BUFFER, 2);
    assert_fails(test_gl(machine, "glBufferData", "ii", GL_ARRAY_BUFFER, 1 << 20), GF_ERROR_LIMIT, "over 2 MiB");
    gf_machine_destroy(machine);
}

static void the_attribute_stack_counts_against_the_limit(void **state)
{
    gf_machine *machine = test_gl_machine(&(gf_machine_options){.threads = 1, .most_bytes = 500000});
    for (int i = 0; i < 16; i++) {
        GL("glPushAttrib", "i", GL_TEXTURE_BIT);
        GL("glPopAttrib", "");
    }
    gf_status status = GF_OK;
    for (int i = 0; i < 16 && status == GF_OK; i++)
        status = test_gl(machine, "glPushAttrib", "i", GL_TEXTURE_BIT);
    assert_int_equal(status, GF_ERROR_LIMIT);
    gf_machine_destroy(machine);
}

static void lists_that_call_each_other_meet_a_limit(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    GL("glNewList", "ii", 1, GL_COMPILE);
    GL("glCallList", "i", 1);
    GL("glCallList", "i", 1);
    GL("glEndList", "");
    assert_fails(test_gl(machine, "glCallList", "i", 1), GF_ERROR_LIMIT, "display lists make over 4194304 calls");
    gf_machine_destroy(machine);
}

static void check_table(uint32_t number)
{
    static const gf_object_type type = {sizeof(gf_object), NULL, NULL};
    gf_machine *machine = test_gl_machine(NULL);
    gf_table table = {0};
    bool has[100] = {0};
    uint64_t random = number;
    for (int step = 0; step < 1000; step++) {
        uint64_t name = (uint64_t)test_random_int(&random, 0, 99);
        assert_int_equal(gf_table_find(&table, name << number) != NULL, has[name]);
        if ((has[name] = !has[name]))
            assert_non_null(gf_table_get(machine, &table, &type, name << number, &test_error));
        else
            gf_table_remove(&table, name << number);
    }
    gf_table_free(&table);
    gf_machine_destroy(machine);
}

static void a_table_finds_what_is_in_it(void **state)
{
    test_cases(20, check_table);
}

static void a_texture_has_a_limit_of_layers(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    GL("glTexImage3D", "iiiiii", GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, 1, 1, 2048);
    assert_fails(test_gl(machine, "glTexImage3D", "iiiiii", GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, 1, 1, 2049),
                 GF_ERROR_LIMIT, "over 2048 layers");
    gf_machine_destroy(machine);
}

static void lists_share_a_buffer_until_it_changes(void **state)
{
    static const short corners[] = {-1, -1, 3, -1, -1, 3};
    gf_machine *machine = test_gl_machine(&(gf_machine_options){.threads = 1, .most_bytes = 4 << 20});
    GL("glBindBuffer", "ii", GL_ARRAY_BUFFER, 1);
    GL("glBufferData", "ii", GL_ARRAY_BUFFER, 1 << 20);
    GL("glVertexPointer", "iiii", 2, GL_SHORT, 0, 0);
    GL("glEnableClientState", "i", GL_VERTEX_ARRAY);
    for (int list = 1; list <= 2; list++) {
        GL("glNewList", "ii", list, GL_COMPILE);
        for (int i = 0; i < 100; i++)
            GL("glDrawArrays", "iii", GL_TRIANGLES, 0, 3);
        GL("glEndList", "");
        GL("glBufferSubData", "iiib", GL_ARRAY_BUFFER, 0, (int)sizeof corners, corners, sizeof corners);
    }
    for (int list = 1; list <= 2; list++) {
        GL("glCallList", "i", list);
        assert_int_equal(test_gl_pixel(machine), list == 1 ? 0 : 0xFFFFFFFF);
    }
    gf_machine_destroy(machine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_limited_and_given_back),
        cmocka_unit_test(the_attribute_stack_counts_against_the_limit),
        cmocka_unit_test(lists_that_call_each_other_meet_a_limit),
        cmocka_unit_test(a_table_finds_what_is_in_it),
        cmocka_unit_test(a_texture_has_a_limit_of_layers),
        cmocka_unit_test(lists_share_a_buffer_until_it_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
