#include "cocos/scene/assets.h"

#include "base/limits.h"
#include "cocos/import/atlas.h"
#include "cocos/import/engine_texture.h"
#include "cocos/import/model_file.h"
#include "cocos/model/model.h"
#include "cocos/node/polygon.h"
#include "cocos/scene/asset_cache.h"
#include "file/codec/picture.h"
#include "file/io/file.h"
#include "file/io/path.h"
#include "file/json/json.h"
#include "oracle/compare/hash.h"
#include "render/image/image.h"

/* One file can be needed in several ways, which are loaded apart. */
typedef enum role { SPRITE, STRAIGHT_SPRITE, SHEET, MODEL, BARE_MODEL, MODEL_TEXTURE, BUNDLE_TEXTURE } role;

typedef struct gf_asset_use {
    role as;
    gf_texel_format pixel_format; /* that a sheet asks for */
    gf_file_id file, folder;      /* the folder decides which files this one names */
    bool premultiplied;
    gf_atlas atlas;
    const char *picture;      /* the path of the sheet's own, once it has been needed */
    uint16_t earlier_of_hash; /* goes on from last_of_hash */
} gf_asset_use;

void gf_asset_release(gf_asset *asset)
{
    gf_image_destroy((gf_image *)asset->image);
    gf_model_destroy((gf_model *)asset->model);
    gf_image_destroy(asset->texture);
}

void gf_assets_free(gf_assets *assets)
{
    for (size_t i = 0; i < assets->count; i++)
        gf_asset_release(&assets->list[i]);
    for (size_t i = 0; i < assets->polygon_count; i++)
        gf_polygon_destroy(assets->polygons[i]);
    gf_free((void *)assets->polygons);
    gf_free(assets->list);
    gf_free(assets->uses);
    gf_arena_free(&assets->arena);
}

gf_status gf_assets_parse(gf_assets *assets, const char *json, gf_json **out, gf_error *error)
{
    return gf_json_parse(&assets->arena, json ? json : "", json ? strlen(json) : 0, out, error);
}

/* Beside ETC1, which has no alpha, the engine looks for a second file that has. */
static gf_status refuse_separate_alpha(const gf_asset *asset, gf_error *error)
{
    gf_buffer path = {0};
    gf_buffer_printf(&path, "%s@alpha", asset->path);
    gf_status status = gf_buffer_status(&path, error);
    if (status == GF_OK && gf_file_kind_of(path.data) == GF_FILE_REGULAR)
        status = gf_fail(error, GF_ERROR_FORMAT, "%s: ETC1 with its alpha in a second file cannot be read; use the PNG",
                         path.data);
    gf_buffer_free(&path);
    return status;
}

static gf_status decode_picture(gf_asset_cache *cache, gf_picture_total *total, gf_asset *asset, gf_error *error)
{
    GF_TRY(gf_asset_cache_load_picture(cache, total, asset, error));
    return asset->facts.format == GF_PICTURE_PKM ? refuse_separate_alpha(asset, error) : GF_OK;
}

static bool converts_alike(gf_texture_conversion a, gf_texture_conversion b)
{
    return a.flips == b.flips && a.premultiplies == b.premultiplies && a.format == b.format;
}

/* The asset may come with the texture of an earlier load. */
static gf_status prepare_texture(gf_asset *asset, gf_rules rules, gf_asset_use *use, gf_error *error)
{
    gf_texture_conversion wanted = {
        .flips = asset->facts.format == GF_PICTURE_TGA && gf_has_rule(rules, GF_RULE_TGA_UPSIDE_DOWN),
        .premultiplies = use->as == SPRITE &&
                         gf_engine_premultiplies(asset->facts, gf_has_rule(rules, GF_RULE_PREMULTIPLY_COLOR_PNG_ONLY)),
        .format = use->pixel_format};
    use->premultiplied = wanted.premultiplies || asset->facts.is_premultiplied;
    if (asset->texture && converts_alike(asset->conversion, wanted))
        return GF_OK;
    gf_image_destroy(asset->texture);
    asset->conversion = wanted;
    if (converts_alike(wanted, (gf_texture_conversion){.format = GF_TEXELS_RGBA8888})) {
        asset->texture = gf_image_retain(asset->image);
        return GF_OK;
    }
    GF_TRY(gf_image_copy(asset->image, &asset->texture, error));
    if (wanted.flips)
        gf_image_flip_rows(asset->texture);
    if (wanted.premultiplies)
        gf_image_premultiply(asset->texture);
    if (wanted.format != GF_TEXELS_RGBA8888)
        gf_engine_convert(asset->texture, asset->facts, wanted.format);
    return GF_OK;
}

