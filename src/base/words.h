/* Matching the words that people type: letter case is ignored, in ASCII only, whatever the locale. */
#ifndef GF_BASE_WORDS_H
#define GF_BASE_WORDS_H

#include <goldframe/base.h>

bool gf_same_word(const char *a, const char *b);
bool gf_starts_with_word(const char *text, const char *start);
bool gf_ends_with_word(const char *text, const char *end);

/* Finds "did you mean": set `typed`, zero the rest, offer every known word, and read `word`. */
typedef struct gf_nearest {
    const char *typed;
    const char *word; /* NULL until something has been offered */
    size_t distance;  /* in letters added, dropped, changed or swapped */
} gf_nearest;

void gf_nearest_offer(gf_nearest *nearest, const char *known);

/* Whether the nearest word is near enough to have been meant. */
bool gf_nearest_is_close(const gf_nearest *nearest);

#endif
