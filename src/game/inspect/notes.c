#include "game/inspect/notes.h"

#include "base/minmax.h"
#include "game/inspect/uniforms.h"

#include <stdio.h>

/* Past these, a program's draws are noted without their group, and other names not at all. SLOTS is a power of two. */
enum { MOST_GROUPED = 128, MOST_NODES = 2048, SLOTS = 2 * MOST_NODES, MOST_NAME_BYTES = 200 };

/* The values that one aspect has taken in this frame. Their order does not count, since games sort draws by addresses,
 * which move with the driver. If they are all the same, neither does their number, so most notes seldom change. */
typedef struct series {
    uint64_t sum, last;
    bool has_begun, varies;
    uint32_t noted;
} series;

typedef struct node {
    const char *name;
    uint64_t key;
    bool is_listed;
    uint32_t count;
    series aspects[GF_ASPECT_LETTERS];

    uint64_t version, texels; /* of a texture, as it was last hashed */
} node;

struct gf_draw_notes {
    gf_arena arena;
    gf_hasher *hasher;
    node *slots[SLOTS];
    node *listed[MOST_NODES]; /* those that this run has met, by name */
    size_t node_count, listed_count, grouped_count;
    node whole;
    uint64_t last_program, order; /* the hashes of the last draw's node, and of the frame's run of them */

    /* The last draw's uniforms, and a hash of their program and values, which the next draw often shares. */
    node *uniforms[MOST_NODES];
    size_t uniform_count;
    uint64_t last_uniforms;
    bool failed;
    gf_sum sum; /* only its notes */
};

gf_status gf_draw_notes_create(gf_draw_notes **out, gf_error *error)
{
    *out = gf_alloc(1, sizeof **out);
    return *out ? gf_hasher_create(&(*out)->hasher, error) : gf_fail_memory(error);
}

void gf_draw_notes_destroy(gf_draw_notes *notes)
{
    if (!notes)
        return;
    gf_hasher_destroy(notes->hasher);
    gf_sum_free(&notes->sum);
    gf_arena_free(&notes->arena);
    gf_free(notes);
}

void gf_draw_notes_restart(gf_draw_notes *notes)
{
    for (size_t i = 0; i < notes->listed_count; i++)
        *notes->listed[i] = (node){.name = notes->listed[i]->name, .key = notes->listed[i]->key};
    notes->whole = (node){0};
    notes->listed_count = notes->last_uniforms = notes->last_program = notes->order = 0;
    gf_sum_free(&notes->sum);
}

static uint64_t hash_of(const void *data, size_t size)
{
    return gf_hash_bytes(data, size).low;
}

static uint64_t mix(uint64_t a, uint64_t b)
{
    return hash_of((uint64_t[]){a, b}, 2 * sizeof a);
}

#define HASH_OF_LIST(type, ...) hash_of((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

static void note(node *owner, char aspect, uint64_t value)
{
    series *values = &owner->aspects[aspect - 'a'];
    values->varies |= values->has_begun && value != values->last;
    values->has_begun = true;
    values->sum += value;
    values->last = value;
}

static void list_node(gf_draw_notes *notes, node *added)
{
    size_t at = notes->listed_count++;
    for (; at > 0 && strcmp(notes->listed[at - 1]->name, added->name) > 0; at--)
        notes->listed[at] = notes->listed[at - 1];
    notes->listed[at] = added;
    added->is_listed = true;
}

/* NULL if there is no room for it. */
static node *find_node(gf_draw_notes *notes, const char *kind, const char *name, const char *group)
{
    uint64_t key = HASH_OF_LIST(uint64_t, (uint64_t)kind[0] << 8 | (uint64_t)kind[1], hash_of(name, strlen(name)),
                                hash_of(group, strlen(group)));
    node **slot = &notes->slots[key % SLOTS];
    while (*slot && (*slot)->key != key)
        slot = &notes->slots[(size_t)(slot + 1 - notes->slots) % SLOTS];
    if (!*slot && *group && notes->grouped_count == MOST_GROUPED)
        return find_node(notes, kind, name, "");
    if (!*slot && notes->node_count == MOST_NODES)
        return NULL;
    if (!*slot) {
        char *whole = gf_arena_printf(&notes->arena, "%s%s%.*s%s%.*s", kind, *name ? ":" : "", MOST_NAME_BYTES, name,
                                      *group ? "@" : "", MOST_NAME_BYTES, group);
        if (!whole || !(*slot = gf_arena_alloc(&notes->arena, 1, sizeof **slot))) {
            notes->failed = true;
            return NULL;
        }
        **slot = (node){.name = whole, .key = key};
        notes->node_count++;
        notes->grouped_count += *group != '\0';
    }
    if (!(*slot)->is_listed)
        list_node(notes, *slot);
    return *slot;
}

/* By its label, or else by GL's number for it. */
static node *find_object(gf_draw_notes *notes, const char *kind, const char *label, uint32_t number, const char *group)
{
    /* Twice for every draw, which is too often for snprintf. */
    char room[16] = "", *digits = room + sizeof room - 1;
    do
        *--digits = (char)('0' + number % 10);
    while (number /= 10);
    return find_node(notes, kind, label && *label ? label : digits, group);
}

