/* A model's pictures, made into textures by the rules of its format. */
#include "base/limits.h"
#include "cocos/import/engine_texture.h"
#include "cocos/import/model_reader.h"
#include "file/codec/picture.h"
#include "render/image/image.h"

/* The engine holds a TGA upside down, and bundles' textures are painted for that. */
static void prepare_for_bundle(gf_image *image, gf_picture_facts facts, gf_model_options options)
{
    if (facts.format == GF_PICTURE_TGA)
        gf_image_flip_rows(image);
    if (options.premultiply_only_color_png ? gf_engine_premultiplies(facts, true) : !facts.is_premultiplied)
        gf_image_premultiply(image);
}

gf_status gf_reader_texture_in(gf_model_reader *reader, gf_bytes picture, gf_texture_slot *slot, gf_alpha_mode mode,
                               const gf_image **out)
{
    if (!slot->prepared[mode]) {
        gf_image *image;
        gf_picture_facts facts;
        GF_TRY(gf_picture_decode_counted(reader->options.pictures, picture.data, picture.size, &image, &facts,
                                         reader->error));
        GF_TRY(gf_model_add_image(reader->model, image, reader->error));
        if ((reader->texels += facts.pixels) > GF_MAX_MODEL_TEXELS)
            return gf_fail(reader->error, GF_ERROR_LIMIT, "a model's textures may have at most %d pixels in all",
                           GF_MAX_MODEL_TEXELS);
        if (reader->model->is_bundle) {
            prepare_for_bundle(image, facts, reader->options);
        } else {
            gf_picture_straighten(image, facts);
            gf_texture_prepare(image, mode);
        }
        slot->prepared[mode] = image;
    }
    *out = slot->prepared[mode];
    return GF_OK;
}

static bool blends(const gf_model *model)
{
    for (size_t i = 0; i < model->part_count; i++)
        if (model->parts[i].material.alpha_mode == GF_ALPHA_MODE_BLEND)
            return true;
    return false;
}

gf_status gf_model_load_texture(const gf_model *model, const char *path, gf_model_options options, gf_image **out,
                                gf_error *error)
{
    gf_picture_facts facts;
    GF_TRY(options.pictures ? gf_picture_load_counted(options.pictures, path, out, &facts, error)
                            : gf_picture_load(path, out, &facts, error));
    if (model->is_bundle)
        prepare_for_bundle(*out, facts, options);
    else if (!blends(model))
        gf_picture_straighten(*out, facts);
    else if (!facts.is_premultiplied)
        gf_image_premultiply(*out);
    return GF_OK;
}
