/* make_gallery FOLDER: draws every effect and transition over the test card, and writes gallery.md with its pictures.
 */
#include "cocos/action/types.h"
#include "file/io/file.h"
#include "oracle/runner/runner.h"
#include "render/image/image.h"
#include "tools/output/canvas.h"
#include "tools/output/terminal.h"
#include "tools/template/key_text.h"
#include "tools/template/scene_spec.h"
#include "tools/template/template.h"

enum { WIDTH = 480, HEIGHT = 320, GAP = 8, ACROSS = 6, POSTER_SHRINK = 2, CAPTION = 24, STRIP_SHRINK = 4 };
static const gf_color paper = {28, 28, 34, 255}, bright = {236, 236, 241, 255}, gold = {242, 189, 75, 255};

/* Parts of the whole duration, uneven so that a wave is not caught at the same phase each time. */
static const int strip_percents[ACROSS] = {7, 21, 38, 53, 69, 86};

/* When each shows its nature best, if that is not at the first. */
static const struct moment {
    const char *name;
    int percent;
} moments[] = {{"", 31},
               {"FlipX3D", 27},
               {"FlipY3D", 27},
               {"Twirl", 4},
               {"PageTurn3D", 28},
               {"Liquid", 20},
               {"ShuffleTiles", 7},
               {"JumpTiles3D", 10},
               {"SplitRows", 22},
               {"SplitCols", 22},
               {"WavesTiles3D", 2},
               {"FadeOutTRTiles", 50},
               {"FadeOutBLTiles", 50},
               {"FadeOutUpTiles", 55},
               {"FadeOutDownTiles", 55}};

typedef struct gallery_state {
    const char *folder;
    gf_arena arena;
    gf_buffer page;
    gf_renderer *renderer;
    gf_draw_list *list;
    gf_image *frame, *poster, *strip;
    gf_scene *scene;
    int poster_cells;
} gallery_state;

static gf_status draw(gallery_state *gallery, int percent, gf_error *error)
{
    GF_TRY(gf_scene_draw(gallery->scene, gf_scene_frame_count(gallery->scene) * percent / 100, gallery->list, error));
    GF_TRY(gf_image_fit(WIDTH, HEIGHT, &gallery->frame, error));
    return gf_renderer_draw(gallery->renderer, gallery->list, gallery->frame, error);
}

static gf_status save(gallery_state *gallery, const gf_image *image, const char *name, gf_error *error)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/images/%s.png", gallery->folder, name);
    gf_save_options options = gf_save_options_defaults();
    options.compact = true;
    GF_TRY(gf_folder_make_for(path, error));
    return gf_image_save(image, path, &options, error);
}

static void add_to_poster(gallery_state *gallery, const gf_image *picture, const char *caption, gf_color color)
{
    int cell = gallery->poster_cells++;
    int x = GAP + cell % ACROSS * (WIDTH / POSTER_SHRINK + GAP);
    int y = GAP + cell / ACROSS * (HEIGHT / POSTER_SHRINK + CAPTION + GAP);
    gf_canvas_text(gallery->poster, x, y + 2, caption, 2, color);
    gf_canvas_paste(gallery->poster, x, y + CAPTION, picture, POSTER_SHRINK);
}

static gf_status add_best_moment(gallery_state *gallery, const char *name, gf_color color, gf_error *error)
{
    int percent = moments[0].percent;
    for (size_t i = 0; i < GF_COUNT(moments); i++)
        if (strcmp(moments[i].name, name) == 0)
            percent = moments[i].percent;
    GF_TRY(draw(gallery, percent, error));
    add_to_poster(gallery, gallery->frame, name, color);
    return GF_OK;
}

static void describe(gf_buffer *page, const char *name, const char *summary, const gf_key *keys)
{
    gf_buffer_printf(page, "\n### %s\n\n%c%s.", name, summary[0] & ~' ', summary + 1);
    for (const gf_key *key = keys; key->name; key++) {
        gf_buffer_printf(page, "%s `%s=", key == keys ? " Defaults:" : ",", key->name);
        if (key->when_absent == GF_DEFAULT_CENTRE)
            gf_buffer_add_text(page, "centre");
        else
            gf_key_add_default(page, key);
        gf_buffer_add_text(page, "`");
    }
    gf_buffer_printf(page, "\n\n![%s at six moments](../images/gallery/%s.png)\n", name, name);
}

