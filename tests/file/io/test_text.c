#include "support/test.h"

#include "cocos/import/plist.h"
#include "file/io/text.h"

#include <goldframe/scene.h>

#include <iconv.h>

static const char clean[] = "{\"caf\xC3\xA9\":\n\"\xE5\x9B\xBE\xF0\x9F\x98\x80\"}\n\n";

static void assert_decodes(const void *data, size_t size, const char *expected)
{
    gf_buffer text;
    assert_ok(gf_text_decode(data, size, &text, &test_error));
    assert_string_equal(text.data, expected);
    gf_buffer_free(&text);
}

static void assert_decodes_from(const char *encoding, const char *utf8)
{
    char encoded[256], *from = (char *)utf8, *to = encoded;
    size_t from_left = strlen(utf8), to_left = sizeof encoded;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &from, &from_left, &to, &to_left), 0);
    iconv_close(converter);
    assert_decodes(encoded, (size_t)(to - encoded), clean);
}

static void every_encoding_and_line_end_gives_the_same_text(void **state)
{
    const char *encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
    const char *ends[] = {"\n", "\r\n", "\r"}, *marks[] = {"", "\xEF\xBB\xBF"};
    for (size_t i = 0; i < GF_COUNT(encodings) * GF_COUNT(ends) * GF_COUNT(marks); i++) {
        const char *end = ends[i / 2 % 3], *mark = i < 6 ? marks[i % 2] : marks[1];
        assert_decodes_from(encodings[i / 6], test_format("%s{\"caf\xC3\xA9\":%s\"\xE5\x9B\xBE\xF0\x9F\x98\x80\"}%s%s",
                                                          mark, end, end, end));
    }
}

static void no_encoding_is_guessed(void **state)
{
    gf_buffer text;
    assert_decodes("caf\xE9 \x93", 6, "caf\xE9 \x93");
    assert_decodes("", 0, "");
    assert_decodes("\xFF\xFE", 2, "");
    assert_fails(gf_text_decode("{\0}\0", 4, &text, &test_error), GF_ERROR_FORMAT,
                 "no byte-order mark; save it as UTF-8");
}

static void what_is_not_text_is_named(void **state)
{
    gf_buffer text;
    assert_fails(gf_text_decode("\x89PNG\r\n\x1A\n\0", 9, &text, &test_error), GF_ERROR_FORMAT, "a PNG picture");
    assert_fails(gf_text_decode("{ab\0", 4, &text, &test_error), GF_ERROR_FORMAT, "byte 3: a zero byte");
    assert_fails(gf_text_decode("\xFF\xFE{\0}", 5, &text, &test_error), GF_ERROR_FORMAT,
                 "byte 4: the UTF-16 text is damaged");
}

static void every_character_survives_utf8(void **state)
{
    for (uint32_t code = 1; code <= 0x110000; code += 1 + code / 500) {
        char bytes[4];
        uint32_t back = 0;
        size_t length = gf_utf8_write(code, bytes);
        bool valid = code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
        assert_int_equal(gf_utf8_read(bytes, length, &back), valid ? length : 0);
        assert_int_equal(back, valid ? code : 0);
        assert_int_equal(gf_utf8_read(bytes, length - 1, NULL), 0);
    }
}

static void only_a_comment_may_be_in_a_code_page(void **state)
{
    static const char gbk_name[] = "{\"nodes\": [\n{\"type\": \"sprite\", \"image\": \"\xCD\xBC.\xB2\xA8\"}]}";
    static const char shift_jis_backslash[] = "{\"nodes\": [{\"name\": \"\x95\\\"}]}";
    gf_scene *scene;
    gf_model *model;
    assert_ok(gf_scene_load_text("// \xCD\xBC \x95\\\n{/* caf\xE9 */ \"nodes\": []}", NULL, NULL, &scene, &test_error));
    gf_scene_destroy(scene);
    assert_fails(gf_scene_load_text(gbk_name, "a.json", NULL, &scene, &test_error), GF_ERROR_FORMAT,
                 "a.json: line 2: this text is not UTF-8; save the file as UTF-8");
    assert_fails(gf_scene_load_text("{\x93nodes\x94: []}", NULL, NULL, &scene, &test_error), GF_ERROR_FORMAT,
                 "not UTF-8");
    assert_fails(gf_scene_load_text(shift_jis_backslash, NULL, NULL, &scene, &test_error), GF_ERROR_FORMAT,
                 "save the file as UTF-8");
    assert_fails(gf_model_load(test_write_text(test_folder(), "a.gltf", shift_jis_backslash), &model, &test_error),
                 GF_ERROR_FORMAT, "save the file as UTF-8");
    assert_fails(gf_scene_load_text("{\"caf\xC3\xA9\": 1", NULL, NULL, &scene, &test_error), GF_ERROR_FORMAT,
                 "ends early");
    assert_null(strstr(test_error.message, "UTF-8"));
}

static void so_it_is_in_a_plist(void **state)
{
    static const char comment[] = "<plist><!-- caf\xE9 -->\n<string>\xC3\xA9</string></plist>";
    static const char string[] = "<plist>\n\n<string>caf\xE9 noir</string></plist>";
    gf_arena arena = {0};
    gf_json value;
    assert_ok(gf_plist_parse(&arena, comment, strlen(comment), &value, &test_error));
    assert_string_equal(value.string, "\xC3\xA9");
    assert_fails(gf_plist_parse(&arena, string, strlen(string), &value, &test_error), GF_ERROR_FORMAT,
                 "line 3: this text is not UTF-8");
    gf_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_comment_may_be_in_a_code_page),
        cmocka_unit_test(so_it_is_in_a_plist),
        cmocka_unit_test(every_encoding_and_line_end_gives_the_same_text),
        cmocka_unit_test(no_encoding_is_guessed),
        cmocka_unit_test(what_is_not_text_is_named),
        cmocka_unit_test(every_character_survives_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
