/* A few kilobytes of PNG can decode to gigabytes, and a scene or a model may name many. So once a load's pictures
 * grow large, the whole load is first rehearsed with their headers alone, and is refused then if it passes a limit. */
#ifndef GF_FORMAT_PICTURE_METER_H
#define GF_FORMAT_PICTURE_METER_H

#include "format/picture.h"

/* Zero only counts. */
typedef struct gf_picture_meter {
    bool rehearsing; /* every picture is given as one pixel */
    /* Does the same load again with a meter that is rehearsing, and keeps nothing. Called at most once. */
    gf_status (*rehearse)(const void *load, gf_error *error);
    const void *load;

    uint64_t pixels; /* of all the pictures so far */
    gf_error refusal;
} gf_picture_meter;

/* gf_picture_decode, which `meter` counts unless it is NULL. */
gf_status gf_meter_decode(gf_picture_meter *meter, const void *data, size_t size, gf_image **out,
                          gf_picture_facts *facts, gf_error *error);

/* Call this last. If the rehearsal stopped the load, its error, which has the right place, replaces the load's. */
void gf_meter_finish(gf_picture_meter *meter, gf_error *error);

#endif
