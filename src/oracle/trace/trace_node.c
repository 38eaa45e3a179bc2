#include "oracle/trace/trace_node.h"

#include "base/words.h"
#include "file/io/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* What an array of numbers is made of. */
typedef enum layout { PLAIN, POINT, COLOR, MESH_VERTICES, TILES, TRIANGLES, MODEL_VERTICES, MATRIX } layout;

typedef struct numbers_rule {
    layout layout;
    double tolerance;
    size_t per_vertex;
    bool may_have_nans; /* in y and z */
} numbers_rule;

typedef struct comparison {
    const char *node;
    const gf_json *ours; /* the node */
    double tolerance;
    gf_trace_fault *fault;
    gf_trace_tally *tally;
} comparison;

/* Always false. */
static GF_PRINTF(3, 4) bool differ(const comparison *c, const char *part, const char *format, ...)
{
    gf_trace_fault *fault = c->fault;
    char how[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(how, sizeof how, format, arguments);
    va_end(arguments);
    snprintf(fault->node, sizeof fault->node, "%s", c->node);
    snprintf(fault->part, sizeof fault->part, "%s", part);
    snprintf(fault->text, sizeof fault->text, "node \"%.255s\": %.319s %s", c->node, part, how);
    return false;
}

void gf_trace_tally_gap(gf_trace_tally *tally, gf_trace_gap gap, const char *lacking, const char *name)
{
    if (gap <= tally->gap)
        return;
    tally->gap = gap;
    snprintf(tally->lacking, sizeof tally->lacking, "%s \"%.255s\"", lacking, name);
}

bool gf_trace_repeats_key(const gf_json *object, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (gf_same_word(object->members[i].key, object->members[index].key))
            return true;
    return false;
}

static bool is_absent(const gf_json *value)
{
    return !value || value->type == GF_JSON_NULL;
}

/* A lone number counts as an array of one. */
static const gf_json *items_of(const gf_json *value, size_t *count)
{
    *count = value->type == GF_JSON_ARRAY ? value->count : 1;
    return value->type == GF_JSON_ARRAY ? value->items : value;
}

/* 0 if it is near enough. A difference of type, or from our own NaN, is infinite. */
static double off_by(const gf_json *theirs, const gf_json *ours, double tolerance)
{
    if (theirs->type == GF_JSON_NULL && ours->type == GF_JSON_NULL)
        return 0;
    if (theirs->type != GF_JSON_NUMBER || ours->type != GF_JSON_NUMBER)
        return INFINITY;
    double difference = fabs(theirs->number - ours->number);
    double last_bits =
        tolerance > 0 ? fabs(ours->number) * 5e-7 : 0; /* far from 0, floats are coarser than any tolerance */
    return theirs->as_float == ours->as_float || difference <= tolerance + last_bits ? 0 : difference;
}

static void name_item(const comparison *c, const char *key, numbers_rule rule, size_t index, char *out, size_t size)
{
    static const char *const corners[] = {"bottom left", "bottom right", "top left", "top right"};
    const gf_json *rows_value = gf_json_item(gf_json_get(gf_json_get(c->ours, "grid"), "size"), 1);
    size_t rows = rows_value ? (size_t)rows_value->number : 1, vertex = rule.per_vertex ? index / rule.per_vertex : 0;
    char axis = (rule.per_vertex == 2 ? "uv" : "xyz")[rule.per_vertex ? index % rule.per_vertex : 0];
    if (rule.layout == POINT)
        snprintf(out, size, "%s %c", key, "xy"[index % 2]);
    else if (rule.layout == COLOR)
        snprintf(out, size, "%s %c", key, "rgba"[index % 4]);
    else if (rule.layout == MESH_VERTICES)
        snprintf(out, size, "grid vertex (%zu, %zu), number %zu, %c", vertex / (rows + 1), vertex % (rows + 1), vertex,
                 axis);
    else if (rule.layout == TILES)
        snprintf(out, size, "tile (%zu, %zu), number %zu, %s corner, %c", vertex / 4 / rows, vertex / 4 % rows,
                 vertex / 4, corners[vertex % 4], axis);
    else if (rule.layout == TRIANGLES)
        snprintf(out, size, "grid index %zu, of triangle %zu,", index, index / 3);
    else if (rule.layout == MODEL_VERTICES)
        snprintf(out, size, "vertex %zu, %c", vertex, axis);
    else if (rule.layout == MATRIX && index >= 12 && index < 15)
        snprintf(out, size, "%s, translation %c", key, "xyz"[index - 12]);
    else if (rule.layout == MATRIX)
        snprintf(out, size, "%s, column %zu, row %zu", key, index / 4, index % 4);
    else
        snprintf(out, size, "%s", key);
}

/* Three figures are enough, and keep 0.5000000119 from being printed. */
static gf_number_text rough_text(double value)
{
    int decimals = 0;
    for (double scaled = value; scaled < 100 && decimals < 9; decimals++)
        scaled *= 10;
    double rounded = value;
    if (value >= 1e-9 && value < 1e15)
        gf_parse_double(gf_fixed_text(value, decimals).text, &rounded);
    return gf_double_text(rounded);
}

/* From our number as a trace prints it, so that 240.1 and 240.1021 are 0.0021 apart. */
static gf_number_text distance_text(const gf_json *theirs, const gf_json *ours)
{
    double printed;
    bool are_numbers = theirs->type == GF_JSON_NUMBER && ours->type == GF_JSON_NUMBER &&
                       gf_parse_double(gf_float_text(ours->as_float).text, &printed);
    return rough_text(are_numbers ? fabs(theirs->number - printed) : INFINITY);
}

static double tolerance_at(numbers_rule rule, const gf_json *ours, size_t index, double turning_tolerance)
{
    if (rule.layout != MATRIX || index >= 12)
        return rule.tolerance;
    return turning_tolerance * fmax(1, ours[index].type == GF_JSON_NUMBER ? fabs(ours[index].number) : 0);
}

static bool numbers_match(const comparison *c, const char *key, const gf_json *their_value, const gf_json *our_value,
                          numbers_rule rule)
{
    size_t count, their_count, first = 0, worst = 0, bad = 0;
    const gf_json *ours = items_of(our_value, &count), *theirs = items_of(their_value, &their_count);
    if (their_count != count)
        return differ(c, key, "has %zu number%s, but should have %zu", their_count, gf_plural((int64_t)their_count),
                      count);
    c->tally->compared += count;
    double most = 0;
    for (size_t i = count; i-- > 0;) {
        if (theirs[i].type == GF_JSON_NUMBER && ours[i].type == GF_JSON_NUMBER &&
            theirs[i].as_float == ours[i].as_float)
            continue;
        if (rule.may_have_nans && i % 3 != 0 && theirs[i].type == GF_JSON_NULL)
            continue;
        double off = off_by(&theirs[i], &ours[i], tolerance_at(rule, ours, i, c->tolerance));
        if (off > 0) {
            first = i;
            worst = off > most ? i : worst;
            most = fmax(most, off);
            bad++;
        }
    }
    if (bad == 0)
        return true;
    char part[sizeof c->fault->part], others[128] = "";
    name_item(c, key, rule, first, part, sizeof part);
    if (theirs[first].type == GF_JSON_NULL)
        return differ(c, part, "is null, as a NaN is written, but should be %s",
                      gf_float_text(ours[first].as_float).text);
    if (theirs[first].type != GF_JSON_NUMBER)
        return differ(c, part, "is %s, but should be a number", gf_json_type_name(theirs[first].type));
    if (ours[first].type != GF_JSON_NUMBER)
        return differ(c, part, "is %s, but should not be finite", gf_double_text(theirs[first].number).text);
    if (bad > 1)
        snprintf(others, sizeof others, "; %zu of %zu numbers are off, by up to %s", bad, count,
                 distance_text(&theirs[worst], &ours[worst]).text);
    return differ(c, part, "is %s, but should be %s: off by %s%s", gf_float_text(theirs[first].as_float).text,
                  gf_float_text(ours[first].as_float).text, distance_text(&theirs[first], &ours[first]).text, others);
}

static bool value_matches(const comparison *c, const char *key, const gf_json *theirs, const gf_json *ours,
                          numbers_rule rule)
{
    if (!theirs)
        return true;
    if (theirs->type == GF_JSON_NULL && ours->type == GF_JSON_ARRAY)
        return differ(c, key, "is null, but should be a list of numbers");
    if (ours->type != GF_JSON_BOOL && ours->type != GF_JSON_STRING)
        return numbers_match(c, key, theirs, ours, rule);
    c->tally->compared++;
    if (ours->type == GF_JSON_BOOL) {
        /* A C program that writes a trace with printf may well give 0 and 1. */
        if (theirs->type != GF_JSON_BOOL && theirs->type != GF_JSON_NUMBER)
            return differ(c, key, "is %s, but should be true or false", gf_json_type_name(theirs->type));
        bool value = theirs->type == GF_JSON_BOOL ? theirs->boolean : theirs->number != 0;
        return value == ours->boolean ||
               differ(c, key, "is %s, but should be %s", value ? "true" : "false", value ? "false" : "true");
    }
    const char *word = theirs->type == GF_JSON_STRING ? theirs->string : gf_json_type_name(theirs->type);
    return gf_same_word(word, ours->string) || differ(c, key, "is %.64s, but should be %s", word, ours->string);
}

/* Finds an object's members by key. Two traces usually have them in one order, so they are sorted only on a miss. */
typedef struct member_index {
    const gf_json *object;
    gf_json_member *sorted;
} member_index;

/* The result lasts until `sorted` is freed. */
static const gf_json *counterpart(member_index *index, const char *key, size_t likely)
{
    const gf_json *object = index->object;
    size_t count = gf_json_count(object);
    if (likely < count && strcmp(object->members[likely].key, key) == 0)
        return &object->members[likely].value;
    if (count && !index->sorted) {
        index->sorted = gf_alloc(count, sizeof *index->sorted);
        if (index->sorted)
            qsort(memcpy(index->sorted, object->members, count * sizeof *index->sorted), count, sizeof *index->sorted,
                  gf_by_name);
    }
    if (!index->sorted)
        return gf_json_get(object, key);
    const gf_json_member *found =
        bsearch(&(gf_json_member){.key = key}, index->sorted, count, sizeof *found, gf_by_name);
    return found ? &found->value : NULL;
}

typedef bool members_matcher(const comparison *c, member_index *theirs, member_index *ours);

static bool objects_match(const comparison *c, const gf_json *theirs, const gf_json *ours, members_matcher *match)
{
    member_index their_index = {theirs, NULL}, our_index = {ours, NULL};
    bool matches = match(c, &their_index, &our_index);
    gf_free(their_index.sorted);
    gf_free(our_index.sorted);
    return matches;
}

static bool refuse_unknown(const comparison *c, const char *part, const char *key, const gf_json *ours)
{
    gf_nearest nearest = {.typed = key};
    for (size_t i = 0; i < gf_json_count(ours); i++)
        gf_nearest_offer(&nearest, ours->members[i].key);
    return differ(c, part, "is in the trace but not in the scene%s", gf_nearest_suggest(&nearest, "").text);
}

static bool is_object(const comparison *c, const char *part, const gf_json *theirs)
{
    return theirs->type == GF_JSON_OBJECT ||
           differ(c, part, "is %s, but should be an object", gf_json_type_name(theirs->type));
}

/* A misspelt key must not pass for one that was left out. */
static bool keys_are_known(const comparison *c, const gf_json *theirs, const gf_json *ours)
{
    for (size_t i = 0; i < theirs->count; i++) {
        const gf_json_member *member = &theirs->members[i];
        if (!is_absent(&member->value) && gf_trace_repeats_key(theirs, i))
            return differ(c, member->key, "is there twice, in different letter cases");
        if (!is_absent(&member->value) && !gf_json_find(ours, member->key))
            return refuse_unknown(c, member->key, member->key, ours);
    }
    return true;
}

/* 2.0.2 ends a PageTurn3D with NaN for every y and z. Ours is the limit: the page has closed to the line x = 0,
 * at its least z, which is 0.5. */
static bool is_closed_page(const gf_json *vertices)
{
    for (size_t i = 0; i + 2 < gf_json_count(vertices); i += 3)
        if (!gf_json_is(&vertices->items[i], GF_JSON_NUMBER) || vertices->items[i].number != 0 ||
            !gf_json_is(&vertices->items[i + 2], GF_JSON_NUMBER) || vertices->items[i + 2].as_float != 0.5f)
            return false;
    return true;
}

static bool grid_matches(const comparison *c, const gf_json *theirs, const gf_json *ours)
{
    if (!is_object(c, "grid", theirs))
        return false;
    layout shape = strcmp(gf_json_get(ours, "kind")->string, "tiled") == 0 ? TILES : MESH_VERTICES;
    const struct {
        const char *key, *part;
        numbers_rule rule;
    } keys[] = {
        {"kind", "grid kind", {PLAIN, 0, 0, false}},
        {"size", "grid size", {POINT, 0, 0, false}},
        {"vertices", "grid vertices", {shape, c->tolerance, 3, is_closed_page(gf_json_get(ours, "vertices"))}},
        {"texcoords",
         "grid texcoords",
         {shape, c->tolerance / 1000, 2, false}}, /* a texture is some thousand points wide */
        {"indices", "grid indices", {TRIANGLES, 0, 0, false}},
    };
    for (size_t i = 0; i < GF_COUNT(keys); i++)
        if (!value_matches(c, keys[i].part, gf_json_find(theirs, keys[i].key), gf_json_get(ours, keys[i].key),
                           keys[i].rule))
            return false;
    return keys_are_known(c, theirs, ours);
}

/* The tolerance is for a model of up to 100 units, and grows with a larger one, as its float error does. */
static double model_tolerance(const comparison *c)
{
    const gf_json *vertices = gf_json_get(c->ours, "vertices");
    double reach = 100;
    for (size_t i = 0, count = gf_json_count(vertices); i < count; i++)
        if (vertices->items[i].type == GF_JSON_NUMBER && fabs(vertices->items[i].number) > reach)
            reach = fabs(vertices->items[i].number);
    return c->tolerance * reach / 100;
}

static bool bones_match(const comparison *c, member_index *their_bones, member_index *our_bones)
{
    const gf_json *theirs = their_bones->object, *ours = our_bones->object;
    if (!is_object(c, "bones", theirs))
        return false;
    numbers_rule rule = {MATRIX, model_tolerance(c), 0, false};
    char part[256];
    /* Ours come parents first, and a bone that is off takes its children along. */
    for (size_t i = 0; i < ours->count; i++) {
        const gf_json_member *bone = &ours->members[i];
        snprintf(part, sizeof part, "bone \"%.200s\"", bone->key);
        if (!value_matches(c, part, counterpart(their_bones, bone->key, i), &bone->value, rule))
            return false;
    }
    for (size_t i = 0; i < theirs->count; i++) {
        const gf_json_member *bone = &theirs->members[i];
        snprintf(part, sizeof part, "bone \"%.200s\"", bone->key);
        if (!is_absent(&bone->value) && !counterpart(our_bones, bone->key, i))
            return refuse_unknown(c, part, bone->key, ours);
    }
    return true;
}

static bool node_matches(const comparison *c, const gf_json *theirs)
{
    const struct {
        const char *key;
        numbers_rule rule;
    } keys[] = {
        {"position", {POINT, c->tolerance, 0, false}},
        {"rotation", {PLAIN, c->tolerance, 0, false}},
        {"scale", {POINT, c->tolerance, 0, false}},
        {"skew", {POINT, c->tolerance, 0, false}},
        {"visible", {PLAIN, 0, 0, false}},
        {"color", {COLOR, 0, 0, false}},
        {"opacity", {PLAIN, 0, 0, false}},
        {"running_actions", {PLAIN, 0, 0, false}},
    };
    if (!is_object(c, "its state", theirs))
        return false;
    for (size_t i = 0; i < GF_COUNT(keys); i++) {
        const gf_json *ours = gf_json_get(c->ours, keys[i].key);
        if (ours && !value_matches(c, keys[i].key, gf_json_find(theirs, keys[i].key), ours, keys[i].rule))
            return false;
    }
    const gf_json *our_grid = gf_json_get(c->ours, "grid"), *their_grid = gf_json_find(theirs, "grid");
    const gf_json *our_bones = gf_json_get(c->ours, "bones"), *their_bones = gf_json_find(theirs, "bones");
    const gf_json *our_vertices = gf_json_get(c->ours, "vertices");
    if (our_grid && is_absent(their_grid) && gf_json_find(theirs, "running_actions"))
        return differ(c, "grid", "is missing, but the node should have an active one");
    if (!our_grid && !is_absent(their_grid))
        return differ(c, "grid", "is active, but the node should have none");
    if (our_grid && !is_absent(their_grid) && !grid_matches(c, their_grid, our_grid))
        return false;
    if (our_grid && is_absent(their_grid))
        gf_trace_tally_gap(c->tally, GF_TRACE_GAP_OF_BREVITY, "grid for node", c->node);
    else if (our_grid && !gf_json_find(their_grid, "vertices"))
        gf_trace_tally_gap(c->tally, GF_TRACE_GAP_OF_BREVITY, "vertices for the grid of node", c->node);
    if (gf_json_count(our_bones) && !gf_json_count(their_bones) && !gf_json_find(theirs, "vertices"))
        gf_trace_tally_gap(c->tally, GF_TRACE_GAP_OF_BREVITY, "bones or vertices for the model", c->node);
    if (our_bones && their_bones && !objects_match(c, their_bones, our_bones, bones_match))
        return false;
    if (our_vertices && !value_matches(c, "vertices", gf_json_find(theirs, "vertices"), our_vertices,
                                       (numbers_rule){MODEL_VERTICES, model_tolerance(c), 3, false}))
        return false;
    return keys_are_known(c, theirs, c->ours);
}

static bool nodes_match(const comparison *line, member_index *their_nodes, member_index *our_nodes)
{
    const gf_json *theirs = their_nodes->object, *ours = our_nodes->object;
    gf_trace_tally *tally = line->tally;
    for (size_t i = 0; i < gf_json_count(theirs); i++) {
        const gf_json_member *node = &theirs->members[i];
        comparison c = {node->key, counterpart(our_nodes, node->key, i), line->tolerance, line->fault, tally};
        if (is_absent(&node->value))
            continue;
        if (!c.ours)
            return refuse_unknown(&c, "that name", node->key, ours);
        size_t compared_before = tally->compared;
        if (!node_matches(&c, &node->value))
            return false;
        if (tally->compared == compared_before)
            gf_trace_tally_gap(tally, GF_TRACE_GAP_OF_BREVITY, "value for node", node->key);
    }
    for (size_t i = 0; i < gf_json_count(ours); i++)
        if (is_absent(counterpart(their_nodes, ours->members[i].key, i)))
            gf_trace_tally_gap(tally, gf_json_count(theirs) ? GF_TRACE_GAP_OF_LOSS : GF_TRACE_GAP_OF_BREVITY, "node",
                               ours->members[i].key);
    return true;
}

bool gf_trace_nodes_match(const gf_json *theirs, const gf_json *ours, double tolerance, gf_trace_fault *fault,
                          gf_trace_tally *tally)
{
    return objects_match(&(comparison){.tolerance = tolerance, .fault = fault, .tally = tally}, theirs, ours,
                         nodes_match);
}
