/* Reading a channel between its keys. */
#ifndef GF_COCOS_MODEL_KEYS_H
#define GF_COCOS_MODEL_KEYS_H

#include "cocos/model/model.h"

/* A moment of a channel: on `key` if u is 0, and else that fraction of the way to the next. */
typedef struct gf_key_span {
    size_t key;
    float u;
} gf_key_span;

/* Outside the keyed range the nearest key holds. The channel has at least one. */
gf_key_span gf_channel_locate(const gf_channel *channel, float time, bool nearest);

/* One float of the value at that moment. */
float gf_channel_value(const gf_channel *channel, gf_key_span at, size_t component);

/* Overwrites what the track keys, and leaves the rest. */
void gf_track_place(const gf_track *track, float time, bool nearest, gf_placement *placement);

/* Whether it keys any part of a placement, rather than morph weights alone. */
bool gf_track_places(const gf_track *track);

#endif