static gf_status load_texture(const char *path, role as, gf_engine engine, gf_image **out, bool *premultiplied,
                              gf_error *error)
{
    *out = NULL;
    gf_asset asset = {.path = path};
    gf_asset_use use = {.as = as};
    GF_TRY(gf_engine_resolve(engine, &engine, error));
    gf_status status = decode_picture(NULL, &(gf_picture_total){.decodes_all = true}, &asset, error);
    if (status == GF_OK)
        status = prepare_texture(&asset, gf_engine_rules(engine), &use, error);
    gf_image_destroy((gf_image *)asset.image);
    *out = asset.texture;
    if (premultiplied)
        *premultiplied = use.premultiplied;
    return status;
}

gf_status gf_texture_load(const char *path, gf_engine engine, gf_image **out, bool *premultiplied, gf_error *error)
{
    return load_texture(path, SPRITE, engine, out, premultiplied, error);
}

gf_status gf_texture_load_straight(const char *path, gf_engine engine, gf_image **out, bool *premultiplied,
                                   gf_error *error)
{
    return load_texture(path, STRAIGHT_SPRITE, engine, out, premultiplied, error);
}

static bool stands_in(const gf_asset *given, const gf_asset *wanted, role as)
{
    if (as == MODEL || as == BARE_MODEL)
        return given->model && given->skips_textures == wanted->skips_textures &&
               given->premultiplies_only_color_png == wanted->premultiplies_only_color_png;
    return as <= STRAIGHT_SPRITE && given->image && !given->prepared;
}

static const gf_asset *find_given(const gf_assets *assets, const gf_asset *wanted, role as)
{
    for (size_t i = 0; i < assets->given_count; i++)
        if (stands_in(&assets->given[i], wanted, as) && strcmp(assets->given[i].name, wanted->name) == 0)
            return &assets->given[i];
    return NULL;
}

static gf_status take_given(gf_assets *assets, const gf_asset *given, gf_asset *asset, gf_asset_use *use,
                            gf_error *error)
{
    const char *name = asset->name;
    *asset = *given;
    asset->name = name;
    asset->image = gf_image_retain(given->image);
    asset->texture = gf_image_retain(given->texture);
    gf_model_retain(asset->model);
    asset->path = given->path ? gf_arena_string(&assets->arena, given->path) : NULL;
    if (given->path && !asset->path)
        return gf_fail_memory(error);
    return asset->model ? GF_OK : prepare_texture(asset, assets->rules, use, error);
}

/* Shares what was read under another spelling of the same file, if there is one. */
static bool share_duplicate(const gf_assets *assets, gf_asset *asset, gf_asset_use *use)
{
    for (size_t i = 0; i < assets->count; i++) {
        const gf_asset_use *other = &assets->uses[i];
        if (other->as != use->as || other->pixel_format != use->pixel_format ||
            !gf_file_ids_match(other->file, use->file) || !gf_file_ids_match(other->folder, use->folder))
            continue;
        gf_asset shared = assets->list[i];
        shared.name = asset->name;
        shared.path = asset->path;
        *asset = shared;
        *use = *other;
        gf_image_retain(asset->image);
        gf_model_retain(asset->model);
        gf_image_retain(asset->texture);
        return true;
    }
    return false;
}

static gf_status read_file(gf_assets *assets, const gf_model *for_model, gf_asset *asset, gf_asset_use *use,
                           gf_error *error)
{
    if (use->as <= STRAIGHT_SPRITE) {
        GF_TRY(decode_picture(assets->asset_cache, &assets->pictures, asset, error));
        GF_TRY(prepare_texture(asset, assets->rules, use, error));
        gf_asset_cache_keep_texture(assets->asset_cache, asset);
        return GF_OK;
    }
    if (use->as == SHEET)
        return gf_atlas_load(&assets->arena, asset->path, &use->atlas, error);
    gf_model_options options = {.skip_textures = asset->skips_textures,
                                .pictures = &assets->pictures,
                                .premultiply_only_color_png = asset->premultiplies_only_color_png};
    if (for_model) {
        GF_TRY(gf_model_load_texture(for_model, asset->path, options, &asset->texture, error));
        asset->image = gf_image_retain(asset->texture);
        asset->prepared = true;
        return GF_OK;
    }
    return gf_asset_cache_load_model(assets->asset_cache, options, asset, error);
}

size_t gf_mesh_bytes(const gf_model *model)
{
    enum { BYTES_OF_A_VERTEX = 48 };
    return model ? model->vertex_count * BYTES_OF_A_VERTEX + model->index_count * sizeof(uint32_t) : 0;
}

