/* Mixing the clips of one tick into each node's placement and morph weights. */
#include "cocos/model/pose.h"

#include "base/quaternion.h"
#include "cocos/model/keys.h"

/* Counts one more clip, and gives its share of the mean so far: exactly 1 for the first. */
static float add_weight(gf_mix *mix, const gf_pending_clip *played, const gf_model *model)
{
    /* A clip that runs backwards ends at t = 0, where one that runs forwards has only begun. */
    float t = played->sample.t;
    bool has_ended = t >= 1 || (t <= 0 && mix->keying == GF_KEYED_MIDWAY);
    mix->keying = played->from_stage && (model->is_bundle || has_ended) ? GF_KEYED_TO_STAY : GF_KEYED_MIDWAY;
    if (played->sample.replaces)
        mix->count = 0;
    mix->weight = mix->count++ ? mix->weight + played->sample.weight : played->sample.weight;
    return played->sample.weight / mix->weight;
}

static float lerp(float mean, float value, float share)
{
    return share == 1 ? value : mean + (value - mean) * share;
}

static gf_vec3 lerp_vector(gf_vec3 mean, gf_vec3 value, float share)
{
    return (gf_vec3){lerp(mean.x, value.x, share), lerp(mean.y, value.y, share), lerp(mean.z, value.z, share)};
}

/* q and -q are one rotation, and must be on one side before they are summed. Cocos2d-x looks at the sum so far and
 * not at the newcomer, and so never turns the second clip round; bundles keep that. */
static bool is_on_far_side(const gf_posed_node *state, gf_quat rotation, bool is_bundle)
{
    if (is_bundle)
        return state->placed.count > 2 && gf_quat_dot(state->placement.rotation, state->first_rotation) < 0;
    return state->placed.count > 1 && gf_quat_dot(rotation, state->first_rotation) < 0;
}

static void mix_placement(gf_pose *pose, uint32_t index, const gf_track *track, const gf_pending_clip *played)
{
    const gf_model_node *node = &pose->model->nodes[index];
    gf_posed_node *state = &pose->nodes[index];
    bool from_identity = played->sample.source->is_bundle || node->keys_follow_matrix;
    gf_placement keyed = from_identity ? GF_PLACEMENT_IDENTITY : node->rest;
    gf_track_place(track, played->key_time, played->sample.nearest, &keyed);

    float share = add_weight(&state->placed, played, pose->model);
    gf_quat q = keyed.rotation;
    if (state->placed.count == 1)
        state->first_rotation = q;
    if (is_on_far_side(state, q, pose->model->is_bundle))
        q = (gf_quat){-q.x, -q.y, -q.z, -q.w};

    gf_placement *mean = &state->placement;
    mean->translation = lerp_vector(mean->translation, keyed.translation, share);
    mean->scale = lerp_vector(mean->scale, keyed.scale, share);
    mean->length = lerp(mean->length, keyed.length, share);
    mean->rotation = (gf_quat){lerp(mean->rotation.x, q.x, share), lerp(mean->rotation.y, q.y, share),
                               lerp(mean->rotation.z, q.z, share), lerp(mean->rotation.w, q.w, share)};
}

static void mix_morph(gf_pose *pose, uint32_t index, const gf_channel *channel, const gf_pending_clip *played)
{
    const gf_model_node *node = &pose->model->nodes[index];
    float *means = pose->morph_weights + node->first_morph;
    float share = add_weight(&pose->nodes[index].morphed, played, pose->model);
    gf_key_span at = gf_channel_locate(channel, played->key_time, played->sample.nearest);
    for (size_t i = 0; i < node->morph_count && i < channel->width; i++)
        means[i] = lerp(means[i], gf_channel_value(channel, at, i), share);
}

static void mix_clip(gf_pose *pose, const gf_pending_clip *played)
{
    const gf_model *source = played->sample.source;
    const gf_clip *clip = &source->clips[played->sample.clip];
    for (const gf_track *track = clip->tracks; clip->tracks && track < clip->tracks + clip->track_count; track++) {
        uint32_t node = gf_track_node(track, source, pose->model);
        if (node == GF_NO_NODE)
            continue;
        if (gf_track_places(track))
            mix_placement(pose, node, track, played);
        if (track->channels[GF_CHANNEL_MORPH].key_count)
            mix_morph(pose, node, &track->channels[GF_CHANNEL_MORPH], played);
    }
}

/* Ends the tick for one mix, and says whether its value is now the one at rest. */
static bool end_tick(gf_mix *mix)
{
    if (mix->count == 0 && mix->keying == GF_KEYED_MIDWAY)
        mix->keying = GF_AT_REST;
    mix->count = 0;
    return mix->keying == GF_AT_REST;
}

void gf_pose_mix(gf_pose *pose)
{
    /* Of the clips that replace one another the last is left, and those with a weight then mix with it. */
    for (int replaces = 1; replaces >= 0; replaces--)
        for (size_t i = 0; i < pose->pending_count; i++)
            if (pose->pending[i].sample.replaces == replaces)
                mix_clip(pose, &pose->pending[i]);
    for (size_t i = 0; i < pose->model->node_count; i++) {
        const gf_model_node *node = &pose->model->nodes[i];
        gf_posed_node *state = &pose->nodes[i];
        if (state->placed.count > 1)
            state->placement.rotation = gf_quat_normalize(state->placement.rotation);
        if (end_tick(&state->placed))
            state->placement = node->rest;
        if (end_tick(&state->morphed))
            for (size_t k = 0; k < node->morph_count; k++)
                pose->morph_weights[node->first_morph + k] = node->morph_weights ? node->morph_weights[k] : 0;
    }
}
