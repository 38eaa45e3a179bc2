/* Matching words and names. The word functions ignore letter case, in ASCII only, whatever the locale. */
#ifndef GF_BASE_WORDS_H
#define GF_BASE_WORDS_H

#include <goldframe/base.h>

#include <string.h>

bool gf_starts_with_word(const char *text, const char *start);

/* Scenes and traces are read by trying each key of a table, so the usual miss is told without a call. */
static inline bool gf_same_word(const char *a, const char *b)
{
    return ((*a ^ *b) & ~0x20) == 0 && gf_starts_with_word(a, b) && a[strlen(b)] == '\0';
}

bool gf_ends_with_word(const char *text, const char *end);
bool gf_ends_with_any(const char *text, const char *const *ends, size_t count);

/* Finds "did you mean": set `typed`, zero the rest, offer every known word, and read `word`. */
typedef struct gf_nearest {
    const char *typed;
    const char *word; /* NULL until something has been offered */
    size_t distance;  /* in letters added, dropped, changed or swapped */
} gf_nearest;

void gf_nearest_offer(gf_nearest *nearest, const char *known);

/* Whether the nearest word is near enough to have been meant. */
bool gf_nearest_is_close(const gf_nearest *nearest);

/* The end of a message: '; did you mean "word"?' if the word is close, and else `otherwise`. */
typedef struct gf_suggestion {
    char text[256];
} gf_suggestion;

gf_suggestion gf_nearest_suggest(const gf_nearest *nearest, const char *otherwise);

/* For qsort and bsearch, of strings or of structs whose first member is a string. */
int gf_by_name(const void *a, const void *b);

/* An index for finding items by exact name. Fill the entries, sort them, and then look up. */
typedef struct gf_name_entry {
    const char *name;
    size_t index;
} gf_name_entry;

void gf_names_sort(gf_name_entry *entries, size_t count);

/* The least index that has exactly that name, or SIZE_MAX. */
size_t gf_names_find(const gf_name_entry *entries, size_t count, const char *name);

static inline const char *gf_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
