#include "support/test.h"

#include "cocos/scene/scene.h"
#include "cocos/scene/source.h"
#include "oracle/diagnose/causes.h"
#include "oracle/golden/sum.h"
#include "support/pictures.h"

#define XXH_INLINE_ALL
#define XXH_VECTOR 0 /* xxHash's plain C */
#include <xxhash.h>

#define HEAD "goldframe frames.sum 1 pixels 1\n"
#define HASH "00112233445566778899aabbccddeeff"

static const char sample[] = HEAD "scene 480x320 2.0.2\n"
                                  "asset 5c0e71 my%20art/\xe5\x8d\xa1.png\n"
                                  "asset 5c0e72 caf%E9.png\n"
                                  "0000 " HASH " *=g1b44d0,p9e02aa %2A=t000001 a%3Db%0A=t07c1f3,z44a9be\n"
                                  "0001 " HASH "\n"
                                  "0002 " HASH " =g000000\n";

static void check_frame_hash(uint32_t number)
{
    uint64_t random = number;
    gf_image *image = test_picture(test_random_int(&random, 1, 300), test_random_int(&random, 1, 9), number);
    gf_buffer bytes = {0};
    gf_buffer_add(&bytes, (uint8_t[]){(uint8_t)image->width, (uint8_t)(image->width >> 8), 0, 0}, 4);
    gf_buffer_add(&bytes, (uint8_t[]){(uint8_t)image->height, 0, 0, 0}, 4);
    gf_buffer_add(&bytes, image->pixels, gf_image_bytes(image));
    XXH128_hash_t wanted = XXH3_128bits(bytes.data, bytes.size);
    for (gf_isa isa = GF_ISA_BEST; isa <= GF_ISA_NEON; isa++)
        if (gf_isa_available(isa))
            assert_true(gf_same_hash(gf_hash_image(image, isa), (gf_hash){wanted.high64, wanted.low64}));
    gf_buffer_free(&bytes);
    gf_image_destroy(image);
}

static void a_frames_hash_covers_its_size_and_rows_with_every_instruction_set(void **state)
{
    test_cases(100, check_frame_hash);
}

/* The value is that of: printf '\1\0\0\0\1\0\0\0\1\2\3\4' | xxhsum -H2 */
static void a_hash_is_printed_as_xxhsum_prints_it(void **state)
{
    gf_image *image;
    assert_ok(gf_image_from_pixels(1, 1, "\1\2\3\4", 0, &image, &test_error));
    assert_string_equal(gf_hash_print(gf_hash_image(image, GF_ISA_BEST)).digits, "ecea7786c0fcfe971b272d892c79f574");
    gf_image_destroy(image);
}

static void floats_hash_alike_whatever_the_sign_of_a_zero_or_a_nan(void **state)
{
    const uint32_t bits[][2] = {{0, 0x7fc00000}, {0x80000000, 0xffc00001}};
    gf_hasher *hasher;
    assert_ok(gf_hasher_create(&hasher, &test_error));
    for (size_t i = 0; i < GF_COUNT(bits); i++) {
        float values[2];
        memcpy(values, bits[i], sizeof values);
        gf_hasher_add_floats(hasher, values, 2);
        assert_true(gf_same_hash(gf_hasher_finish(hasher), gf_hash_bytes("\0\0\0\0\0\0\xc0\x7f", 8)));
    }
    gf_hasher_destroy(hasher);
}

static void assert_reads_as_sample(const gf_buffer *text)
{
    gf_sum sum;
    gf_buffer printed = {0};
    assert_ok(gf_sum_parse(text->data, text->size, &sum, &test_error));
    assert_string_equal(sum.assets[0].name, "my art/\xe5\x8d\xa1.png");
    assert_string_equal(sum.assets[1].name, "caf\xe9.png");
    assert_null(sum.notes[0].node);
    assert_string_equal(sum.notes[2].node, "*");
    assert_string_equal(sum.notes[3].node, "a=b\n");
    gf_sum_print(&sum, &printed);
    assert_string_equal(printed.data, sample);
    gf_buffer_free(&printed);
    gf_sum_free(&sum);
}

static void a_sum_reads_back_however_it_was_saved(void **state)
{
    const char *const starts[] = {"", "\xef\xbb\xbf", "# a note\n\n"}, *const ends[] = {"\n", "\r\n", " \t\n\n"};
    for (size_t i = 0; i < GF_COUNT(starts); i++) {
        gf_buffer text = {0};
        gf_buffer_add_text(&text, starts[i]);
        for (const char *at = sample; at[1]; at++)
            gf_buffer_add(&text, *at == '\n' ? ends[i] : at, *at == '\n' ? strlen(ends[i]) : 1);
        assert_reads_as_sample(&text);
        gf_buffer_free(&text);
    }
}

static void a_damaged_sum_is_named_with_its_line(void **state)
{
    const char *const cases[][2] = {
        {"", "empty"},
        {HEAD, "no frames"},
        {"0000 " HASH "\n", "line 1: the file should begin"},
        {"<<<<<<< HEAD\n" HEAD, "line 1: the file has merge-conflict marks"},
        {HEAD "0000 " HASH "\n=======\n", "line 3: the file has merge-conflict marks"},
        {HEAD "0001 " HASH "\n", "line 2: frame 1 is listed where frame 0 should be"},
        {HEAD "0000 0011\n", "32 hexadecimal digits"},
        {HEAD "0000 " HASH " hero\n", "like hero=t07c1f3"},
        {HEAD "0000 " HASH " hero=t07c1f3,\n", "a letter and 6"},
        {HEAD "scene 480\n", "a size and an engine"},
        {HEAD "asset card.png\n", "digits and a name"},
        {HEAD "hello\n", "\"hello\" should be"},
    };
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        gf_sum sum;
        assert_fails(gf_sum_parse(cases[i][0], strlen(cases[i][0]), &sum, &test_error), GF_ERROR_FORMAT, cases[i][1]);
        gf_sum_free(&sum);
    }
}

