/* What differs between two runs' notes in the first bad frame. Later frames mostly differ because that one did. */
#include "game/inspect/notes.h"

#include "base/minmax.h"
#include "oracle/diagnose/state_changes.h"

#include <stdlib.h>

enum { STORED, DRAWN };

typedef struct node {
    const char *name; /* "" is the whole frame */
    uint32_t hashes[2][GF_ASPECT_LETTERS];
} node;

typedef struct comparison {
    const gf_sum *sums[2];
    gf_name_entry *names; /* of every note, sorted */
    size_t name_count;
    node *nodes; /* the whole frame first */
    size_t node_count;
    int first_bad, frame;
    gf_causes *causes;
    int named;
} comparison;

static bool list_nodes(comparison *both)
{
    const gf_sum *stored = both->sums[STORED], *drawn = both->sums[DRAWN];
    both->name_count = 1 + stored->note_count + drawn->note_count;
    if (!(both->names = gf_alloc(both->name_count, sizeof *both->names)))
        return false;
    gf_name_entry *entry = both->names;
    *entry++ = (gf_name_entry){"", 0};
    for (int side = STORED; side <= DRAWN; side++)
        for (size_t i = 0; i < both->sums[side]->note_count; i++)
            *entry++ = (gf_name_entry){both->sums[side]->notes[i].node ? both->sums[side]->notes[i].node : "", 0};
    gf_names_sort(both->names, both->name_count);
    for (size_t i = 0; i < both->name_count; i++)
        if (i == 0 || strcmp(both->names[i].name, both->names[both->node_count - 1].name) != 0) {
            both->names[both->node_count] = (gf_name_entry){both->names[i].name, both->node_count};
            both->node_count++;
        }
    return (both->nodes = gf_alloc(both->node_count, sizeof *both->nodes)) != NULL;
}

/* Sets the nodes to that frame's state. Returns the last frame up to it in which they differ, or -1. */
static int play_notes(comparison *both, int last)
{
    for (size_t i = 0; i < both->node_count; i++)
        both->nodes[i] = (node){.name = both->names[i].name};
    size_t at[2] = {0, 0};
    int differences = 0, found = -1;
    for (int frame = 0; frame <= last; frame++) {
        for (int side = STORED; side <= DRAWN; side++) {
            const gf_sum *sum = both->sums[side];
            for (; at[side] < sum->note_count && sum->notes[at[side]].frame == frame; at[side]++) {
                const gf_sum_note *note = &sum->notes[at[side]];
                node *owner = &both->nodes[gf_names_find(both->names, both->node_count, note->node ? note->node : "")];
                uint32_t *ours = &owner->hashes[side][note->aspect - 'a'];
                uint32_t theirs = owner->hashes[!side][note->aspect - 'a'];
                differences += (note->hash != theirs) - (*ours != theirs);
                *ours = note->hash;
            }
        }
        found = differences ? frame : found;
    }
    return found;
}

static uint32_t value_of(const node *owner, int side, char aspect)
{
    return owner->hashes[side][aspect - 'a'];
}

static bool differs(const node *owner, char aspect)
{
    return value_of(owner, STORED, aspect) != value_of(owner, DRAWN, aspect);
}

static bool is_in_both(const node *owner, char aspect)
{
    return value_of(owner, STORED, aspect) && value_of(owner, DRAWN, aspect);
}

/* `program 3 in "hud"`, or `texture "atlas"`. */
static void print_node(gf_buffer *out, const char *name)
{
    int kind = (int)strcspn(name, ":@");
    bool has_group = strncmp(name, "texture", (size_t)kind) != 0 && strchr(name, '@');
    const char *label = name + kind + (name[kind] == ':'), *end = has_group ? strchr(name, '@') : strchr(name, '\0');
    const char *quote = label + strspn(label, "0123456789") == end ? "" : "\"";
    if (label == end)
        gf_buffer_add_text(out, strncmp(name, "copy", (size_t)kind) == 0 ? "the copies" : "the clears");
    else
        gf_buffer_printf(out, "%.*s %s%.*s%s", kind, name, quote, (int)(end - label), label, quote);
    if (has_group)
        gf_buffer_printf(out, " in \"%s\"", end + 1);
}

static void add_cause(comparison *both, const char *kind, const node *subject, const char *before, const char *after)
{
    if (++both->named > GF_MOST_NAMED)
        return;
    gf_buffer text = {0};
    gf_buffer_printf(&text, "in frame %d%s, %s", both->frame,
                     both->frame < both->first_bad ? ", which still looks right" : "", before);
    if (subject)
        print_node(&text, subject->name);
    gf_buffer_add_text(&text, after);
    gf_causes_take(both->causes, kind, subject ? subject->name : NULL, both->frame, &text);
}

static void add_count(comparison *both, const node *draws)
{
    long was = value_of(draws, STORED, GF_NOTE_COUNT), is = value_of(draws, DRAWN, GF_NOTE_COUNT);
    long change = labs(is - was);
    bool is_program = strncmp(draws->name, "program", strlen("program")) == 0;
    gf_buffer before = {0}, after = {0};
    gf_buffer_printf(&before, "%ld %s%s %s ", change, is_program ? "draw" : "call", change == 1 ? " was" : "s were",
                     is > was ? "added to" : "dropped from");
    gf_buffer_printf(&after, ": %ld, where there %s %ld", is, was == 1 ? "was" : "were", was);
    both->causes->failed |= before.failed || after.failed;
    add_cause(both, "draws", draws, gf_buffer_text(&before), gf_buffer_text(&after));
    gf_buffer_free(&before);
    gf_buffer_free(&after);
}

