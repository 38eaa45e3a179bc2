#include "tools/sweep/sweep.h"

#include "file/io/number.h"

#include <math.h>
#include <stdio.h>

static gf_status fail_too_many(gf_error *error)
{
    return gf_fail(error, GF_ERROR_LIMIT, "--vary: too many variants; the most is %d", GF_MAX_VARIANTS);
}

/* Up to the next comma that is not inside brackets or quotes. */
static size_t value_length(const char *text)
{
    size_t length = 0;
    int depth = 0;
    for (bool quoted = false; text[length] && (quoted || depth > 0 || text[length] != ','); length++) {
        if (quoted && text[length] == '\\' && text[length + 1])
            length++;
        else if (text[length] == '"')
            quoted = !quoted;
        else if (!quoted)
            depth += (strchr("[{", text[length]) != NULL) - (strchr("]}", text[length]) != NULL);
    }
    return length;
}

typedef struct axis_reader {
    gf_arena *arena;
    const char *key; /* with its "=" */
    size_t key_length;
    gf_axis *axis;
} axis_reader;

static gf_status add_value(const axis_reader *reader, const char *value, size_t length, gf_error *error)
{
    if (reader->axis->count == GF_MAX_VARIANTS)
        return fail_too_many(error);
    char *override =
        gf_arena_printf(reader->arena, "%.*s%.*s", (int)reader->key_length, reader->key, (int)length, value);
    if (!override)
        return gf_fail_memory(error);
    reader->axis->overrides[reader->axis->count++] = override;
    return GF_OK;
}

static gf_status add_range(const axis_reader *reader, const char *text, size_t length, gf_error *error)
{
    gf_number parts[3];
    const char *at = gf_number_scan(text, &parts[0]);
    for (int i = 1; i < 3 && at; i++)
        at = *at == ':' ? gf_number_scan(at + 1, &parts[i]) : NULL;
    if (at != text + length)
        return gf_fail(error, GF_ERROR_ARGUMENT, "--vary: a range is from:to:step, not \"%.*s\"", (int)length, text);
    double from = parts[0].as_double, to = parts[1].as_double, step = parts[2].as_double;
    /* 0:0.3:0.1 must reach its end, and say 0.3 there, though neither is quite so in binary. */
    double steps = floor((to - from) / step + 1e-9);
    if (!isfinite(steps) || steps < 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "--vary: the step of %.*s never reaches the end of the range",
                       (int)length, text);
    for (int i = 0; i <= steps; i++) {
        double value = from + i * step;
        char digits[GF_NUMBER_TEXT];
        int count = snprintf(digits, sizeof digits, "%.12g", fabs(value) < fabs(step) * 1e-9 && i > 0 ? 0 : value);
        GF_TRY(add_value(reader, digits, (size_t)count, error));
    }
    return GF_OK;
}

gf_status gf_axis_parse(gf_arena *arena, const char *text, gf_axis *out, gf_error *error)
{
    axis_reader reader = {arena, text, strcspn(text, "=") + 1, out};
    if (reader.key_length == 1 || !text[reader.key_length - 1])
        return gf_fail(error, GF_ERROR_ARGUMENT, "--vary takes KEY=a,b,c or KEY=from:to:step, not \"%s\"", text);
    *out = (gf_axis){gf_arena_alloc(arena, GF_MAX_VARIANTS, sizeof(const char *)), 0};
    if (!out->overrides)
        return gf_fail_memory(error);
    const char *at = text + reader.key_length;
    do {
        at += strspn(at, " ");
        size_t length = value_length(at);
        if (!length)
            return gf_fail(error, GF_ERROR_ARGUMENT, "--vary: a value is missing in \"%s\"", text);
        gf_number unused;
        const char *number_end = gf_number_scan(at, &unused);
        GF_TRY(number_end && *number_end == ':' ? add_range(&reader, at, length, error)
                                                : add_value(&reader, at, length, error));
        at += length;
    } while (*at++);
    return GF_OK;
}