static void a_cut_sum_is_refused_or_has_fewer_notes(void **state)
{
    for (size_t size = 0; size + 1 < strlen(sample); size++) {
        gf_sum sum;
        if (gf_sum_parse(sample, size, &sum, NULL) == GF_OK)
            assert_true(sum.note_count < 6);
        gf_sum_free(&sum);
    }
}

static void assert_noted(const gf_sum *sum, char aspect, const void *bytes, size_t size)
{
    for (size_t i = 0; i < sum->note_count; i++)
        if (sum->notes[i].aspect == aspect && sum->notes[i].hash == (XXH3_128bits(bytes, size).low64 & 0xffffff))
            return;
    fail_msg("no note '%c' has the hash of the bytes that the manual gives", aspect);
}

#define ZERO "\0\0\0\0"
#define ONE "\0\0\x80\x3f"
#define TWO "\0\0\0\x40"

static void the_explaining_hashes_cover_the_documented_bytes(void **state)
{
    static const char text[] =
        "{\"size\": [4, 4], \"nodes\": [{\"name\": \"n\", \"type\": \"sprite\", \"image\": \"dot\", "
        "\"position\": [2, 1], \"anchor\": [0, 0], \"color\": [1, 2, 3], \"z\": 7, "
        "\"flip_y\": true, \"blend\": [\"ONE\", \"SRC_ALPHA\"]}]}";
    gf_image *dot;
    assert_ok(gf_image_from_pixels(1, 1, "\5\6\7\377", 0, &dot, &test_error));
    gf_scene_extras extras = {.given = &(gf_asset){.name = "dot", .image = dot, .facts.has_alpha = true},
                              .given_count = 1};
    gf_scene *scene;
    gf_source *source;
    gf_sum sum = {0};
    assert_ok(gf_scene_parse(text, strlen(text), "scene.json", NULL, &extras, &scene, &test_error));
    assert_ok(gf_scene_source_create(scene, &source, &test_error));
    assert_ok(source->type->record(source, &sum, &test_error));
    assert_int_equal(sum.assets->hash, XXH3_128bits("\1\0\0\0\1\0\0\0\5\6\7\377\1\0\0\0", 16).low64 & 0xffffff);
    assert_noted(&sum, 'v', "\1\0\0\0\7\0\0\0", 8);
    assert_noted(&sum, 'c', "\1\2\3\377\1\0\0\0\2\3\0\0", 12);
    assert_noted(&sum, 't',
                 TWO ONE ZERO ZERO ONE ONE ONE ONE ONE ZERO ZERO ZERO /* position, anchor, size, scale, skew, turn */
                     ZERO ZERO ZERO ZERO ZERO ZERO ONE ONE ONE ONE    /* the same in 3D */
                         ZERO "\1\0\0\0",
                 24 * sizeof(float));
    gf_sum_free(&sum);
    gf_source_close(source);
    gf_image_destroy(dot);
}

/* Each letter is a frame. */
static const char *timing_of(const char *before, const char *now)
{
    gf_sum sums[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        const char *letters = i ? now : before;
        assert_ok(gf_sum_set_frame_count(&sums[i], strlen(letters), &test_error));
        for (size_t frame = 0; letters[frame]; frame++)
            sums[i].frames[frame].low = (uint64_t)letters[frame];
    }
    gf_causes causes = {0};
    gf_causes_from_timing(&causes, &sums[0], &sums[1], NULL);
    const char *text = test_format("%s", causes.count ? causes.items->text : "");
    gf_causes_free(&causes);
    gf_sum_free(&sums[0]);
    gf_sum_free(&sums[1]);
    return text;
}

static void a_delay_is_claimed_only_where_it_accounts_for_the_frames(void **state)
{
    assert_contains(timing_of("abcdefgh", "aabcdefg"), "1 frame late, from frame 1");
    assert_contains(timing_of("abcdefghijkl", "abcdddefghijkl"), "2 frames late, from frame 4");
    assert_contains(timing_of("abcdefghij", "defghijjjj"), "3 frames early, from frame 0");
    assert_contains(timing_of("aaabbb", "aaaabb"), "1 frame late, from frame 3");
    assert_contains(timing_of("abcdefghijklmno", "aabcdeXghijklmn"), "13 of the 14 bad frames are right, but 1 frame");
    assert_string_equal(timing_of("abcdefgh", "abcdefgh"), "");
    assert_string_equal(timing_of("abcdefgh", "aaaaaaaa"), "");
    assert_string_equal(timing_of("abcdefgh", "abcXefgh"), "");
    assert_string_equal(timing_of("aaabbaaabbaabbb", "aabbbaabbbaabbb"), "");
    assert_string_equal(timing_of("aaaXaaaa", "aaaaaaaa"), "");
    assert_string_equal(timing_of("abcdefghijkl", "acegikllllll"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frames_hash_covers_its_size_and_rows_with_every_instruction_set),
        cmocka_unit_test(a_hash_is_printed_as_xxhsum_prints_it),
        cmocka_unit_test(floats_hash_alike_whatever_the_sign_of_a_zero_or_a_nan),
        cmocka_unit_test(a_sum_reads_back_however_it_was_saved),
        cmocka_unit_test(a_damaged_sum_is_named_with_its_line),
        cmocka_unit_test(a_cut_sum_is_refused_or_has_fewer_notes),
        cmocka_unit_test(the_explaining_hashes_cover_the_documented_bytes),
        cmocka_unit_test(a_delay_is_claimed_only_where_it_accounts_for_the_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
