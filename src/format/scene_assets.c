#include "format/scene_assets.h"

#include "base/limits.h"
#include "format/atlas.h"
#include "format/file.h"
#include "format/json.h"
#include "format/model_file.h"
#include "format/path.h"
#include "format/picture.h"
#include "image/image.h"
#include "model/model.h"

/* One file can be needed in several ways, which are loaded apart. */
typedef enum role { SPRITE, SHEET, MODEL, BARE_MODEL, MODEL_TEXTURE, BUNDLE_TEXTURE } role;

typedef struct gf_asset_use {
    role as;
    gf_file_id file, folder; /* the folder decides which files this one names */
    gf_image *texture;
    bool premultiplied;
    gf_atlas atlas;
} gf_asset_use;

static void release(gf_asset *asset, gf_asset_use *use)
{
    gf_image_destroy((gf_image *)asset->image);
    gf_model_destroy((gf_model *)asset->model);
    gf_image_destroy(use->texture);
}

void gf_assets_free(gf_assets *assets)
{
    for (size_t i = 0; i < assets->count; i++)
        release(&assets->list[i], &assets->uses[i]);
    gf_free(assets->list);
    gf_free(assets->uses);
    gf_arena_free(&assets->arena);
}

gf_status gf_assets_parse(gf_assets *assets, const char *json, gf_json **out, gf_error *error)
{
    return gf_json_parse(&assets->arena, json ? json : "", json ? strlen(json) : 0, out, error);
}

static gf_status decode_picture(gf_picture_meter *meter, gf_asset *asset, gf_error *error)
{
    gf_image *image;
    gf_picture_facts facts;
    GF_TRY(gf_picture_load_metered(meter, asset->path, &image, &facts, error));
    asset->image = image;
    asset->has_alpha = facts.has_alpha;
    asset->is_grey = facts.is_grey;
    asset->is_png = facts.format == GF_PICTURE_PNG;
    asset->is_tga = facts.format == GF_PICTURE_TGA;
    return GF_OK;
}

static gf_status prepare_texture(const gf_asset *asset, gf_rules rules, gf_asset_use *use, gf_error *error)
{
    bool flips = asset->is_tga && gf_holds(rules, GF_RULE_TGA_UPSIDE_DOWN);
    use->premultiplied = asset->has_alpha &&
                         (!gf_holds(rules, GF_RULE_PREMULTIPLY_COLOR_PNG_ONLY) || (asset->is_png && !asset->is_grey));
    if (!flips && !use->premultiplied) {
        use->texture = gf_image_hold(asset->image);
        return GF_OK;
    }
    GF_TRY(gf_image_copy(asset->image, &use->texture, error));
    if (flips)
        gf_image_flip_rows(use->texture);
    if (use->premultiplied)
        gf_image_premultiply(use->texture);
    return GF_OK;
}

gf_status gf_texture_load(const char *path, gf_engine engine, gf_image **out, bool *premultiplied, gf_error *error)
{
    *out = NULL;
    gf_asset asset = {.path = path};
    gf_asset_use use = {0};
    GF_TRY(gf_engine_resolve(engine, &engine, error));
    GF_TRY(decode_picture(NULL, &asset, error));
    gf_status status = prepare_texture(&asset, gf_engine_rules(engine), &use, error);
    gf_image_destroy((gf_image *)asset.image);
    *out = use.texture;
    if (premultiplied)
        *premultiplied = use.premultiplied;
    return status;
}

static const gf_asset *find_given(const gf_assets *assets, const char *name)
{
    for (size_t i = 0; i < assets->given_count; i++)
        if (assets->given[i].image && !assets->given[i].prepared && strcmp(assets->given[i].name, name) == 0)
            return &assets->given[i];
    return NULL;
}