static void note_uniform(gf_draw_notes *notes, const char *name, const uint32_t *words, size_t count)
{
    node *uniform = find_node(notes, "uniform", name, "");
    if (!uniform || notes->uniform_count == MOST_NODES)
        return;
    note(uniform, GF_NOTE_VALUES, hash_of(words, count * sizeof *words));
    notes->uniforms[notes->uniform_count++] = uniform;
}

static void note_uniforms(gf_draw_notes *notes, const gf_drawn *drawn)
{
    const gf_glsl_program *program = drawn->program;
    uint64_t all = mix(drawn->program_hash, hash_of(drawn->words, program->word_count * sizeof *drawn->words));
    if (all == notes->last_uniforms) {
        for (size_t i = 0; i < notes->uniform_count; i++)
            note(notes->uniforms[i], GF_NOTE_VALUES, notes->uniforms[i]->aspects[GF_NOTE_VALUES - 'a'].last);
        return;
    }
    notes->uniform_count = 0;
    notes->last_uniforms = all;
    for (size_t i = 0; i < program->uniform_count; i++) {
        const gf_glsl_uniform *each = &program->uniforms[i];
        if (each->is_read)
            note_uniform(notes, each->name, drawn->words + each->offset, gf_uniform_words(each));
    }
    for (size_t i = 0; i < program->block_count; i++)
        if (!program->blocks[i].is_listed)
            note_uniform(notes, program->blocks[i].name, drawn->words + program->blocks[i].offset,
                         program->blocks[i].words);
}

static uint64_t hash_image(gf_draw_notes *notes, const gf_image *image)
{
    if (!image)
        return 0;
    if (!image->floats)
        return mix((uint64_t)image->width, hash_of(image->pixels, gf_image_bytes(image)));
    gf_hasher_add_floats(notes->hasher, image->floats, gf_image_bytes(image));
    return mix((uint64_t)image->width, gf_hasher_finish(notes->hasher).low);
}

/* What was drawn into a texture has notes of its own. */
static void note_texels(gf_draw_notes *notes, const gf_drawn_texture *used, const gf_sampler *sampler)
{
    node *texture = used->is_drawn || !used->image ? NULL : find_object(notes, "texture", used->label, used->name, "");
    if (!texture)
        return;
    int count = sampler->images ? sampler->level_count * gf_images_in_level(sampler) : 1;
    const gf_image *first = sampler->images ? sampler->images[0] : used->image; /* as sRGB is decoded */
    uint64_t version = HASH_OF_LIST(uint64_t, used->version, (uint64_t)count, first == used->image);
    if (texture->version != version) {
        texture->version = version;
        texture->texels = hash_image(notes, first);
        for (int i = 1; i < count; i++)
            texture->texels = mix(texture->texels, hash_image(notes, sampler->images[i]));
    }
    note(texture, GF_NOTE_TEXELS, texture->texels);
}

static void note_textures(gf_draw_notes *notes, node *draws, const gf_drawn *drawn)
{
    uint64_t bindings = 0, sampling = 0;
    for (size_t i = 0; i < drawn->program->sampler_count; i++) {
        const gf_drawn_texture *used = &drawn->textures[i];
        const gf_sampler *how = &drawn->draw->samplers[i];
        note_texels(notes, used, how);
        bindings = mix(bindings, used->label ? hash_of(used->label, strlen(used->label)) : used->name);
        if (how->level_count || how->depths)
            sampling ^= HASH_OF_LIST(float, (float)i, how->min_filter, how->mag_filter, how->mipmap, how->wrap_s,
                                     (float)(how->wrap_t + 8 * how->wrap_r), how->border.r, how->border.g,
                                     how->border.b, how->border.a, how->min_lod, how->max_lod, how->lod_bias,
                                     how->swizzle[0], how->swizzle[1], how->swizzle[2], how->swizzle[3], how->compare,
                                     how->images && how->images[0] != used->image);
    }
    note(draws, GF_NOTE_BINDINGS, bindings);
    if (sampling)
        note(draws, GF_NOTE_SAMPLING, sampling);
}

static uint64_t hash_box(gf_viewport box)
{
    return hash_of(&box, sizeof box);
}

static uint64_t hash_stencil(const gf_stencil *face)
{
    return HASH_OF_LIST(uint32_t, face->func, face->fail, face->depth_fail, face->pass, face->reference,
                        face->read_mask, face->write_mask);
}

