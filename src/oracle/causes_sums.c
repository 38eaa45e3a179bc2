/* What differs between the explaining hashes of two frames.sum. */
#include "oracle/causes.h"

#include <limits.h>
#include <stdlib.h>

enum { MOST_NAMED = 6, NEVER = INT_MAX };

/* A note of either sum. Sorted, they are the two timelines of each aspect of each node, interleaved. */
typedef struct event {
    gf_sum_note note;
    bool is_drawn;
} event;

typedef struct change {
    const char *node;
    int frame;                            /* the first bad frame on which anything of the node differs */
    int aspect_frames[GF_ASPECT_LETTERS]; /* the same for each letter */
    bool was_stored, is_drawn;            /* whether each sum knows the node */
} change;

typedef struct comparing {
    const gf_sum *stored, *drawn;
    int frame_count;       /* that both have */
    bool textures_changed; /* an asset or the engine did, so a texture may differ though its node is as it was */
    int *next_bad;         /* for each frame, the first bad one that is not before it */
    event *events;
    change *changes, whole_frame;
    size_t event_count, change_count;
} comparing;

static int order_names(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : (a != NULL) - (b != NULL);
}

static int order_events(const void *left, const void *right)
{
    const gf_sum_note *a = &((const event *)left)->note, *b = &((const event *)right)->note;
    int names = order_names(a->node, b->node);
    return names ? names : a->aspect != b->aspect ? a->aspect - b->aspect : a->frame - b->frame;
}

static int order_changes(const void *left, const void *right)
{
    const change *a = left, *b = right;
    return a->frame != b->frame ? a->frame - b->frame : strcmp(a->node, b->node);
}

static const char *aspect_words(int aspect)
{
    switch (aspect) {
    case GF_ASPECT_TRANSFORM:
        return "transform (it moved, turned or was resized)";
    case GF_ASPECT_VISIBILITY:
        return "visibility or drawing order";
    case GF_ASPECT_COLOR:
        return "colour, opacity or blend function";
    case GF_ASPECT_GRID:
        return "grid vertices";
    case GF_ASPECT_BONES:
        return "pose (bones or vertices)";
    case GF_ASPECT_IMAGE:
        return "image, or the part of it that is shown";
    case GF_ASPECT_PAINT:
        return "drawing state";
    default:
        return NULL;
    }
}

/* Walks the events of one node. */
static change compare_node(const comparing *both, const event *events, size_t count)
{
    change found = {.node = events->note.node, .frame = NEVER};
    for (size_t i = 0; i < GF_COUNT(found.aspect_frames); i++)
        found.aspect_frames[i] = NEVER;
    uint32_t hashes[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const gf_sum_note *note = &events[i].note;
        *(events[i].is_drawn ? &found.is_drawn : &found.was_stored) = true;
        hashes[events[i].is_drawn] = note->hash;
        bool is_last = i + 1 == count || events[i + 1].note.aspect != note->aspect;
        int bad = note->frame < both->frame_count ? both->next_bad[note->frame] : NEVER;
        int *first = &found.aspect_frames[note->aspect - 'a'];
        bool tells = aspect_words(note->aspect) && !(note->aspect == GF_ASPECT_IMAGE && both->textures_changed);
        if (hashes[0] != hashes[1] && tells && bad < *first && (is_last || bad < events[i + 1].note.frame)) {
            *first = bad;
            found.frame = bad < found.frame ? bad : found.frame;
        }
        if (is_last)
            hashes[0] = hashes[1] = 0;
    }
    return found;
}

static void find_changes(comparing *both)
{
    for (int frame = both->frame_count - 1, next = NEVER; frame >= 0; frame--) {
        if (!gf_same_hash(both->stored->frames[frame], both->drawn->frames[frame]))
            next = frame;
        both->next_bad[frame] = next;
    }
    for (size_t i = 0; i < both->stored->note_count; i++)
        both->events[both->event_count++] = (event){both->stored->notes[i], false};
    for (size_t i = 0; i < both->drawn->note_count; i++)
        both->events[both->event_count++] = (event){both->drawn->notes[i], true};
    qsort(both->events, both->event_count, sizeof *both->events, order_events);
}

