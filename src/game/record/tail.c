#include "game/record/tail.h"

#include "base/minmax.h"

#include <errno.h>
#include <unistd.h>

/* So that a message and both of a game's tails fit in an error. */
enum { QUOTED_BYTES = 360, PIPE_BYTES = 65536 };

bool gf_tail_read(gf_tail *tail, int file)
{
    char bytes[PIPE_BYTES];
    ssize_t size = read(file, bytes, sizeof bytes);
    if (size <= 0)
        return size < 0 && (errno == EAGAIN || errno == EINTR);
    size_t room = sizeof tail->text - 1, added = gf_min_size((size_t)size, room),
           kept = gf_min_size(tail->size, room - added);
    memmove(tail->text, tail->text + tail->size - kept, kept);
    for (size_t i = 0; i < added; i++) {
        char byte = bytes[(size_t)size - added + i];
        tail->text[kept + i] = (char)(byte == '\0' || byte == '\t' ? ' ' : byte == '\r' ? '\n' : byte);
    }
    tail->size = kept + added;
    tail->text[tail->size] = '\0';
    return true;
}

/* Leaves out the codes that colour a terminal's text. */
static void add_plain(gf_buffer *out, const char *text, const char *end)
{
    while (text < end) {
        const char *last = text[0] == '\33' && text[1] == '[' ? text + 2 + strspn(text + 2, "0123456789;") : NULL;
        if (last && *last == 'm')
            text = last + 1;
        else
            gf_buffer_add(out, text++, 1);
    }
}

void gf_tail_quote(const gf_tail *tail, const char *name, gf_buffer *out)
{
    const char *line = tail->text;
    if (tail->size > QUOTED_BYTES) {
        line += tail->size - QUOTED_BYTES;
        const char *whole = strchr(line, '\n');
        if (whole && whole[strspn(whole, "\n ")])
            line = whole;
    }
    for (bool is_first = true; *(line += strspn(line, "\n ")); is_first = false) {
        size_t length = strcspn(line, "\n");
        if (is_first)
            gf_buffer_printf(out, "; its %s ends: ", name);
        else
            gf_buffer_add_text(out, " | ");
        add_plain(out, line, line + length);
        line += length;
    }
}
