#include "tour.h"

#include <inttypes.h>

const tour_leg tour_legs[] = {
    {"own buffers", tour_own_buffers, 0x6e879ea6b543fdab},
    {"verifier", tour_verifier, 0xdc154a1602eac851},
    {"grid", tour_grid, 0x01036e2359c8c033},
    {"race", tour_race, 0xe44592d7fe6ea670},
    {"nodes", tour_nodes, 0x3bcece0229bd5311},
    {"actions", tour_actions, 0xefe84549d5f261f0},
    {"model", tour_model, 0x8271b9d72e277300},
    {"skinning buffers and matrices", tour_skinning, 0x731126ae8fbc340c},
    {"lists of points and frames", tour_lists, 0xddd276334d52b6fb},
    {"pictures", tour_pictures, 0x67ea92c7c7319903},
    {"scene", tour_scene, 0xb49dcb5561676201},
    {"own trace", tour_own_trace, 0x0262ea314c48ecb4},
    {0},
};

gf_status tour_fail(tour *t, const char *what)
{
    snprintf(t->error->message, sizeof t->error->message, "expected %s", what);
    return t->error->status = GF_ERROR_MISMATCH;
}

gf_status tour_expect_failure(tour *t, gf_status given, gf_status expected, const char *what)
{
    if (given == GF_ERROR_MEMORY)
        return given;
    bool told = t->error->status == given && t->error->cause[0] && strstr(t->error->message, t->error->cause) &&
                strstr(t->error->message, t->error->file) && strstr(t->error->message, t->error->place);
    return given == expected && told ? GF_OK : tour_fail(t, what);
}

/* FNV-1a. */
void tour_see(tour *t, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        t->hash = (t->hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
}

void tour_see_image(tour *t, const gf_image *image)
{
    tour_see(t, gf_image_pixels(image), (size_t)gf_image_width(image) * (size_t)gf_image_height(image) * 4);
}

gf_status tour_see_file(tour *t, const char *path)
{
    FILE *file = fopen(path, "rb");
    EXPECT(t, file != NULL);
    char block[512];
    for (size_t size; (size = fread(block, 1, sizeof block, file));)
        tour_see(t, block, size);
    fclose(file);
    return GF_OK;
}

gf_status tour_see_list(tour *t, const gf_draw_list *list)
{
    gf_image_destroy(t->frame);
    TRY(gf_image_create(gf_draw_list_width(list), gf_draw_list_height(list), &t->frame, t->error));
    TRY(gf_renderer_draw(t->renderer, list, t->frame, t->error));
    tour_see_image(t, t->frame);
    return GF_OK;
}

const char *tour_scratch_path(tour *t, const char *name)
{
    snprintf(t->path, sizeof t->path, "%s/%s", t->scratch, name);
    return t->path;
}

static gf_status set_out(tour *t)
{
    enum { WIDTH = 23, HEIGHT = 17 };
    uint8_t pixels[HEIGHT][WIDTH * 4];
    for (uint32_t i = 0; i < sizeof pixels; i++)
        pixels[i / (WIDTH * 4)][i % (WIDTH * 4)] = (uint8_t)(i * 2654435761u >> 24 | (i % 4 == 3 ? 160 : 0));
    TRY(gf_image_from_pixels(WIDTH, HEIGHT, pixels[HEIGHT - 1], -(ptrdiff_t)sizeof pixels[0], &t->picture, t->error));
    gf_image_premultiply(t->picture);

    gf_renderer_desc desc = gf_renderer_defaults();
    desc.backend = GF_BACKEND_CPU;
    desc.isa = GF_ISA_BEST;
    desc.threads = 2;
    TRY(gf_renderer_create(&desc, &t->renderer, t->error));
    EXPECT(t, gf_renderer_name(t->renderer)[0] && gf_version()[0] && gf_isa_available(GF_ISA_SCALAR));
    return gf_draw_list_create(&t->list, t->error);
}

static void pack_up(tour *t)
{
    gf_image_destroy(t->picture);
    gf_image_destroy(t->frame);
    gf_image_destroy(t->loaded);
    gf_draw_list_destroy(t->list);
    gf_draw_list_destroy(t->snapshot);
    gf_renderer_destroy(t->renderer);
    gf_verifier_destroy(t->verifier);
    gf_grid_destroy(t->grid);
    gf_stage_destroy(t->stage);
    gf_action_destroy(t->action);
    gf_scene_destroy(t->scene);
    gf_trace_destroy(t->trace);
    gf_model_builder_destroy(t->builder);
    gf_model_destroy(t->model);
    gf_pose_destroy(t->pose);
}

gf_status tour_walk(const tour_leg *leg, const char *scratch, gf_error *error)
{
    tour t = {.error = error, .scratch = scratch, .hash = 0xcbf29ce484222325};
    gf_status status = set_out(&t);
    if (status == GF_OK)
        status = leg->walk(&t);
    pack_up(&t);
    if (status != GF_OK || t.hash == leg->hash)
        return status;
    char what[128];
    snprintf(what, sizeof what, "the hash 0x%016" PRIx64 ", not 0x%016" PRIx64, leg->hash, t.hash);
    return tour_fail(&t, what);
}
