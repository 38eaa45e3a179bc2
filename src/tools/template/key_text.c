#include "tools/template/key_text.h"

#include "file/json/json_write.h"

void gf_add_numbers(gf_buffer *out, const double *numbers, int count)
{
    if (count <= 1) {
        gf_json_write_double(out, numbers[0]);
        return;
    }
    for (int i = 0; i < count; i++) {
        gf_buffer_add_text(out, i ? ", " : "[");
        gf_json_write_double(out, numbers[i]);
    }
    gf_buffer_add_text(out, "]");
}

void gf_add_words(gf_buffer *out, const char *const *words)
{
    gf_buffer_add_text(out, "[");
    for (; *words; words++)
        gf_json_write_text_item(out, *words);
    gf_buffer_add_text(out, "]");
}

bool gf_key_has_default(const gf_key *key)
{
    return key->when_absent == GF_DEFAULT_FALLBACK && (key->kind <= GF_KEY_WORD || key->kind == GF_KEY_CLIP);
}

void gf_key_add_default(gf_buffer *out, const gf_key *key)
{
    if (key->kind == GF_KEY_BOOL)
        gf_json_write_bool(out, key->fallback[0] != 0);
    else if (key->kind == GF_KEY_WORD)
        gf_json_write_string(out, key->words[(int)key->fallback[0]]);
    else if (key->kind == GF_KEY_TEXT)
        gf_json_write_string(out, "");
    else
        gf_add_numbers(out, key->fallback, key->kind == GF_KEY_SCALE ? 1 : key->count);
}