static void note_state(node *draws, const gf_draw_call *draw)
{
    const gf_fixed_state *state = &draw->state;
    const gf_blend_func *color = &state->color_blend, *alpha = &state->alpha_blend;
    note(draws, GF_NOTE_VIEWPORT, hash_box(draw->viewport));
    note(draws, GF_NOTE_SCISSOR, state->scissor_test ? hash_box(state->scissor) : 0);
    note(draws, GF_NOTE_BLENDING,
         HASH_OF_LIST(uint32_t, color->source, color->destination, color->equation, alpha->source, alpha->destination,
                      alpha->equation, state->masked_channels) ^
             hash_of(draw->deep_blend_color, sizeof draw->deep_blend_color));
    uint64_t tests =
        HASH_OF_LIST(uint32_t, state->alpha_func, state->alpha_reference, draw->cull, draw->front_is_clockwise);
    if (state->depth_test)
        tests = mix(tests, HASH_OF_LIST(float, state->depth_write, state->depth_func, draw->depth_near, draw->depth_far,
                                        draw->offset_factor, draw->offset_units));
    for (int face = 0; state->stencil_test && face < 2; face++)
        tests = mix(tests, hash_stencil(&state->stencil[face]));
    note(draws, GF_NOTE_TESTS, tests);
}

/* As the vertex shader gave them, so bytes of a buffer that no draw reads do not count. */
static void note_vertices(gf_draw_notes *notes, node *draws, const gf_draw_call *draw)
{
    gf_hasher_add_floats(notes->hasher, draw->vertices, draw->vertex_count * draw->stride);
    if (draw->indices)
        gf_hasher_add(notes->hasher, draw->indices, 3 * draw->triangle_count * sizeof *draw->indices);
    note(draws, GF_NOTE_VERTICES, gf_hasher_finish(notes->hasher).low);
}

static void note_clear(node *clears, const gf_clear_call *clear)
{
    note(clears, GF_NOTE_SCISSOR, clear->scissor_test ? hash_box(clear->scissor) : 0);
    note(clears, GF_NOTE_CLEAR,
         HASH_OF_LIST(float, clear->clears_color, (float)clear->masked_channels,
                      clear->clears_depth ? clear->depth : -1, clear->stencil & clear->stencil_mask,
                      clear->stencil_mask) ^
             (clear->clears_color ? hash_of(clear->deep_color, sizeof clear->deep_color) : 0));
}

gf_status gf_draw_notes_add(gf_draw_notes *notes, const gf_drawn *drawn, gf_error *error)
{
    node *draws = drawn->kind == GF_DRAWN_DRAW
                      ? find_object(notes, "program", drawn->program_label, drawn->program_name, drawn->group)
                      : find_node(notes, drawn->kind == GF_DRAWN_CLEAR ? "clear" : "copy", "", drawn->group);
    if (draws) {
        const gf_image *target = drawn->target->is_window ? NULL : drawn->target->color;
        draws->count++;
        notes->order = draws->key == notes->last_program ? notes->order : mix(notes->order, draws->key);
        notes->last_program = draws->key;
        note(draws, GF_NOTE_TARGET,
             (target ? HASH_OF_LIST(int, target->width, target->height, (int)drawn->target->precision) : 0) ^
                 (drawn->target->srgb ? UINT64_MAX : 0));
    }
    if (draws && drawn->kind == GF_DRAWN_CLEAR)
        note_clear(draws, drawn->clear);
    if (draws && drawn->kind == GF_DRAWN_DRAW) {
        note(draws, GF_NOTE_SHADER, drawn->program_hash);
        note_vertices(notes, draws, drawn->draw);
        note_state(draws, drawn->draw);
        note_textures(notes, draws, drawn);
        note_uniforms(notes, drawn);
    }
    return notes->failed ? gf_fail_memory(error) : GF_OK;
}

static gf_status end_node(gf_draw_notes *notes, node *ended, int frame, gf_error *error)
{
    for (int letter = 0; letter < GF_ASPECT_LETTERS; letter++) {
        char aspect = (char)('a' + letter);
        series *values = &ended->aspects[letter];
        uint64_t whole = values->varies ? values->sum : values->last;
        uint32_t hash = aspect == GF_NOTE_COUNT ? (uint32_t)gf_min_size(ended->count, 0xffffff)
                        : whole                 ? gf_short_hash((gf_hash){.low = whole})
                                                : 0;
        if (hash != values->noted)
            GF_TRY(gf_sum_add_note(&notes->sum, (gf_sum_note){ended->name, frame, aspect, hash}, error));
        *values = (series){.noted = hash};
    }
    ended->count = 0;
    return GF_OK;
}

gf_status gf_draw_notes_end_frame(gf_draw_notes *notes, int frame, const void *input, size_t size, gf_error *error)
{
    note(&notes->whole, GF_NOTE_INPUT, size ? hash_of(input, size) : 0);
    note(&notes->whole, GF_NOTE_ORDER, notes->order);
    notes->last_uniforms = notes->last_program = notes->order = 0;
    GF_TRY(end_node(notes, &notes->whole, frame, error));
    for (size_t i = 0; i < notes->listed_count; i++)
        GF_TRY(end_node(notes, notes->listed[i], frame, error));
    return GF_OK;
}

gf_status gf_draw_notes_record(const gf_draw_notes *notes, gf_sum *sum, gf_error *error)
{
    for (size_t i = 0; i < notes->sum.note_count; i++)
        GF_TRY(gf_sum_add_note(sum, notes->sum.notes[i], error));
    sum->node_bytes = notes->sum.node_bytes;
    return GF_OK;
}