static bool list_changes(comparing *both)
{
    size_t capacity = 0;
    for (size_t start = 0, end = 0; start < both->event_count; start = end) {
        while (end < both->event_count && order_names(both->events[end].note.node, both->events[start].note.node) == 0)
            end++;
        change found = compare_node(both, both->events + start, end - start);
        if (!found.node) {
            both->whole_frame = found;
        } else if (found.frame != NEVER) {
            if (!GF_RESERVE(both->changes, capacity, both->change_count + 1))
                return false;
            both->changes[both->change_count++] = found;
        }
    }
    if (both->change_count)
        qsort(both->changes, both->change_count, sizeof *both->changes, order_changes);
    return true;
}

static void tell_node(gf_causes *causes, const change *node)
{
    gf_buffer text = {0};
    gf_buffer_printf(&text, "node \"%s\"", node->node);
    if (!node->was_stored || !node->is_drawn)
        gf_buffer_add_text(&text, node->is_drawn ? " is new" : " is gone");
    const char *joint = " changed: ";
    for (int i = 0; node->was_stored && node->is_drawn && i < (int)GF_COUNT(node->aspect_frames); i++) {
        if (node->aspect_frames[i] == NEVER)
            continue;
        gf_buffer_printf(&text, "%sits %s, from frame %d", joint, aspect_words('a' + i), node->aspect_frames[i]);
        joint = "; ";
    }
    gf_causes_take(causes, "node", node->node, node->frame, &text);
}

static void tell_nodes(gf_causes *causes, const comparing *both)
{
    bool all_are_late = gf_causes_have(causes, "timing");
    for (size_t i = 0; i < both->change_count && i < MOST_NAMED; i++) {
        tell_node(causes, &both->changes[i]);
        if (!all_are_late)
            gf_causes_from_timing(causes, both->stored, both->drawn, both->changes[i].node);
    }
    if (both->change_count > MOST_NAMED)
        gf_causes_add(causes, "node", NULL, -1, "more nodes changed: %zu in all", both->change_count);
}

static const gf_sum_asset *find_asset(const gf_sum *sum, const char *name)
{
    for (size_t i = 0; i < sum->asset_count; i++)
        if (strcmp(sum->assets[i].name, name) == 0)
            return &sum->assets[i];
    return NULL;
}

static bool textures_changed(const gf_sum *stored, const gf_sum *drawn)
{
    for (size_t i = 0; i < drawn->asset_count; i++) {
        const gf_sum_asset *before = find_asset(stored, drawn->assets[i].name);
        if (before && before->hash != drawn->assets[i].hash)
            return true;
    }
    return stored->engine && strcmp(stored->engine, drawn->engine) != 0;
}

static void tell_asset(gf_causes *causes, const char *name, const char *what, size_t *count)
{
    if (++*count <= MOST_NAMED)
        gf_causes_add(causes, "asset", name, -1, "asset \"%s\" %s", name, what);
}

static void tell_assets(gf_causes *causes, const gf_sum *stored, const gf_sum *drawn)
{
    size_t count = 0;
    for (size_t i = 0; i < drawn->asset_count; i++) {
        const gf_sum_asset *now = &drawn->assets[i], *before = find_asset(stored, now->name);
        if (!before || before->hash != now->hash)
            tell_asset(causes, now->name, before ? "changed" : "is new", &count);
    }
    for (size_t i = 0; i < stored->asset_count; i++)
        if (!find_asset(drawn, stored->assets[i].name))
            tell_asset(causes, stored->assets[i].name, "is no longer used", &count);
    if (count > MOST_NAMED)
        gf_causes_add(causes, "asset", NULL, -1, "more assets changed: %zu in all", count);
}

