#include "base/words.h"

#include "base/minmax.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_WORD = 48 }; /* letters past this play no part in a distance */

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool gf_starts_with_word(const char *text, const char *start)
{
    for (; *start; text++, start++)
        if (*text != *start && lower(*text) != lower(*start))
            return false;
    return true;
}

bool gf_ends_with_word(const char *text, const char *end)
{
    size_t text_length = strlen(text), end_length = strlen(end);
    return text_length >= end_length && gf_starts_with_word(text + text_length - end_length, end);
}

bool gf_ends_with_any(const char *text, const char *const *ends, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (gf_ends_with_word(text, ends[i]))
            return true;
    return false;
}

int gf_by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_WORD), columns = strnlen(b, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t change = cost[i - 1][j - 1] + (lower(a[i - 1]) != lower(b[j - 1]));
            cost[i][j] = gf_min_size(change, gf_min_size(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) && lower(a[i - 2]) == lower(b[j - 1]))
                cost[i][j] = gf_min_size(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

void gf_nearest_offer(gf_nearest *nearest, const char *known)
{
    size_t distance = edit_distance(nearest->typed, known);
    /* A word cut short, such as "amp", is a likelier slip than its many missing letters suggest. */
    if (distance > 2 && strlen(nearest->typed) >= 3 && gf_starts_with_word(known, nearest->typed))
        distance = 2;
    if (!nearest->word || distance < nearest->distance) {
        nearest->word = known;
        nearest->distance = distance;
    }
}

bool gf_nearest_is_close(const gf_nearest *nearest)
{
    return nearest->word && nearest->distance <= 1 + strnlen(nearest->typed, LONGEST_WORD) / 3;
}

gf_suggestion gf_nearest_suggest(const gf_nearest *nearest, const char *otherwise)
{
    gf_suggestion out;
    bool is_close = gf_nearest_is_close(nearest);
    snprintf(out.text, sizeof out.text, is_close ? "; did you mean \"%.200s\"?" : "%s",
             is_close ? nearest->word : otherwise);
    return out;
}

static int compare_entries(const void *left, const void *right)
{
    const gf_name_entry *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

void gf_names_sort(gf_name_entry *entries, size_t count)
{
    if (count > 1)
        qsort(entries, count, sizeof *entries, compare_entries);
}

size_t gf_names_find(const gf_name_entry *entries, size_t count, const char *name)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(entries[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && strcmp(entries[low].name, name) == 0 ? entries[low].index : SIZE_MAX;
}