static gf_status load(gf_assets *assets, const gf_model *for_model, gf_asset *asset, gf_asset_use *use, gf_error *error)
{
    asset->skips_textures = use->as == BARE_MODEL;
    asset->premultiplies_only_color_png = gf_has_rule(assets->rules, GF_RULE_PREMULTIPLY_COLOR_PNG_ONLY);
    const gf_asset *given = find_given(assets, asset, use->as);
    if (given)
        return take_given(assets, given, asset, use, error);
    if (!asset->path)
        GF_TRY(gf_path_resolve(&assets->arena, assets->folder, asset->name, &asset->path, error));
    const char *folder = gf_path_folder(&assets->arena, asset->path);
    if (!folder)
        return gf_fail_memory(error);
    use->file = gf_file_id_of(asset->path);
    use->folder = gf_file_id_of(folder);
    if (share_duplicate(assets, asset, use))
        return GF_OK;
    if (gf_file_kind_of(asset->path) == GF_FILE_OTHER) {
        if (assets->pictures.headers_only)
            return gf_fail(error, GF_ERROR_IO, "a pipe is read only once, so it is left for the second load");
        assets->pictures.decodes_all = true;
    }
    GF_TRY(read_file(assets, for_model, asset, use, error));
    assets->mesh_bytes += gf_mesh_bytes(asset->model);
    if (assets->mesh_bytes + 4 * assets->pictures.pixels > GF_MAX_SCENE_FILE_MEMORY)
        return gf_fail(error, GF_ERROR_LIMIT, "with this one, the scene's files take over %d bytes once decoded",
                       GF_MAX_SCENE_FILE_MEMORY);
    return GF_OK;
}

/* Gives the asset's place in the list. `wanted` has its name, and its path if that is known. */
static gf_status fetch(gf_assets *assets, gf_asset wanted, gf_asset_use use, const gf_model *for_model, size_t *index,
                       gf_error *error)
{
    _Static_assert(GF_MAX_SCENE_FILES <= UINT16_MAX, "a place must fit in last_of_hash");
    uint16_t *last =
        &assets->last_of_hash[gf_hash_bytes(wanted.name, strlen(wanted.name)).low % GF_COUNT(assets->last_of_hash)];
    for (size_t link = *last; link; link = assets->uses[*index].earlier_of_hash) {
        *index = link - 1;
        if (assets->uses[*index].as == use.as && assets->uses[*index].pixel_format == use.pixel_format &&
            strcmp(assets->list[*index].name, wanted.name) == 0)
            return GF_OK;
    }
    *index = assets->count;
    if (assets->count == GF_MAX_SCENE_FILES)
        return gf_fail(error, GF_ERROR_LIMIT, "a scene may name at most %d files", GF_MAX_SCENE_FILES);
    wanted.name = gf_arena_string(&assets->arena, wanted.name);
    if (!wanted.name || !GF_RESERVE(assets->list, assets->list_capacity, assets->count + 1) ||
        !GF_RESERVE(assets->uses, assets->use_capacity, assets->count + 1))
        return gf_fail_memory(error);
    gf_status status = load(assets, for_model, &wanted, &use, error);
    if (status != GF_OK) {
        gf_asset_release(&wanted);
        return status;
    }
    assets->list[assets->count] = wanted;
    use.earlier_of_hash = *last;
    assets->uses[assets->count++] = use;
    *last = (uint16_t)assets->count;
    return GF_OK;
}

static gf_status set_sprite_texture(gf_assets *assets, gf_asset wanted, gf_texel_format format, bool straight_alpha,
                                    gf_node_desc *desc, gf_error *error)
{
    size_t index;
    GF_TRY(fetch(assets, wanted,
                 (gf_asset_use){.as = straight_alpha ? STRAIGHT_SPRITE : SPRITE, .pixel_format = format}, NULL, &index,
                 error));
    desc->image = assets->list[index].texture;
    desc->premultiplied = assets->uses[index].premultiplied;
    return GF_OK;
}

bool gf_assets_kept_straight(const gf_assets *assets, const gf_image *texture)
{
    for (size_t i = 0; i < assets->count; i++)
        if (assets->uses[i].as == STRAIGHT_SPRITE && assets->list[i].texture == texture)
            return true;
    return false;
}

gf_status gf_assets_sprite(gf_assets *assets, const char *name, bool straight_alpha, gf_node_desc *desc,
                           gf_error *error)
{
    return set_sprite_texture(assets, (gf_asset){.name = name}, GF_TEXELS_RGBA8888, straight_alpha, desc, error);
}

