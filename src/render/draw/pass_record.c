#include "render/draw/pass_record.h"

#include "render/draw/check.h"
#include "render/image/image.h"

enum { MOST_CORNERS = 4096 };

static void add_attribute(gf_buffer *out, gf_attribute *attribute, size_t count, size_t bytes)
{
    for (size_t i = 0; attribute->data && i < count; i++)
        gf_buffer_add(out, gf_attribute_at(*attribute, i), bytes);
    *attribute = (gf_attribute){NULL, attribute->data != NULL};
}

/* The descriptor goes in whole, so that a new field cannot be forgotten. Its padding can only make like draws differ.
 */
static void add_draw(gf_buffer *out, const gf_draw_desc *draw)
{
    gf_draw_desc desc;
    memcpy(&desc, draw, sizeof desc);
    add_attribute(out, &desc.positions, desc.vertex_count, gf_draw_position_bytes(draw));
    add_attribute(out, &desc.texcoords, desc.vertex_count, sizeof(gf_vec2));
    add_attribute(out, &desc.colors, desc.vertex_count, gf_draw_color_bytes(draw));
    for (size_t i = 0; i < desc.index_count; i++)
        gf_buffer_add(out, &(size_t){gf_draw_index(draw, i)}, sizeof(size_t));
    desc.indices = desc.label = NULL;
    gf_buffer_add(out, &desc, sizeof desc);
}

static void release_textures(gf_pass_record *record)
{
    while (record->texture_count)
        gf_image_destroy(record->textures[--record->texture_count]);
}

uint64_t gf_pass_record_update(gf_pass_record *record, const gf_draw_list *list, const gf_pass *pass)
{
    gf_buffer *next = &record->next;
    gf_buffer_truncate(next, 0);
    gf_buffer_add(next, &list->targets[pass->desc.target], sizeof(gf_target_size));
    gf_buffer_add(next, &pass->desc, sizeof pass->desc);
    for (size_t i = 0, corners = 0; i < pass->draw_count; i++) {
        const gf_draw_desc *draw = &list->draws[pass->first_draw + i].desc;
        corners += draw->vertex_count + draw->index_count;
        if (draw->texture_target || corners > MOST_CORNERS)
            return 0;
        add_draw(next, draw);
    }
    if (next->failed || !gf_reserve(&record->textures, &record->texture_capacity, pass->draw_count, sizeof(gf_image *)))
        return 0;
    if (next->size == record->bytes.size && memcmp(next->data, record->bytes.data, next->size) == 0)
        return record->version;

    release_textures(record);
    for (size_t i = 0; i < pass->draw_count; i++)
        record->textures[record->texture_count++] = gf_image_retain(list->draws[pass->first_draw + i].desc.texture);
    gf_buffer former = record->bytes;
    record->bytes = *next;
    *next = former;
    return ++record->version;
}

void gf_pass_record_free(gf_pass_record *record)
{
    release_textures(record);
    gf_free((void *)record->textures);
    gf_buffer_free(&record->bytes);
    gf_buffer_free(&record->next);
}
