/* What differs between the explaining hashes of two frames.sum. */
#include "oracle/diagnose/state_changes.h"

#include "base/minmax.h"

#include <stdlib.h>

/* A note of either sum. Sorted, they are the two timelines of each aspect of each node, interleaved. */
typedef struct event {
    gf_sum_note note;
    bool is_drawn;
} event;

typedef struct comparing {
    const gf_sum *stored, *drawn;
    const char *aspects;
    int frame_count; /* that both have */
    int *next_bad;   /* for each frame, the first bad one that is not before it */
    event *events;
    size_t event_count;
    gf_state_changes *found;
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
    const gf_state_change *a = left, *b = right;
    return a->frame != b->frame ? a->frame - b->frame : strcmp(a->node, b->node);
}

/* Walks the events of one node. */
static gf_state_change compare_node(const comparing *both, const event *events, size_t count)
{
    gf_state_change found = {.node = events->note.node, .frame = GF_NEVER};
    for (size_t i = 0; i < GF_COUNT(found.aspect_frames); i++)
        found.aspect_frames[i] = GF_NEVER;
    uint32_t hashes[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const gf_sum_note *note = &events[i].note;
        *(events[i].is_drawn ? &found.is_drawn : &found.was_stored) = true;
        hashes[events[i].is_drawn] = note->hash;
        bool is_last = i + 1 == count || events[i + 1].note.aspect != note->aspect;
        int bad = note->frame < both->frame_count ? both->next_bad[note->frame] : GF_NEVER;
        int *first = &found.aspect_frames[note->aspect - 'a'];
        bool counts = strchr(both->aspects, note->aspect) != NULL;
        if (hashes[0] != hashes[1] && counts && bad < *first && (is_last || bad < events[i + 1].note.frame)) {
            *first = bad;
            found.frame = bad < found.frame ? bad : found.frame;
        }
        if (is_last)
            hashes[0] = hashes[1] = 0;
    }
    return found;
}

static void sort_events(comparing *both)
{
    for (int frame = both->frame_count - 1; frame >= 0; frame--) {
        if (!gf_same_hash(both->stored->frames[frame], both->drawn->frames[frame]))
            both->found->first_bad = frame;
        both->next_bad[frame] = both->found->first_bad;
    }
    for (size_t i = 0; i < both->stored->note_count; i++)
        if (!both->stored->notes[i].node || !gf_sum_omits_nodes(both->drawn))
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
        gf_state_change found = compare_node(both, both->events + start, end - start);
        if (!found.node) {
            both->found->whole_frame = found;
        } else if (found.frame != GF_NEVER) {
            if (!GF_RESERVE(both->found->nodes, capacity, both->found->count + 1))
                return false;
            both->found->nodes[both->found->count++] = found;
        }
    }
    if (both->found->count)
        qsort(both->found->nodes, both->found->count, sizeof *both->found->nodes, order_changes);
    return true;
}

bool gf_state_changes_find(const gf_sum *stored, const gf_sum *drawn, const char *aspects, gf_state_changes *out)
{
    *out = (gf_state_changes){.first_bad = GF_NEVER};
    size_t frame_count = gf_min_size(stored->frame_count, drawn->frame_count);
    comparing both = {stored, drawn, aspects, (int)frame_count, .found = out};
    both.next_bad = gf_alloc(frame_count, sizeof *both.next_bad);
    both.events = gf_alloc(stored->note_count + drawn->note_count, sizeof *both.events);
    bool has_room = both.next_bad && both.events;
    if (has_room) {
        sort_events(&both);
        has_room = list_changes(&both);
    }
    gf_free(both.next_bad);
    gf_free(both.events);
    return has_room;
}

static const gf_sum_asset *find_asset(const gf_sum *sum, const char *name)
{
    for (size_t i = 0; i < sum->asset_count; i++)
        if (strcmp(sum->assets[i].name, name) == 0)
            return &sum->assets[i];
    return NULL;
}

bool gf_some_asset_changed(const gf_sum *stored, const gf_sum *drawn)
{
    for (size_t i = 0; i < drawn->asset_count; i++) {
        const gf_sum_asset *before = find_asset(stored, drawn->assets[i].name);
        if (before && before->hash != drawn->assets[i].hash)
            return true;
    }
    return false;
}

static void add_asset(gf_causes *causes, const char *name, const char *what, size_t *count)
{
    if (++*count <= GF_MOST_NAMED)
        gf_causes_add(causes, "asset", name, -1, "asset \"%s\" %s", name, what);
}

void gf_causes_from_assets(gf_causes *causes, const gf_sum *stored, const gf_sum *drawn)
{
    size_t count = 0;
    for (size_t i = 0; i < drawn->asset_count; i++) {
        const gf_sum_asset *now = &drawn->assets[i], *before = find_asset(stored, now->name);
        if (!before || before->hash != now->hash)
            add_asset(causes, now->name, before ? "changed" : "is new", &count);
    }
    for (size_t i = 0; i < stored->asset_count; i++)
        if (!find_asset(drawn, stored->assets[i].name))
            add_asset(causes, stored->assets[i].name, "is no longer used", &count);
    if (count > GF_MOST_NAMED)
        gf_causes_add(causes, "asset", NULL, -1, "more assets changed: %zu in all", count);
}

void gf_causes_from_sums(gf_causes *causes, const gf_source_type *type, const gf_sum *stored, const gf_sum *drawn)
{
    gf_causes_from_timing(causes, stored, drawn, NULL);
    if (stored->frame_count != drawn->frame_count)
        gf_causes_add(causes, "frame-count", NULL, -1, "the %s has %zu frame%s, and " GF_SUM_NAME " has %zu",
                      type->noun, drawn->frame_count, gf_plural((int64_t)drawn->frame_count), stored->frame_count);
    if (stored->width && (stored->width != drawn->width || stored->height != drawn->height))
        gf_causes_add(causes, "size", NULL, -1, "the frame's size is %dx%d, and was %dx%d", drawn->width, drawn->height,
                      stored->width, stored->height);
    if (type->compare_records)
        type->compare_records(stored, drawn, causes);
}