static gf_status take_given(gf_assets *assets, const gf_asset *given, gf_asset *asset, gf_asset_use *use,
                            gf_error *error)
{
    const char *name = asset->name;
    *asset = *given;
    asset->name = name;
    asset->image = gf_image_hold(given->image);
    asset->path = given->path ? gf_arena_string(&assets->arena, given->path) : NULL;
    if (given->path && !asset->path)
        return gf_fail_memory(error);
    return prepare_texture(asset, assets->rules, use, error);
}

/* Shares what was read under another spelling of the same file, if there is one. */
static bool take_twin(const gf_assets *assets, gf_asset *asset, gf_asset_use *use)
{
    for (size_t i = 0; i < assets->count; i++) {
        const gf_asset_use *other = &assets->uses[i];
        if (other->as != use->as || !gf_file_ids_match(other->file, use->file) ||
            !gf_file_ids_match(other->folder, use->folder))
            continue;
        gf_asset twin = assets->list[i];
        twin.name = asset->name;
        twin.path = asset->path;
        *asset = twin;
        *use = *other;
        gf_image_hold(asset->image);
        gf_model_hold(asset->model);
        gf_image_hold(use->texture);
        return true;
    }
    return false;
}

static gf_status read_file(gf_assets *assets, const gf_model *wearer, gf_asset *asset, gf_asset_use *use,
                           gf_error *error)
{
    if (use->as == SPRITE) {
        GF_TRY(decode_picture(&assets->meter, asset, error));
        return prepare_texture(asset, assets->rules, use, error);
    }
    if (use->as == SHEET)
        return gf_atlas_load(&assets->arena, asset->path, &use->atlas, error);
    gf_model_options options = {.skip_textures = use->as == BARE_MODEL,
                                .meter = &assets->meter,
                                .premultiply_only_color_png =
                                    gf_holds(assets->rules, GF_RULE_PREMULTIPLY_COLOR_PNG_ONLY)};
    if (wearer) {
        GF_TRY(gf_model_load_texture(wearer, asset->path, options, &use->texture, error));
        asset->image = gf_image_hold(use->texture);
        asset->prepared = true;
        return GF_OK;
    }
    gf_model *model;
    GF_TRY(gf_model_load_with(asset->path, options, &model, error));
    asset->model = model;
    return GF_OK;
}

/* Roughly. */
static size_t bytes_of_meshes(const gf_model *model)
{
    enum { BYTES_OF_A_VERTEX = 48 };
    return model ? model->vertex_count * BYTES_OF_A_VERTEX + model->index_count * sizeof(uint32_t) : 0;
}

static gf_status load(gf_assets *assets, const gf_model *wearer, gf_asset *asset, gf_asset_use *use, gf_error *error)
{
    const gf_asset *given = use->as == SPRITE ? find_given(assets, asset->name) : NULL;
    if (given)
        return take_given(assets, given, asset, use, error);
    if (!asset->path)
        GF_TRY(gf_path_resolve(&assets->arena, assets->folder, asset->name, &asset->path, error));
    const char *folder = gf_path_folder(&assets->arena, asset->path);
    if (!folder)
        return gf_fail_memory(error);
    use->file = gf_file_id_of(asset->path);
    use->folder = gf_file_id_of(folder);
    if (take_twin(assets, asset, use))
        return GF_OK;
    if (assets->meter.rehearsing && gf_file_kind_of(asset->path) == GF_FILE_OTHER)
        return gf_fail(error, GF_ERROR_IO, "a pipe cannot be read twice");
    GF_TRY(read_file(assets, wearer, asset, use, error));
    assets->mesh_bytes += bytes_of_meshes(asset->model);
    if (assets->mesh_bytes + 4 * assets->meter.pixels > GF_MAX_SCENE_FILE_MEMORY)
        return gf_fail(error, GF_ERROR_LIMIT, "with this one, the scene's files take over %d bytes once decoded",
                       GF_MAX_SCENE_FILE_MEMORY);
    return GF_OK;
}