/* Its name is from the scene's folder too, so that the name is the same wherever the scene is. */
static gf_status find_own_picture(gf_assets *assets, size_t sheet, gf_asset *out, gf_error *error)
{
    gf_asset_use *use = &assets->uses[sheet];
    const char *path = use->picture;
    if (!path)
        GF_TRY(gf_atlas_find_texture(&assets->arena, assets->list[sheet].path, &use->atlas, &path, error));
    use->picture = path;
    size_t shared = strlen(assets->folder);
    bool inside = strncmp(path, assets->folder, shared) == 0 && path[shared] == '/';
    *out = (gf_asset){.name = inside ? path + shared + 1 : path, .path = path};
    return GF_OK;
}

/* The engine divides by the size that the sheet states, whatever the picture's is. */
static gf_status make_polygon(gf_assets *assets, const gf_atlas_frame *frame, gf_vec2 sheet_size, float content_scale,
                              gf_error *error)
{
    gf_atlas_polygon *given = frame->polygon;
    size_t count = given->vertex_count;
    gf_vec2 *positions = gf_arena_alloc(&assets->arena, 2 * count, sizeof *positions);
    if (!positions || !GF_RESERVE(assets->polygons, assets->polygon_capacity, assets->polygon_count + 1))
        return gf_fail_memory(error);
    gf_vec2 *texcoords = positions + count;
    for (size_t v = 0; v < count; v++) {
        positions[v] = (gf_vec2){(float)given->positions[2 * v] / content_scale,
                                 (frame->source_size.y - (float)given->positions[2 * v + 1]) / content_scale};
        texcoords[v] =
            (gf_vec2){(float)given->texels[2 * v] / sheet_size.x, (float)given->texels[2 * v + 1] / sheet_size.y};
    }
    GF_TRY(gf_polygon_create(positions, texcoords, count, (const uint32_t *)given->indices, given->index_count,
                             &given->made, error));
    assets->polygons[assets->polygon_count++] = given->made;
    return GF_OK;
}

gf_status gf_assets_sheet_frame(gf_assets *assets, const char *sheet, const char *image, const char *frame,
                                bool straight_alpha, float content_scale, gf_node_desc *desc, gf_vec2 *anchor,
                                gf_error *error)
{
    size_t index;
    const gf_atlas_frame *found;
    GF_TRY(fetch(assets, (gf_asset){.name = sheet}, (gf_asset_use){.as = SHEET}, NULL, &index, error));
    GF_TRY(gf_atlas_find(&assets->uses[index].atlas, frame, &found, error));
    desc->rect = (gf_rect){found->rect.x / content_scale, found->rect.y / content_scale,
                           found->rect.width / content_scale, found->rect.height / content_scale};
    desc->offset = (gf_vec2){found->offset.x / content_scale, found->offset.y / content_scale};
    desc->source_size = (gf_vec2){found->source_size.x / content_scale, found->source_size.y / content_scale};
    desc->rotated = found->rotated;
    if (found->has_anchor && gf_has_rule(assets->rules, GF_RULE_SHEET_ANCHOR))
        *anchor = found->anchor;

    gf_asset picture = {.name = image};
    if (!image)
        GF_TRY(find_own_picture(assets, index, &picture, error));
    const gf_atlas atlas = assets->uses[index].atlas;
    bool converts = gf_has_rule(assets->rules, GF_RULE_SHEET_PIXEL_FORMAT);
    GF_TRY(set_sprite_texture(assets, picture, converts ? atlas.pixel_format : GF_TEXELS_RGBA8888, straight_alpha, desc,
                              error));
    desc->polygon = NULL;
    if (!found->polygon || !gf_has_rule(assets->rules, GF_RULE_SHEET_POLYGONS))
        return GF_OK;
    if (atlas.size.x <= 0 || atlas.size.y <= 0)
        return gf_fail(error, GF_ERROR_FORMAT, "%s has polygons, so its \"metadata\" needs the picture's \"size\"",
                       sheet);
    if (!found->polygon->made)
        GF_TRY(make_polygon(assets, found, atlas.size, content_scale, error));
    desc->polygon = found->polygon->made;
    return GF_OK;
}

gf_status gf_assets_model(gf_assets *assets, const char *name, bool skip_textures, const gf_model **out,
                          gf_error *error)
{
    size_t index;
    GF_TRY(fetch(assets, (gf_asset){.name = name}, (gf_asset_use){.as = skip_textures ? BARE_MODEL : MODEL}, NULL,
                 &index, error));
    *out = assets->list[index].model;
    return GF_OK;
}

gf_status gf_assets_model_texture(gf_assets *assets, const gf_model *model, const char *name, const gf_image **out,
                                  gf_error *error)
{
    size_t index;
    role as = gf_model_is_bundle(model) ? BUNDLE_TEXTURE : MODEL_TEXTURE;
    GF_TRY(fetch(assets, (gf_asset){.name = name}, (gf_asset_use){.as = as}, model, &index, error));
    *out = assets->list[index].texture;
    return GF_OK;
}