/* Each override without the path to its key: "amplitude=10  waves=2". An item of a list keeps the list's name. */
static const char *make_label(gf_arena *arena, const char *const *overrides, size_t count)
{
    gf_buffer label = {0};
    for (size_t i = 0; i < count; i++) {
        const char *start = overrides[i];
        for (const char *at = start; *at != '='; at++)
            if (*at == '/' && (at[1] < '0' || at[1] > '9'))
                start = at + 1;
        gf_buffer_printf(&label, "%s%s", i ? "  " : "", start);
    }
    return gf_buffer_move(&label, arena);
}

static gf_status load_variant(gf_sweep *sweep, const char *name, gf_source_options options, const gf_axis *axes,
                              size_t index, gf_error *error)
{
    const char **all = gf_arena_alloc(&sweep->arena, options.override_count + sweep->axis_count, sizeof *all);
    if (!all)
        return gf_fail_memory(error);
    for (size_t i = 0; i < options.override_count; i++)
        all[i] = options.overrides[i];
    const char **overrides = all + options.override_count;
    for (size_t axis = sweep->axis_count, rest = index; axis-- > 0; rest /= axes[axis].count)
        overrides[axis] = axes[axis].overrides[rest % axes[axis].count];
    gf_variant *variant = &sweep->variants[index];
    variant->label = make_label(&sweep->arena, overrides, sweep->axis_count);
    if (!variant->label)
        return gf_fail_memory(error);

    options.overrides = all;
    options.override_count += sweep->axis_count;
    options.sibling = sweep->variants[0].source;
    GF_TRY(sweep->open(name, &options, &variant->source, error));
    gf_guard_add_source(&sweep->guard, variant->source);
    if (!sweep->longest || variant->source->frame_count > sweep->longest->frame_count)
        sweep->longest = variant->source;
    return GF_OK;
}

static gf_status load_variants(gf_sweep *sweep, const char *name, gf_source_options options, const char *const *axes,
                               size_t axis_count, gf_error *error)
{
    gf_axis *parsed = gf_arena_alloc(&sweep->arena, axis_count, sizeof *parsed);
    if (!parsed)
        return gf_fail_memory(error);
    size_t count = 1;
    for (size_t i = 0; i < axis_count; i++) {
        GF_TRY(gf_axis_parse(&sweep->arena, axes[i], &parsed[i], error));
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strncmp(axes[earlier], axes[i], strcspn(axes[i], "=") + 1) == 0)
                return gf_fail(error, GF_ERROR_ARGUMENT, "--vary: %s and %s vary the same key", axes[earlier], axes[i]);
        sweep->last_axis_size = parsed[i].count;
        count *= parsed[i].count;
        if (count > GF_MAX_VARIANTS)
            return fail_too_many(error);
    }
    sweep->axis_count = axis_count;
    sweep->variant_count = count;
    for (size_t i = 0; i < count; i++)
        GF_TRY(load_variant(sweep, name, options, parsed, i, error));
    return GF_OK;
}

gf_status gf_sweep_load(gf_sweep *sweep, const char *name, gf_source_options options, const char *const *axes,
                        size_t axis_count, gf_error *error)
{
    gf_status status = load_variants(sweep, name, options, axes, axis_count, error);
    if (status == GF_OK || sweep->variants[0].source)
        return status;
    /* The scene's own error comes first. It is looked for only now, since --vary may give what the scene lacks. */
    gf_source *plain;
    GF_TRY(sweep->open(name, &options, &plain, error));
    gf_source_close(plain);
    return status;
}

void gf_sweep_free(gf_sweep *sweep)
{
    gf_guard_free(&sweep->guard);
    for (size_t i = 0; i < sweep->variant_count; i++)
        gf_source_close(sweep->variants[i].source);
    gf_arena_free(&sweep->arena);
}