static void add_state(comparison *both, const node *draws)
{
    static const struct {
        char aspect;
        const char *kind, *before, *after;
    } aspects[] = {
        {GF_NOTE_BINDINGS, "texture", "", " drew with other textures"},
        {GF_NOTE_TARGET, "state", "the target of ", " changed"},
        {GF_NOTE_VIEWPORT, "state", "the viewport of ", " changed"},
        {GF_NOTE_SCISSOR, "state", "the scissor box of ", " changed"},
        {GF_NOTE_BLENDING, "state", "the blending or colour mask of ", " changed"},
        {GF_NOTE_TESTS, "state", "the culling, or the depth, stencil or alpha test, of ", " changed"},
        {GF_NOTE_CLEAR, "state", "the values of ", " changed"},
    };
    for (size_t i = 0; i < GF_COUNT(aspects); i++)
        if (differs(draws, aspects[i].aspect))
            add_cause(both, aspects[i].kind, draws, aspects[i].before, aspects[i].after);
    /* A texture of one colour is not sampled, so a change of texels may change this too. */
    if (differs(draws, GF_NOTE_SAMPLING) && is_in_both(draws, GF_NOTE_SAMPLING) && !differs(draws, GF_NOTE_BINDINGS))
        add_cause(both, "state", draws, "the filtering, wrapping or swizzle of the textures of ", " changed");
}

/* Those that explain others come first: a draw that is added brings its own state, and vertices follow from uniforms.
 */
static bool is_fixed_function(const node *program)
{
    return strcmp(program->name, "program:0") == 0 || gf_starts_with_word(program->name, "program:0@");
}

static void add_causes(comparison *both)
{
    const node *whole = both->nodes, *end = both->nodes + both->node_count;
    bool counts_differ = false, uniforms_differ = false;
    if (differs(whole, GF_NOTE_INPUT))
        add_cause(both, "input", NULL, "the case's \"input\" is not what was recorded", "");
    for (const node *each = whole; each < end; each++) {
        if (differs(each, GF_NOTE_SHADER) && is_in_both(each, GF_NOTE_SHADER))
            add_cause(both, "shader", each,
                      is_fixed_function(each) ? "a switch or a mode of the fixed function in "
                                              : "the text of a shader of ",
                      " changed");
        if (differs(each, GF_NOTE_TEXELS) && is_in_both(each, GF_NOTE_TEXELS))
            add_cause(both, "texture", each, "the texels of ", " changed");
        if (differs(each, GF_NOTE_COUNT))
            add_count(both, each);
        counts_differ |= differs(each, GF_NOTE_COUNT);
    }
    for (const node *each = whole; each < end; each++) {
        if (differs(each, GF_NOTE_VALUES) && is_in_both(each, GF_NOTE_VALUES) && !counts_differ) {
            add_cause(both, "uniform", each, "", " changed");
            uniforms_differ = true;
        }
    }
    for (const node *each = whole; each < end; each++) {
        if (differs(each, GF_NOTE_COUNT))
            continue;
        add_state(both, each);
        if (differs(each, GF_NOTE_VERTICES) && !differs(each, GF_NOTE_SHADER))
            add_cause(both, "vertices", each, "the vertices of ",
                      uniforms_differ ? " changed, perhaps through a uniform" : " changed");
    }
    if (differs(whole, GF_NOTE_ORDER) && !counts_differ)
        add_cause(both, "draws", NULL, "the draws came in another order", "");
    if (both->named > GF_MOST_NAMED)
        gf_causes_add(both->causes, "draws", NULL, both->frame, "more changed in frame %d: %d things in all",
                      both->frame, both->named);
    if (is_in_both(whole, GF_NOTE_INPUT) && !differs(whole, GF_NOTE_INPUT) && both->frame > 0)
        gf_causes_add(both->causes, "input", NULL, both->frame,
                      "\"input\" arrives in frame %d, so the game may be taking it differently", both->frame);
}

void gf_causes_from_draw_notes(const gf_sum *stored, const gf_sum *drawn, gf_causes *causes)
{
    comparison both = {.sums = {stored, drawn}, .causes = causes};
    int count = (int)gf_min_size(stored->frame_count, drawn->frame_count);
    while (both.first_bad < count && gf_sum_has_frame(stored, both.first_bad, drawn->frames[both.first_bad]))
        both.first_bad++;
    /* In a game that is only late, everything differs. */
    if (both.first_bad == count || !stored->note_count || !drawn->note_count || gf_sum_omits_nodes(drawn) ||
        gf_causes_have(causes, "timing"))
        return;
    if (!list_nodes(&both)) {
        causes->failed = true;
    } else if ((both.frame = play_notes(&both, both.first_bad)) >= 0) {
        play_notes(&both, both.frame);
        add_causes(&both);
    } else if (!gf_causes_have(causes, "size")) {
        gf_causes_add(causes, "draws", NULL, both.first_bad,
                      "up to frame %d, the draws are the same but perhaps for their order, or for which has which "
                      "uniform, texture or state; or else a skipped frame differs",
                      both.first_bad);
    }
    gf_free(both.names);
    gf_free(both.nodes);
}
