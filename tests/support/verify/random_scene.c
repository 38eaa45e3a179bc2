#include "support/verify/random_scene.h"

#include "cocos/action/types.h"
#include "cocos/scene/scene.h"
#include "support/random_list.h"
#include "support/test.h"

enum { EFFECTS = 22, FRAMES = 12 };

typedef struct writer {
    uint64_t random;
    gf_buffer text;
    int width, height;
} writer;

#define SAY(...) gf_buffer_printf(&w->text, __VA_ARGS__)
#define ONE_OF(array) (array)[any(w, 0, (int)GF_COUNT(array) - 1)]

static int any(writer *w, int low, int high)
{
    return test_random_int(&w->random, low, high);
}

static bool one_in(writer *w, int count)
{
    return any(w, 1, count) == 1;
}

/* Whole and half numbers put pixel centres on edges, which is where renderers differ. */
static double any_number(writer *w, double low, double high)
{
    double value = test_random_float(&w->random, (float)low, (float)high);
    return one_in(w, 2) ? value : (int)(value * 2) / 2.0;
}

/* One draw from the generator a statement, since C does not order a call's arguments. */
static void say_pair(writer *w, const char *key, double low_x, double high_x, double low_y, double high_y)
{
    SAY("\"%s\": [%.9g, ", key, any_number(w, low_x, high_x));
    SAY("%.9g], ", any_number(w, low_y, high_y));
}

static void say_bytes(writer *w, const char *key, int count)
{
    SAY("\"%s\": [", key);
    for (int i = 0; i < count; i++)
        SAY("%d, ", any(w, 0, 255));
    SAY("], ");
}

static void say_effect(writer *w)
{
    const gf_action_type *type = &gf_effect_types[any(w, 0, EFFECTS - 1)];
    SAY("{\"type\": \"%s\", \"duration\": %.9g, ", type->name, any_number(w, 1, 1.7));
    for (const gf_key *key = type->keys; key->name; key++) {
        if (strcmp(key->name, "duration") == 0 || one_in(w, 3))
            continue;
        if (strcmp(key->name, "grid") == 0) {
            SAY("\"grid\": [%d, ", any(w, 1, 24));
            SAY("%d], ", any(w, 1, 18));
        } else if (key->kind == GF_KEY_BOOL) {
            SAY("\"%s\": %s, ", key->name, one_in(w, 2) ? "true" : "false");
        } else if (key->count == 2) {
            say_pair(w, key->name, 0, w->width, 0, w->height);
        } else {
            double value = any_number(w, key->usual_low, key->usual_high);
            SAY("\"%s\": %.9g, ", key->name, key->kind == GF_KEY_FLOAT ? value : (int)value);
        }
    }
    SAY("}, ");
}

static void say_orbit(writer *w)
{
    SAY("{\"type\": \"OrbitCamera\", \"duration\": 1, \"delta_angle_z\": %.9g, ", any_number(w, -180, 180));
    SAY("\"angle_x\": %.9g}, ", any_number(w, -60, 60));
}

static void say_look(writer *w)
{
    gf_blend blend;
    if (one_in(w, 3))
        say_bytes(w, "color", 3);
    if (one_in(w, 3))
        SAY("\"opacity\": %d, ", any(w, 0, 255));
    if (!one_in(w, 5))
        return;
    do {
        gf_blend_factor_at((size_t)any(w, 0, 10), &blend.source);
        gf_blend_factor_at((size_t)any(w, 0, 9), &blend.destination);
    } while (blend.source == GF_BLEND_ZERO && blend.destination == GF_BLEND_ONE);
    SAY("\"blend\": [\"%s\", \"%s\"], ", gf_blend_factor_name(blend.source), gf_blend_factor_name(blend.destination));
}

static void say_place(writer *w)
{
    say_pair(w, "position", 0, w->width, 0, w->height);
    if (one_in(w, 2))
        SAY("\"rotation\": %.9g, ", one_in(w, 3) ? 45.0 * any(w, -4, 4) : any_number(w, -180, 180));
    if (one_in(w, 2))
        say_pair(w, "scale", -1, 4, 0.2, 3);
    if (one_in(w, 6))
        say_pair(w, "skew", -90, 90, -60, 60);
}

