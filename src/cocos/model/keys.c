#include "cocos/model/keys.h"

#include "base/quaternion.h"

gf_key_span gf_channel_locate(const gf_channel *channel, float time, bool nearest)
{
    const float *times = channel->times;
    size_t low = 0, high = channel->key_count - 1;
    if (!(time > times[low]))
        return (gf_key_span){low, 0};
    if (time >= times[high])
        return (gf_key_span){high, 0};
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    float u = (time - times[low]) / (times[high] - times[low]);
    if (channel->interpolation == GF_KEYS_STEP)
        return (gf_key_span){low, 0};
    if (nearest)
        return (gf_key_span){u > 0.5f ? high : low, 0};
    return (gf_key_span){low, u};
}

/* A Hermite curve, whose tangents are stored per second. */
static float cubic_value(const gf_channel *channel, gf_key_span at, size_t component)
{
    size_t width = channel->width;
    const float *key = channel->values + 3 * width * at.key + component;
    if (at.u == 0)
        return key[width];
    double value = key[width], leaving = key[2 * width], arriving = key[3 * width], next = key[4 * width];
    double seconds = (double)channel->times[at.key + 1] - channel->times[at.key];
    double u = at.u, v = 1 - u;
    return (float)(value + (next - value) * u * u * (3 - 2 * u) + seconds * u * v * (leaving * v - arriving * u));
}

float gf_channel_value(const gf_channel *channel, gf_key_span at, size_t component)
{
    if (channel->interpolation == GF_KEYS_CUBIC)
        return cubic_value(channel, at, component);
    const float *key = channel->values + channel->width * at.key + component;
    return at.u == 0 ? *key : *key + (key[channel->width] - *key) * at.u;
}

static gf_vec3 vector_at(const gf_channel *channel, gf_key_span at)
{
    return (gf_vec3){gf_channel_value(channel, at, 0), gf_channel_value(channel, at, 1),
                     gf_channel_value(channel, at, 2)};
}

/* Files round their quaternions, so each is normalised as it is read. */
static gf_quat unit_at(const gf_channel *channel, gf_key_span at)
{
    gf_vec3 axis = vector_at(channel, at);
    return gf_quat_normalize((gf_quat){axis.x, axis.y, axis.z, gf_channel_value(channel, at, 3)});
}

static gf_quat rotation_at(const gf_channel *channel, gf_key_span at)
{
    if (at.u == 0 || channel->interpolation == GF_KEYS_CUBIC)
        return unit_at(channel, at);
    return gf_quat_slerp(unit_at(channel, (gf_key_span){at.key, 0}), unit_at(channel, (gf_key_span){at.key + 1, 0}),
                         at.u);
}

void gf_track_place(const gf_track *track, float time, bool nearest, gf_placement *placement)
{
    for (int property = 0; property < GF_CHANNEL_MORPH; property++) {
        const gf_channel *channel = &track->channels[property];
        if (channel->key_count == 0)
            continue;
        gf_key_span at = gf_channel_locate(channel, time, nearest);
        if (property == GF_CHANNEL_TRANSLATION)
            placement->translation = vector_at(channel, at);
        else if (property == GF_CHANNEL_ROTATION)
            placement->rotation = rotation_at(channel, at);
        else if (property == GF_CHANNEL_SCALE)
            placement->scale = vector_at(channel, at);
        else
            placement->length = gf_channel_value(channel, at, 0);
    }
}

bool gf_track_places(const gf_track *track)
{
    for (int property = 0; property < GF_CHANNEL_MORPH; property++)
        if (track->channels[property].key_count)
            return true;
    return false;
}
