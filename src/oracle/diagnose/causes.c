#include "oracle/diagnose/causes.h"

#include <stdio.h>
#include <stdlib.h>

static void add(gf_causes *causes, gf_cause cause)
{
    const char *subject = cause.subject ? gf_arena_string(&causes->arena, cause.subject) : NULL;
    const char *text = gf_arena_string(&causes->arena, cause.text);
    if (!text || (cause.subject && !subject) || !GF_RESERVE(causes->items, causes->capacity, causes->count + 1))
        causes->failed = true;
    else
        causes->items[causes->count++] = (gf_cause){cause.kind, subject, cause.frame, text};
}

void gf_causes_add(gf_causes *causes, const char *kind, const char *subject, int frame, const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add(causes, (gf_cause){kind, subject, frame, text});
}

void gf_causes_take(gf_causes *causes, const char *kind, const char *subject, int frame, gf_buffer *text)
{
    causes->failed |= text->failed;
    add(causes, (gf_cause){kind, subject, frame, gf_buffer_text(text)});
    gf_buffer_free(text);
}

bool gf_causes_have(const gf_causes *causes, const char *kind)
{
    for (size_t i = 0; i < causes->count; i++)
        if (strcmp(causes->items[i].kind, kind) == 0)
            return true;
    return false;
}

void gf_causes_free(gf_causes *causes)
{
    gf_free(causes->items);
    gf_arena_free(&causes->arena);
    *causes = (gf_causes){0};
}

gf_lateness_text gf_lateness(int frames)
{
    gf_lateness_text lateness;
    snprintf(lateness.text, sizeof lateness.text, "%d frame%s %s", abs(frames), gf_plural(abs(frames)),
             frames > 0 ? "late" : "early");
    return lateness;
}
