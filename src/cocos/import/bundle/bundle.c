/* Filling a gf_bundle: what the text and the binary format have in common. */
#include "cocos/import/bundle/bundle.h"

const gf_bundle_channel gf_bundle_channels[3] = {
    {"rotation", GF_CHANNEL_ROTATION, 4}, {"scale", GF_CHANNEL_SCALE, 3}, {"translation", GF_CHANNEL_TRANSLATION, 3}};

void gf_bundle_set_error_place(const gf_bundle *bundle, gf_bundle_place place)
{
    gf_error_place(bundle->reader->error, "%s %zu", bundle->is_binary ? "byte" : "line", place);
}

gf_bundle_usage gf_bundle_usage_of(const char *name)
{
    static const char *const names[GF_BUNDLE_UNUSED] = {"VERTEX_ATTRIB_POSITION",     "VERTEX_ATTRIB_COLOR",
                                                        "VERTEX_ATTRIB_TEX_COORD",    "VERTEX_ATTRIB_NORMAL",
                                                        "VERTEX_ATTRIB_BLEND_WEIGHT", "VERTEX_ATTRIB_BLEND_INDEX"};
    int usage = 0;
    while (usage < GF_BUNDLE_UNUSED && strcmp(names[usage], name) != 0)
        usage++;
    return (gf_bundle_usage)usage;
}

gf_status gf_bundle_add_attribute(const gf_bundle *bundle, gf_bundle_vertices *vertices, gf_bundle_usage usage,
                                  size_t size)
{
    enum { WIDEST = 16 };
    if (size < 1 || size > WIDEST)
        return gf_bundle_fail(bundle, vertices->place, "an attribute has %zu floats; it may have 1 to %d", size,
                              WIDEST);
    if (usage != GF_BUNDLE_UNUSED && vertices->sizes[usage] == 0) {
        vertices->offsets[usage] = vertices->stride;
        vertices->sizes[usage] = size;
    }
    vertices->stride += size;
    return GF_OK;
}

void gf_bundle_offer_texture(gf_bundle_material *material, const char *file, const char *type, const char *wrap_u,
                             const char *wrap_v)
{
    if (material->texture || strcmp(type, "DIFFUSE") != 0)
        return;
    material->texture = file;
    material->wrap_u = strcmp(wrap_u, "REPEAT") == 0 ? GF_WRAP_REPEAT : GF_WRAP_CLAMP;
    material->wrap_v = strcmp(wrap_v, "REPEAT") == 0 ? GF_WRAP_REPEAT : GF_WRAP_CLAMP;
}

gf_status gf_bundle_begin_track(gf_bundle *bundle, gf_track *track, const char *bone, size_t key_count,
                                gf_bundle_keys *out)
{
    *out = (gf_bundle_keys){.track = track, .capacity = key_count};
    track->name = gf_arena_string(&bundle->reader->model->arena, bone);
    return track->name ? GF_OK : gf_fail_memory(bundle->reader->error);
}

gf_status gf_bundle_add_key(gf_bundle *bundle, gf_bundle_keys *keys, const gf_bundle_channel *channel, float time,
                            const float *value)
{
    gf_property property = channel->property;
    gf_channel *kept = &keys->track->channels[property];
    if (!keys->times[property]) {
        GF_ALLOC_IN_MODEL(bundle->reader, keys->times[property], keys->capacity);
        GF_ALLOC_IN_MODEL(bundle->reader, keys->values[property], keys->capacity * channel->width);
        *kept = (gf_channel){0, channel->width, GF_KEYS_LINEAR, keys->times[property], keys->values[property]};
    }
    keys->times[property][kept->key_count] = time;
    memcpy(keys->values[property] + kept->key_count++ * channel->width, value, channel->width * sizeof *value);
    return GF_OK;
}

gf_status gf_bundle_add_clip(gf_bundle *bundle, const gf_clip *clip, gf_bundle_place place)
{
    if (clip->length < 0)
        return gf_bundle_fail(bundle, place, "clip \"%s\" has a negative length", clip->name);
    return gf_model_add_clip(bundle->reader->model, clip, bundle->reader->error);
}
