/* Animations: the file's channels, gathered into one track for each node. */
#include "cocos/import/gltf/gltf.h"

static gf_status read_times(gf_gltf *gltf, const gf_json *sampler, gf_channel *channel)
{
    gf_gltf_item accessor;
    gf_gltf_array *times;
    GF_TRY(gf_gltf_need(gltf, sampler, "input", GF_GLTF_ACCESSORS, &accessor));
    GF_TRY(gf_gltf_floats(gltf, accessor, 1, &times));
    if (times->count == 0)
        return gf_gltf_fail(gltf, "a sampler needs at least one key, but accessors[%zu] is empty", accessor.index);
    for (size_t i = 1; !times->is_known_to_rise && i < times->count; i++)
        if (times->floats[i] < times->floats[i - 1])
            return gf_gltf_fail(gltf, "key %zu of accessors[%zu] is earlier than the one before it", i, accessor.index);
    times->is_known_to_rise = true;
    channel->key_count = times->count;
    channel->times = times->floats;
    return GF_OK;
}

/* A width of 0 is that of a node whose mesh is not shown: its weights may serve another model, so any will do. */
static gf_status read_sampler(gf_gltf *gltf, const gf_json *sampler, size_t width, gf_channel *channel)
{
    static const char *const kinds[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    int kind = GF_KEYS_LINEAR;
    gf_gltf_item accessor;
    gf_gltf_array *values;
    GF_TRY(gf_json_as_word(GF_EXACT_KEY(sampler, "interpolation"), kinds, GF_COUNT(kinds), &kind, gltf->error));
    GF_TRY(read_times(gltf, sampler, channel));
    GF_TRY(gf_gltf_need(gltf, sampler, "output", GF_GLTF_ACCESSORS, &accessor));
    GF_TRY(gf_gltf_floats(gltf, accessor, 0, &values));
    uint64_t numbers = (uint64_t)values->count * values->width;
    uint64_t per_component = (uint64_t)channel->key_count * (kind == GF_KEYS_CUBIC ? 3 : 1);
    channel->width = width ? width : (size_t)(numbers / per_component);
    if (numbers != per_component * channel->width)
        return gf_gltf_fail(gltf, "%zu %s keys need %llu numbers, but accessors[%zu] has %llu", channel->key_count,
                            kinds[kind], (unsigned long long)(per_component * channel->width), accessor.index,
                            (unsigned long long)numbers);
    channel->interpolation = (gf_key_interpolation)kind;
    channel->values = values->floats;
    return GF_OK;
}

/* `track_of` gives a node's place among the clip's tracks, unless it is left over from another clip. */
static gf_track *track_for(const gf_model *model, gf_clip *clip, uint32_t node, size_t *track_of)
{
    if (track_of[node] >= clip->track_count || clip->tracks[track_of[node]].node != node) {
        track_of[node] = clip->track_count++;
        clip->tracks[track_of[node]] = (gf_track){.node = node, .name = model->nodes[node].name};
    }
    return &clip->tracks[track_of[node]];
}

static gf_status read_channel(gf_gltf *gltf, const gf_json *json, const gf_json *samplers, gf_clip *clip,
                              size_t *track_of)
{
    static const char *const paths[GF_CHANNELS] = {"translation", "rotation", "scale", NULL, "weights"};
    const gf_model *model = gltf->reader->model;
    const gf_json *target = gf_json_get(json, "target");
    gf_gltf_item node;
    int property = -1, sampler = -1;
    GF_TRY(gf_gltf_follow(gltf, GF_EXACT_KEY(target, "node"), GF_GLTF_NODES, &node));
    if (!node.json)
        return GF_OK;
    GF_TRY(gf_json_as_word(GF_EXACT_KEY(target, "path"), paths, GF_COUNT(paths), &property, gltf->error));
    GF_TRY(gf_json_as_int(GF_EXACT_KEY(json, "sampler"), 0, INT32_MAX, &sampler, gltf->error));
    if (property < 0 || sampler < 0)
        return gf_json_fail(json, gltf->error, "a channel needs a \"sampler\", and its target a \"path\"");
    if ((size_t)sampler >= gf_json_count(samplers))
        return gf_json_fail(json, gltf->error, "a channel uses sampler %d, but there are %zu", sampler,
                            gf_json_count(samplers));
    size_t width = property == GF_CHANNEL_MORPH      ? model->nodes[node.index].morph_count
                   : property == GF_CHANNEL_ROTATION ? 4
                                                     : 3;
    gf_channel *channel = &track_for(model, clip, (uint32_t)node.index, track_of)->channels[property];
    GF_TRY(read_sampler(gltf, gf_json_item(samplers, (size_t)sampler), width, channel));
    if (channel->times[channel->key_count - 1] > clip->length)
        clip->length = channel->times[channel->key_count - 1];
    return GF_OK;
}

static gf_status read_animation(gf_gltf *gltf, const gf_json *json, size_t *track_of)
{
    gf_model *model = gltf->reader->model;
    const gf_json *channels = gf_json_get(json, "channels"), *samplers = gf_json_get(json, "samplers");
    GF_TRY(gf_json_expect(channels, "channels", GF_JSON_ARRAY, gltf->error));
    GF_TRY(gf_json_expect(samplers, "samplers", GF_JSON_ARRAY, gltf->error));
    size_t count = gf_json_count(channels);
    gf_clip clip = {.name = gf_gltf_name(json)};
    GF_ALLOC_IN_MODEL(gltf->reader, clip.tracks, count < model->node_count ? count : model->node_count);
    for (size_t i = 0; i < count; i++)
        GF_TRY(read_channel(gltf, gf_json_item(channels, i), samplers, &clip, track_of));
    return gf_model_add_clip(model, &clip, gltf->error);
}

gf_status gf_gltf_read_animations(gf_gltf *gltf)
{
    size_t *track_of;
    GF_ALLOC_SCRATCH(gltf->reader, track_of, gltf->reader->model->node_count);
    for (size_t i = 0; i < gf_json_count(gltf->lists[GF_GLTF_ANIMATIONS]); i++) {
        gf_gltf_item item;
        GF_TRY(gf_gltf_item_at(gltf, GF_GLTF_ANIMATIONS, i, &item));
        GF_TRY(gf_gltf_within(gltf, item, read_animation(gltf, item.json, track_of)));
    }
    return GF_OK;
}
