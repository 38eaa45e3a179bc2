/* Draws the captured frames of some scenes through GL, rightly or with seeded faults, and prints a JSON line with the
 * verifier's verdicts on each. table.mjs runs this once for each driver, and adds the peers.
 *
 *     judge conformant|faults|cracks TRAITS PREFIX|- SCENE...
 *
 * Each frame is judged under TRAITS, the number of those that a run finds for the driver; alone, under any traits that
 * it fits; and under the mobile profile, if MOBILE is set. Pictures are saved under names that begin with PREFIX. A
 * SCENE of random:FIRST:COUNT stands for random scenes. */
#include <goldframe/goldframe.h>

#include "file/json/json_write.h"
#include "oracle/timing.h"
#include "render/image/image.h"
#include "support/drawing.h"
#include "support/test.h"
#include "support/verify/faults.h"
#include "support/verify/random_scene.h"
#include "verify/verify.h"

typedef struct session {
    int first_fault, past_fault;
    const char *prefix; /* NULL: save nothing */
    int saved;
    gf_renderer *renderer, *cpu;
    gf_verifier *verifier;
    gf_traits traits;
    bool judges_mobile;
    gf_draw_list *list;
} session;

static void add_verdict(session *s, gf_buffer *line, const char *key, gf_traits_set traits, const gf_image *picture)
{
    gf_verdict verdict = gf_verdict_defaults();
    double start = gf_thread_seconds();
    gf_status status =
        gf_verifier_judge_with(s->verifier, s->list, picture,
                               &(gf_judge_options){.traits = traits, .stops_early = true}, &verdict, &test_error);
    if (status != GF_ERROR_MISMATCH)
        assert_ok(status);
    gf_json_write_key(line, key);
    gf_buffer_printf(line, "{\"seconds\":%.6f,\"pixels\":%zu,\"wide\":%zu,\"unjudged\":%zu,\"alarm\":",
                     gf_thread_seconds() - start, verdict.pixels, verdict.wide_pixels, verdict.unjudged_pixels);
    gf_json_write_string(line, status != GF_OK                     ? test_error.cause
                               : gf_is_too_wide_to_judge(&verdict) ? GF_TOO_WIDE_TO_JUDGE
                                                                   : NULL);
    gf_buffer_add_text(line, "}");
}

static void report(session *s, const char *name, int frame, const char *fault, bool is_right, const gf_image *picture)
{
    gf_buffer line = {0};
    char path[4096];
    if (s->prefix) {
        snprintf(path, sizeof path, "%s%d.png", s->prefix, s->saved++);
        assert_ok(gf_image_save(picture, path, NULL, &test_error));
    }
    const char *const texts[][2] = {{"scene", name},
                                    {"fault", fault},
                                    {"picture", s->prefix ? path : NULL},
                                    {"renderer", gf_renderer_name(s->renderer)}};
    gf_buffer_printf(&line, "{\"frame\":%d,\"right\":%s", frame, is_right ? "true" : "false");
    for (size_t i = 0; i < GF_COUNT(texts); i++) {
        gf_json_write_key(&line, texts[i][0]);
        gf_json_write_string(&line, texts[i][1]);
    }
    add_verdict(s, &line, "held", gf_traits_only(s->traits), picture);
    if (fault)
        add_verdict(s, &line, "alone", gf_traits_allowed(GF_PROFILE_AUTO, 0), picture);
    if (s->judges_mobile)
        add_verdict(s, &line, "mobile", gf_traits_only(GF_TRAITS_MOBILE), picture);
    printf("%s}\n", gf_buffer_text(&line));
    gf_buffer_free(&line);
}

static void judge_frame(session *s, gf_scene *scene, const char *name, int frame)
{
    gf_image *right, *wrong;
    assert_ok(gf_scene_draw(scene, frame, s->list, &test_error));
    assert_ok(gf_image_create(gf_draw_list_width(s->list), gf_draw_list_height(s->list), &right, &test_error));
    assert_ok(gf_image_create(gf_draw_list_width(s->list), gf_draw_list_height(s->list), &wrong, &test_error));
    assert_ok(gf_renderer_draw(s->renderer, s->list, right, &test_error));
    gf_image *golden = test_draw_list(s->cpu, s->list);
    if (s->first_fault == s->past_fault)
        report(s, name, frame, NULL, true, right);
    for (int kind = s->first_fault; kind < s->past_fault; kind++) {
        if (!test_fault_draw(kind, scene, frame, s->renderer, wrong) || !test_fault_counts(right, wrong))
            continue;
        /* A nearest filter may undo a driver's own imprecision, and give the very bytes of the golden. */
        bool is_right = kind == TEST_FAULT_CRACKS ? !test_fault_has_gap(scene, frame, s->renderer, wrong)
                                                  : memcmp(golden->pixels, wrong->pixels, gf_image_bytes(wrong)) == 0;
        assert_ok(gf_scene_draw(scene, frame, s->list, &test_error));
        report(s, name, frame, test_fault_name(kind), is_right, wrong);
    }
    gf_image_destroy(golden);
    gf_image_destroy(right);
    gf_image_destroy(wrong);
}

static void judge_and_destroy(session *s, gf_scene *scene, const char *name)
{
    size_t count;
    const int *frames = gf_scene_captures(scene, &count);
    for (size_t i = 0; i < count; i++)
        judge_frame(s, scene, name, frames[i]);
    gf_scene_destroy(scene);
}

static void judge_argument(session *s, const char *argument)
{
    static const char random[] = "random:";
    if (strncmp(argument, random, strlen(random)) != 0) {
        gf_scene *scene;
        assert_ok(gf_scene_load(argument, NULL, &scene, &test_error));
        judge_and_destroy(s, scene, argument);
        return;
    }
    char *rest;
    unsigned long first = strtoul(argument + strlen(random), &rest, 10),
                  count = *rest ? strtoul(rest + 1, NULL, 10) : 1;
    for (unsigned long number = first; number < first + count; number++)
        judge_and_destroy(s, test_random_scene((uint32_t)number), test_format("%s%lu", random, number));
}

int main(int count, char **arguments)
{
    if (count < 5) {
        fputs("usage: judge conformant|faults|cracks TRAITS PREFIX|- SCENE...\n", stderr);
        return 2;
    }
    setenv("CMOCKA_TEST_ABORT", "1", 1); /* or a failed assertion says nothing outside a test */
    bool cracks = strcmp(arguments[1], "cracks") == 0, faults = strcmp(arguments[1], "faults") == 0;
    const char *mobile = getenv("MOBILE");
    session s = {.first_fault = faults ? 0 : TEST_FAULT_CRACKS,
                 .past_fault = TEST_FAULT_CRACKS + cracks,
                 .judges_mobile = mobile && *mobile,
                 .traits = (gf_traits)strtol(arguments[2], NULL, 10),
                 .prefix = strcmp(arguments[3], "-") == 0 ? NULL : arguments[3]};
    gf_renderer_desc gl = gf_renderer_defaults();
    gl.backend = GF_BACKEND_GL;
    assert_ok(gf_renderer_create(&gl, &s.renderer, &test_error));
    s.cpu = test_renderer(GF_BACKEND_CPU);
    assert_ok(gf_verifier_create(NULL, &s.verifier, &test_error));
    assert_ok(gf_draw_list_create(&s.list, &test_error));
    for (int i = 4; i < count; i++)
        judge_argument(&s, arguments[i]);
    gf_draw_list_destroy(s.list);
    gf_verifier_destroy(s.verifier);
    gf_renderer_destroy(s.renderer);
    gf_renderer_destroy(s.cpu);
    return 0;
}
