#include "format/picture_meter.h"

#include "base/error.h"

/* With a premultiplied copy of each, this is 128 MB. */
enum { PIXELS_TAKEN_ON_TRUST = 4096 * 4096 };

/* Damage is left for the load itself to find and to describe. */
static bool stops_the_load(gf_status status)
{
    return status == GF_ERROR_LIMIT || status == GF_ERROR_MEMORY;
}

static gf_status rehearse_if_large(gf_picture_meter *meter, const void *data, size_t size, gf_error *error)
{
    gf_picture_facts facts;
    if (!meter->rehearse)
        return GF_OK;
    gf_status status = gf_picture_measure(data, size, &facts, NULL);
    if (status != GF_OK)
        return status == GF_ERROR_MEMORY ? gf_fail_memory(error) : GF_OK;
    if (meter->pixels + facts.pixels <= PIXELS_TAKEN_ON_TRUST)
        return GF_OK;
    status = meter->rehearse(meter->load, &meter->refusal);
    meter->rehearse = NULL;
    meter->refusal.status = status;
    return stops_the_load(status) ? gf_fail(error, status, "%s", meter->refusal.cause) : GF_OK;
}

gf_status gf_meter_decode(gf_picture_meter *meter, const void *data, size_t size, gf_image **out,
                          gf_picture_facts *facts, gf_error *error)
{
    *out = NULL;
    if (!meter)
        return gf_picture_decode(data, size, out, facts, error);
    if (meter->rehearsing) {
        GF_TRY(gf_picture_measure(data, size, facts, error));
        GF_TRY(gf_image_create(1, 1, out, error));
    } else {
        GF_TRY(rehearse_if_large(meter, data, size, error));
        GF_TRY(gf_picture_decode(data, size, out, facts, error));
    }
    meter->pixels += facts->pixels;
    return GF_OK;
}

void gf_meter_finish(gf_picture_meter *meter, gf_error *error)
{
    meter->rehearse = NULL;
    meter->load = NULL;
    if (error && stops_the_load(meter->refusal.status))
        *error = meter->refusal;
}
