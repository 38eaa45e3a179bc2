/* WebP through libwebp, whose arithmetic is all in integers. */
#include "base/endian.h"
#include "file/codec/codecs.h"

#include <webp/decode.h>

enum { RIFF_HEADER = 8, FIRST_CHUNK = 12 };

static gf_status check(VP8StatusCode code, const uint8_t *data, size_t size, gf_error *error)
{
    if (code == VP8_STATUS_OK)
        return GF_OK;
    if (code == VP8_STATUS_OUT_OF_MEMORY)
        return gf_fail_memory(error);
    if (gf_little_endian(data + 4, 4) > size - RIFF_HEADER)
        return gf_fail_truncated(size, error);
    return gf_at_byte(gf_fail(error, GF_ERROR_FORMAT, "the WebP's chunks, which begin here, are damaged"), FIRST_CHUNK,
                      error);
}

gf_status gf_webp_decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error)
{
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return gf_fail(error, GF_ERROR_FORMAT, "libwebp is not the version that goldframe was built with");
    GF_TRY(check(WebPGetFeatures(data, size, &config.input), data, size, error));
    if (config.input.has_animation)
        return gf_fail(error, GF_ERROR_FORMAT, "the file is an animated WebP; save one frame of it");
    GF_TRY(gf_picture_claims(config.input.width, config.input.height, facts, error));
    if (!out)
        return GF_OK;
    facts->has_alpha = config.input.has_alpha;
    GF_TRY(gf_image_create_unset(config.input.width, config.input.height, out, error));
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){(*out)->pixels, (*out)->width * 4, gf_image_bytes(*out)};
    return check(WebPDecode(data, size, &config), data, size, error);
}