static gf_status add_entry(gallery_state *gallery, const char *name, const char *summary, const gf_key *keys,
                           gf_error *error)
{
    gf_scene_destroy(gallery->scene);
    gallery->scene = NULL;
    gf_scene_spec spec = {.name = name, .options = gf_scene_options_defaults()};
    gf_status status = gf_scene_spec_open(&spec, error);
    if (status == GF_OK)
        status = gf_scene_spec_load(&spec, NULL, &gallery->scene, error);
    if (status == GF_OK && !gallery->poster_cells)
        add_to_poster(gallery, spec.pictures[0].image, "the picture", gold);
    gf_scene_spec_close(&spec);
    GF_TRY(status);

    for (int i = 0; i < ACROSS; i++) {
        GF_TRY(draw(gallery, strip_percents[i], error));
        gf_canvas_paste(gallery->strip, i * (WIDTH / STRIP_SHRINK + GAP), 0, gallery->frame, STRIP_SHRINK);
    }
    describe(&gallery->page, name, summary, keys);
    const char *path = gf_path_join(&gallery->arena, "gallery", name);
    return path ? save(gallery, gallery->strip, path, error) : gf_fail_memory(error);
}

static gf_status make_tools(gallery_state *gallery, gf_error *error)
{
    int cells = 2; /* the plain picture, and one transition */
    for (size_t i = 0; gf_action_type_at(i); i++)
        cells += gf_action_type_at(i)->family == GF_FAMILY_EFFECT;
    int height = GAP + (cells + ACROSS - 1) / ACROSS * (HEIGHT / POSTER_SHRINK + CAPTION + GAP);
    GF_TRY(gf_image_create(GAP + ACROSS * (WIDTH / POSTER_SHRINK + GAP), height, &gallery->poster, error));
    gf_canvas_fill(gallery->poster, 0, 0, gallery->poster->width, height, paper);
    GF_TRY(gf_image_create(ACROSS * (WIDTH / STRIP_SHRINK + GAP) - GAP, HEIGHT / STRIP_SHRINK, &gallery->strip, error));
    GF_TRY(gf_renderer_create(NULL, &gallery->renderer, error));
    return gf_draw_list_create(&gallery->list, error);
}

static gf_status make_gallery(gallery_state *gallery, gf_error *error)
{
    GF_TRY(make_tools(gallery, error));
    gf_buffer_add_text(&gallery->page,
                       "# Gallery\n\nEvery effect and transition with its defaults, over the built-in test cards, as "
                       "Cocos2d-x 2.0.2 draws it.\n`goldframe tune NAME --image mine.png` shows any of them on your "
                       "own art ([Tuning](../guides/tuning.md)).\n`make gallery` writes this page and its pictures.\n\n"
                       "![All the effects](../images/effects.png)\n\n## Effects\n");
    const gf_action_type *type;
    for (size_t i = 0; (type = gf_action_type_at(i)); i++) {
        if (type->family != GF_FAMILY_EFFECT)
            continue;
        GF_TRY(add_entry(gallery, type->name, type->summary, type->keys, error));
        GF_TRY(add_best_moment(gallery, type->name, bright, error));
    }
    gf_buffer_add_text(&gallery->page, "\n## Transitions\n");
    const gf_transition *transition;
    for (size_t i = 0; (transition = gf_transition_at(i)); i++) {
        GF_TRY(add_entry(gallery, transition->name, transition->summary, transition->keys, error));
        if (i == 0)
            GF_TRY(add_best_moment(gallery, transition->name, gold, error));
    }
    GF_TRY(save(gallery, gallery->poster, "effects", error));
    GF_TRY(gf_buffer_status(&gallery->page, error));
    const char *path = gf_path_join(&gallery->arena, gallery->folder, "reference/gallery.md");
    return path ? gf_file_write(path, gallery->page.data, gallery->page.size, error) : gf_fail_memory(error);
}

int main(int argc, char **argv)
{
    gallery_state gallery = {.folder = argc > 1 ? argv[1] : "docs"};
    gf_error error;
    gf_status status = make_gallery(&gallery, &error);
    if (status != GF_OK)
        gf_print_error(&error);
    gf_scene_destroy(gallery.scene);
    gf_image_destroy(gallery.frame);
    gf_image_destroy(gallery.poster);
    gf_image_destroy(gallery.strip);
    gf_draw_list_destroy(gallery.list);
    gf_renderer_destroy(gallery.renderer);
    gf_buffer_free(&gallery.page);
    gf_arena_free(&gallery.arena);
    return status != GF_OK;
}
