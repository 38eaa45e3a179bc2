#include "support/test.h"

#include "cocos/import/atlas.h"

#define PAIR(key, tag, value) "<key>" key "</key><" tag ">" value "</" tag ">\n"
#define TEXT(key, value) PAIR(key, "string", value)

static gf_arena arena;

static const char *sheet(const char *frame, const char *metadata)
{
    return test_format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                       "<!DOCTYPE plist PUBLIC \"-//Apple Computer//DTD PLIST 1.0//EN\" \"PropertyList-1.0.dtd\">\n"
                       "<plist version=\"1.0\"><dict><key>frames</key><dict>\n"
                       "<key>run &amp; jump.png</key><dict>%s</dict></dict>\n"
                       "<key>metadata</key><dict>%s</dict></dict></plist>\n",
                       frame, metadata);
}

static gf_status parse(const char *text, gf_atlas *atlas)
{
    return gf_atlas_parse(&arena, text, strlen(text), atlas, &test_error);
}

static void assert_frame(const char *text, const char *name, const char *expected)
{
    gf_atlas atlas;
    const gf_atlas_frame *f;
    assert_ok(parse(text, &atlas));
    assert_ok(gf_atlas_find(&atlas, name, &f, &test_error));
    assert_string_equal(test_format("%gx%g at %g,%g%s, off %g,%g in %gx%g", f->rect.width, f->rect.height, f->rect.x,
                                    f->rect.y, f->rotated ? " turned" : "", f->offset.x, f->offset.y, f->source_size.x,
                                    f->source_size.y),
                        expected);
}

static const char format_2_frame[] = TEXT("frame", "{{2,9},{30,40}}") TEXT("offset", "{-0.5,1}") //
    "<key>rotated</key><true/>" TEXT("sourceColorRect", "{{17,7},{30,40}}") TEXT("sourceSize", "{50,60}");

static void the_first_zwoptex_has_no_metadata_and_negative_heights(void **state)
{
    const char *frame = PAIR("x", "integer", "2") PAIR("y", "integer", " 9 ") PAIR("width", "integer", "30")
        PAIR("height", "integer", "40") PAIR("offsetX", "real", "-0.5") PAIR("offsetY", "real", "1");
    assert_frame(sheet(frame, ""), "run & jump.png", "30x40 at 2,9, off -0.5,1 in 30x40");
    frame = test_format("%s%s", frame, PAIR("originalWidth", "integer", "50") PAIR("originalHeight", "integer", "-60"));
    assert_frame(sheet(frame, ""), "run & jump.png", "30x40 at 2,9, off -0.5,1 in 50x60");
}

static void format_2_adds_rotation_to_format_1(void **state)
{
    assert_frame(sheet(format_2_frame, PAIR("format", "integer", "1")), "run & jump.png",
                 "30x40 at 2,9, off -0.5,1 in 50x60");
    assert_frame(test_format("\r\n  %s", sheet(format_2_frame, TEXT("format", "2"))), "run & jump.png",
                 "30x40 at 2,9 turned, off -0.5,1 in 50x60");
}

static const char *format_3(const char *more)
{
    return sheet(test_format("%s%s",
                             PAIR("aliases", "array", "\n<string>twin</string>\n") TEXT("spriteOffset", "{2, -0}")
                                 TEXT("spriteSize", "{30, 40}") TEXT("spriteSourceSize", "{50, 60}")
                                     TEXT("textureRect", "{{2, 9}, {40, 30}}") "<key>textureRotated</key><true/>",
                             more),
                 PAIR("format", "integer", "3") PAIR("target", "dict", TEXT("textureFileName", "other")));
}

