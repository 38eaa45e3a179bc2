/* The lines that both OBJ and MTL are made of. */
#include "cocos/import/obj/obj.h"

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static char *skip_blanks(char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

/* A backslash at a line's end joins the next to it, unless the line is a comment. */
static char *take_line(gf_obj_lines *lines)
{
    char *start = skip_blanks(lines->next), *end = start;
    lines->line = ++lines->next_line;
    for (; *(end += strcspn(end, "\n")) && end > start && end[-1] == '\\' && *start != '#'; lines->next_line++)
        end[-1] = end[0] = ' ';
    lines->next = *end ? end + 1 : NULL;
    /* Within a word, # may be part of a name; 3ds Max also writes "Material #1". */
    for (char *mark = start; (mark = memchr(mark, '#', (size_t)(end - mark))); mark++) {
        if (mark == start || (is_blank(mark[-1]) && (mark[1] < '0' || mark[1] > '9'))) {
            end = mark;
            break;
        }
    }
    while (end > start && is_blank(end[-1]))
        end--;
    *end = '\0';
    return skip_blanks(start);
}

bool gf_obj_next_line(gf_obj_lines *lines)
{
    while (lines->next) {
        char *end = lines->keyword = take_line(lines);
        while (*end && !is_blank(*end))
            end++;
        lines->rest = skip_blanks(end);
        *end = '\0';
        if (*lines->keyword)
            return true;
    }
    return false;
}