static void say_model(writer *w)
{
    static const char *const files[] = {"Worm.glb", "Fork.glb"};
    static const char *const primitives[] = {"triangles", "triangles", "triangles", "lines", "points"};
    SAY("\"type\": \"model\", \"file\": \"../models/%s\", ", ONE_OF(files));
    SAY("\"draw\": \"%s\", ", ONE_OF(primitives));
    SAY("\"shading\": \"%s\", ", one_in(w, 3) ? "unlit" : "headlight");
    SAY("\"scale3d\": %.9g, ", any_number(w, 5, 60));
    SAY("\"rotation3d\": {\"axis\": [1, %.9g, 0.5], ", any_number(w, -3, 3));
    SAY("\"angle\": %.9g}, \"actions\": [{\"type\": \"Animate3D\"}], ", any_number(w, -180, 180));
}

static void say_leaf(writer *w)
{
    static const char *const images[] = {"card-small.png", "balloon.png", "balloon-grey.png", "glow.png", "fish.png",
                                         "sheet.png",      "noise",       "opaque-noise"};
    SAY("{");
    say_place(w);
    if (one_in(w, 8)) {
        say_model(w);
        SAY("}, ");
        return;
    }
    if (one_in(w, 4)) {
        SAY("\"type\": \"color\", ");
        say_pair(w, "size", 1, w->width, 1, w->height);
    } else {
        SAY("\"type\": \"sprite\", \"image\": \"%s\", ", ONE_OF(images));
        SAY("\"filter\": \"%s\", ", one_in(w, 6) ? "nearest" : "linear");
    }
    say_look(w);
    SAY("\"actions\": [");
    if (one_in(w, 5))
        say_orbit(w);
    SAY("]}, ");
}

static void say_group(writer *w, int depth)
{
    SAY("{\"actions\": [");
    if (!one_in(w, 4))
        say_effect(w);
    if (one_in(w, 10))
        say_orbit(w);
    SAY("], \"children\": [");
    /* A sprite that just fills the window puts edges through its corners. */
    if (depth == 0 && one_in(w, 2))
        SAY("{\"type\": \"sprite\", \"image\": \"card-small.png\", \"anchor\": [0, 0], \"scale\": [%.9g, %.9g]}, ",
            w->width / 180.0, w->height / 120.0);
    for (int children = any(w, 1, 4); children > 0; children--) {
        if (depth < 2 && one_in(w, 7))
            say_group(w, depth + 1);
        else
            say_leaf(w);
    }
    SAY("]}, ");
}

static void say_scene(writer *w)
{
    static const char *const engines[] = {"2.0.2", "2.0.2", "3.17", "4.0"};
    int engine = any(w, 0, 3), unit = one_in(w, 2) ? 20 : 1;
    w->width = unit * any(w, 40 / unit, 300 / unit);
    w->height = unit * any(w, 40 / unit, 240 / unit);
    SAY("{\"engine\": \"%s\", \"size\": [%d, %d], ", engines[engine], w->width, w->height);
    if (engine >= 2 && one_in(w, 4)) {
        SAY("\"frame_size\": [%d, ", any(w, 40, 300));
        SAY("%d], ", any(w, 40, 240));
        SAY("\"content_scale\": %.9g, ", any_number(w, 0.5, 2));
    }
    SAY("\"projection\": \"%s\", ", one_in(w, 3) ? "2d" : "3d");
    SAY("\"depth_test\": %s, ", one_in(w, 3) ? "true" : "false");
    if (one_in(w, 3))
        say_bytes(w, "background", 4);
    SAY("\"fps\": %d, \"frames\": %d, \"capture\": [%d, ", FRAMES, FRAMES, any(w, 0, 2));
    SAY("%d, ", any(w, 3, 7));
    SAY("%d], \"nodes\": [", any(w, 8, FRAMES - 1));
    for (int groups = any(w, 1, 2); groups > 0; groups--)
        say_group(w, 0);
    SAY("]}");
}

gf_scene *test_random_scene(uint32_t number)
{
    writer w = {.random = number};
    gf_image *noise = test_random_image(&w.random, 37, 64, false), *opaque = test_random_image(&w.random, 90, 51, true);
    gf_asset given[] = {{.name = "noise", .image = noise, .facts.has_alpha = true},
                        {.name = "opaque-noise", .image = opaque}};
    gf_scene_extras extras = {.given = given, .given_count = GF_COUNT(given)};
    gf_scene *scene;
    say_scene(&w);
    assert_ok(
        gf_scene_parse(w.text.data, w.text.size, "golden/images/random.json", NULL, &extras, &scene, &test_error));
    gf_buffer_free(&w.text);
    gf_image_destroy(noise);
    gf_image_destroy(opaque);
    return scene;
}