static void tell_settings(gf_causes *causes, const gf_sum *stored, const gf_sum *drawn)
{
    if (stored->frame_count != drawn->frame_count)
        gf_causes_add(causes, "frame-count", NULL, -1, "the scene has %zu frame%s, and " GF_SUM_NAME " has %zu",
                      drawn->frame_count, gf_plural((int64_t)drawn->frame_count), stored->frame_count);
    if (!stored->engine)
        return;
    if (stored->width != drawn->width || stored->height != drawn->height)
        gf_causes_add(causes, "size", NULL, -1, "the frame's size is %dx%d, and was %dx%d", drawn->width, drawn->height,
                      stored->width, stored->height);
    if (strcmp(stored->engine, drawn->engine) != 0)
        gf_causes_add(causes, "engine", NULL, -1, "the engine is %s, and was %s", drawn->engine, stored->engine);
}

/* A node that is new or gone may only have been renamed, so it accounts for nothing. */
static bool some_node_changed(const comparing *both, gf_aspect aspect)
{
    for (size_t i = 0; i < both->change_count; i++) {
        const change *node = &both->changes[i];
        if (node->was_stored && node->is_drawn && node->aspect_frames[aspect - 'a'] != NEVER)
            return true;
    }
    return false;
}

/* What differs in the frame as a whole, with every vertex in its place, and is no named node's doing. */
static void tell_state(gf_causes *causes, const comparing *both)
{
    int paint = both->whole_frame.aspect_frames[GF_ASPECT_PAINT - 'a'];
    int images = both->whole_frame.aspect_frames[GF_ASPECT_IMAGE - 'a'];
    if (paint != NEVER && !some_node_changed(both, GF_ASPECT_COLOR))
        gf_causes_add(causes, "state", NULL, paint,
                      "the background, or a colour, blend function, filter or depth test changed, from frame %d",
                      paint);
    if (images != NEVER && !some_node_changed(both, GF_ASPECT_IMAGE))
        gf_causes_add(causes, "state", NULL, images, "another image is drawn in some place, from frame %d", images);
    if (paint == NEVER && images == NEVER && !both->textures_changed && !gf_causes_have(causes, "size"))
        gf_causes_add(causes, "renderer", NULL, both->next_bad[0],
                      "all that is drawn is as recorded: either the renderer differs, or " GF_SUM_NAME " was edited");
}

static void tell_changes(gf_causes *causes, const comparing *both)
{
    int first_bad = both->next_bad[0];
    int geometry = both->whole_frame.aspect_frames[GF_ASPECT_GRID - 'a'];
    if (geometry != NEVER)
        gf_causes_add(causes, "geometry", NULL, geometry, "the geometry changed, from frame %d%s", geometry,
                      both->change_count ? "" : ", but no named node's transform, grid or pose did");
    else
        gf_causes_add(causes, "pixels", NULL, first_bad, "only the pixels changed: every vertex is where it was");
    tell_assets(causes, both->stored, both->drawn);
    tell_nodes(causes, both);
    if (geometry == NEVER)
        tell_state(causes, both);
}

void gf_causes_from_sums(gf_causes *causes, const gf_sum *stored, const gf_sum *drawn)
{
    gf_causes_from_timing(causes, stored, drawn, NULL);
    tell_settings(causes, stored, drawn);
    size_t frame_count = stored->frame_count < drawn->frame_count ? stored->frame_count : drawn->frame_count;
    comparing both = {.stored = stored, .drawn = drawn, .frame_count = (int)frame_count};
    both.textures_changed = textures_changed(stored, drawn);
    both.next_bad = gf_alloc(frame_count, sizeof *both.next_bad);
    both.events = gf_alloc(stored->note_count + drawn->note_count, sizeof *both.events);
    if (both.next_bad && both.events)
        find_changes(&both);
    if (!both.next_bad || !both.events || !list_changes(&both))
        causes->failed = true;
    else if (both.whole_frame.was_stored && both.next_bad[0] != NEVER)
        tell_changes(causes, &both);
    gf_free(both.next_bad);
    gf_free(both.events);
    gf_free(both.changes);
}