/* Gives the asset's place in the list. `wanted` has its name, and its path if that is known. */
static gf_status fetch(gf_assets *assets, gf_asset wanted, role as, const gf_model *wearer, size_t *index,
                       gf_error *error)
{
    for (*index = 0; *index < assets->count; ++*index)
        if (assets->uses[*index].as == as && strcmp(assets->list[*index].name, wanted.name) == 0)
            return GF_OK;
    if (assets->count == GF_MAX_SCENE_FILES)
        return gf_fail(error, GF_ERROR_LIMIT, "a scene may name at most %d files", GF_MAX_SCENE_FILES);
    wanted.name = gf_arena_string(&assets->arena, wanted.name);
    if (!wanted.name || !GF_RESERVE(assets->list, assets->list_capacity, assets->count + 1) ||
        !GF_RESERVE(assets->uses, assets->use_capacity, assets->count + 1))
        return gf_fail_memory(error);
    gf_asset_use use = {.as = as};
    gf_status status = load(assets, wearer, &wanted, &use, error);
    if (status != GF_OK) {
        release(&wanted, &use);
        return status;
    }
    assets->list[assets->count] = wanted;
    assets->uses[assets->count++] = use;
    return GF_OK;
}

static gf_status dress_sprite(gf_assets *assets, gf_asset wanted, gf_node_desc *desc, gf_error *error)
{
    size_t index;
    GF_TRY(fetch(assets, wanted, SPRITE, NULL, &index, error));
    desc->image = assets->uses[index].texture;
    desc->premultiplied = assets->uses[index].premultiplied;
    return GF_OK;
}

gf_status gf_assets_sprite(gf_assets *assets, const char *name, gf_node_desc *desc, gf_error *error)
{
    return dress_sprite(assets, (gf_asset){.name = name}, desc, error);
}

gf_status gf_assets_sheet_frame(gf_assets *assets, const char *sheet, const char *frame, float content_scale,
                                gf_node_desc *desc, gf_vec2 *anchor, gf_error *error)
{
    size_t index;
    const gf_atlas_frame *found;
    GF_TRY(fetch(assets, (gf_asset){.name = sheet}, SHEET, NULL, &index, error));
    GF_TRY(gf_atlas_find(&assets->uses[index].atlas, frame, &found, error));
    desc->rect = (gf_rect){found->rect.x / content_scale, found->rect.y / content_scale,
                           found->rect.width / content_scale, found->rect.height / content_scale};
    desc->offset = (gf_vec2){found->offset.x / content_scale, found->offset.y / content_scale};
    desc->source_size = (gf_vec2){found->source_size.x / content_scale, found->source_size.y / content_scale};
    desc->rotated = found->rotated;
    if (found->has_anchor && gf_holds(assets->rules, GF_RULE_SHEET_ANCHOR))
        *anchor = found->anchor;

    /* Its picture is named from the scene's folder too, so that the name is the same wherever the scene is. */
    const char *path = assets->uses[index].atlas.texture;
    size_t shared = strlen(assets->folder);
    bool inside = strncmp(path, assets->folder, shared) == 0 && path[shared] == '/';
    return dress_sprite(assets, (gf_asset){.name = inside ? path + shared + 1 : path, .path = path}, desc, error);
}

gf_status gf_assets_model(gf_assets *assets, const char *name, bool skip_textures, const gf_model **out,
                          gf_error *error)
{
    size_t index;
    GF_TRY(fetch(assets, (gf_asset){.name = name}, skip_textures ? BARE_MODEL : MODEL, NULL, &index, error));
    *out = assets->list[index].model;
    return GF_OK;
}

gf_status gf_assets_model_texture(gf_assets *assets, const gf_model *model, const char *name, const gf_image **out,
                                  gf_error *error)
{
    size_t index;
    role as = gf_model_is_bundle(model) ? BUNDLE_TEXTURE : MODEL_TEXTURE;
    GF_TRY(fetch(assets, (gf_asset){.name = name}, as, model, &index, error));
    *out = assets->uses[index].texture;
    return GF_OK;
}