static void format_3_has_aliases_pivots_and_polygons(void **state)
{
    assert_frame(format_3(""), "twin", "30x40 at 2,9 turned, off 2,-0 in 50x60");
    gf_atlas atlas;
    const gf_atlas_frame *frame;
    assert_ok(parse(format_3(TEXT("anchor", "{0.25,1}") TEXT("vertices", "0 0 1 0 0 -1")
                                 TEXT("verticesUV", " 2 9 3 9 2 8") TEXT("triangles", "0 2 1")),
                    &atlas));
    assert_true(atlas.frames[0].has_anchor && atlas.frames[0].anchor.x == 0.25f);
    assert_ok(gf_atlas_find(&atlas, "twin", &frame, &test_error));
    const gf_atlas_polygon *polygon = frame->polygon;
    assert_true(polygon->vertex_count == 3 && polygon->positions[5] == -1 && polygon->texels[5] == 8);
    assert_true(polygon->index_count == 3 && polygon->indices[1] == 2);
    assert_fails(gf_atlas_find(&atlas, "run & jump", &frame, &test_error), GF_ERROR_ARGUMENT,
                 "did you mean \"run & jump.png\"?");
}

static void the_texture_is_found_beside_the_sheet(void **state)
{
    const char *folder = test_folder(), *own = test_write_text(folder, "hero.png", "");
    gf_atlas atlas;
    const char *path = test_write_text(folder, "hero.plist", format_3("")), *found;
    assert_ok(gf_atlas_load(&arena, path, &atlas, &test_error));
    assert_ok(gf_atlas_find_texture(&arena, path, &atlas, &found, &test_error));
    assert_string_equal(found, own);
    path = test_write_text(folder, "b.plist",
                           sheet(format_2_frame, PAIR("format", "integer", "2") TEXT("textureFileName", "art\\B.png")));
    assert_ok(gf_atlas_load(&arena, path, &atlas, &test_error));
    assert_fails(gf_atlas_find_texture(&arena, path, &atlas, &found, &test_error), GF_ERROR_IO,
                 "b.plist: its texture: ");
    const char *named = test_write_text(folder, "art/b.png", "");
    assert_ok(gf_atlas_find_texture(&arena, path, &atlas, &found, &test_error));
    assert_string_equal(found, named);
}

static void other_files_are_refused_by_name(void **state)
{
    const char *two = PAIR("format", "integer", "2");
    const char *bad[][2] = {
        {"bplist00", "byte 8: the file ends early"},
        {"<!DOCTYPE plist [<!ENTITY a \"aa\"><!ENTITY b \"&a;&a;\">]><plist>&b;</plist>", "entity"},
        {"{\"frames\": {}}", "not a plist"},
        {"<TextureAtlas/>", "starts with <TextureAtlas>"},
        {"<plist><dict>" PAIR("angle", "real", "90") "</dict></plist>", "not a sprite sheet"},
        {"<plist/>", "holds one value"},
        {"\n<plist>\n<dict>", "line 3: bad XML: the file ends early"},
        {sheet("<key>a</key>", ""), "the key \"a\" has no value"},
        {sheet("<true/>", ""), "expected a <key>"},
        {sheet("<key><true/></key>", ""), "only in a <dict>"},
        {sheet(PAIR("x", "real", "0,5"), ""), "line 4: <real> must hold a number"},
        {sheet(format_2_frame, ""), "has no \"x\", which a sheet of format 0 needs"},
        {sheet(format_2_frame, PAIR("format", "integer", "4")), "must be 0, 1, 2 or 3, not 4"},
        {sheet(TEXT("frame", "{{2,9},{30,5,40}}"), two), "line 4: \"frame\" must be a rectangle like"},
        {sheet(TEXT("frame", "{{2,9},{-3,4}}"), two), "negative size"},
        {format_3(TEXT("vertices", "0 0 1")), "3 numbers, which is no multiple of 2"},
        {format_3(TEXT("vertices", "0 0,5")), "must be whole numbers"},
        {format_3(TEXT("vertices", "0 0")), "needs \"triangles\""},
        {format_3(TEXT("vertices", "0 0") TEXT("verticesUV", "0 0") TEXT("triangles", "0 0 -1")), "names vertex -1"},
    };
    for (size_t i = 0; i < GF_COUNT(bad); i++) {
        gf_atlas atlas;
        assert_fails(parse(bad[i][0], &atlas), GF_ERROR_FORMAT, bad[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_zwoptex_has_no_metadata_and_negative_heights),
        cmocka_unit_test(format_2_adds_rotation_to_format_1),
        cmocka_unit_test(format_3_has_aliases_pivots_and_polygons),
        cmocka_unit_test(the_texture_is_found_beside_the_sheet),
        cmocka_unit_test(other_files_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
