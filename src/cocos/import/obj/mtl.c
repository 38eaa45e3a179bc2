/* Material libraries. The engine takes nothing from a material but its map_Kd. */
#include "cocos/import/obj/obj.h"
#include "file/io/text.h"

static gf_status read_statement(gf_obj *obj, const gf_obj_lines *lines, size_t first)
{
    gf_error *error = obj->reader->error;
    bool begins = gf_same_word(lines->keyword, "newmtl");
    for (const char *c = lines->keyword; *c; c++)
        if (*c < '!' || *c > '~')
            return gf_fail(error, GF_ERROR_FORMAT, "\"%.40s\" is no statement of MTL", lines->keyword);
    if (!begins && !gf_same_word(lines->keyword, "map_Kd"))
        return GF_OK;
    const char *name = gf_arena_string(&obj->reader->scratch, lines->rest);
    if (!name)
        return gf_fail_memory(error);
    if (begins) {
        gf_buffer_add(&obj->materials, &(gf_obj_material){.name = name}, sizeof(gf_obj_material));
        return gf_buffer_status(&obj->materials, error);
    }
    if (obj->materials.size == first)
        return gf_fail(error, GF_ERROR_FORMAT, "map_Kd comes before any newmtl");
    if (*name == '-')
        return gf_fail(error, GF_ERROR_FORMAT,
                       "map_Kd has options, which the engine takes for part of the file's name; "
                       "delete them, and apply any scale or offset to the mesh's UVs");
    /* Blender writes a dot for a picture that has no file. */
    ((gf_obj_material *)(obj->materials.data + obj->materials.size))[-1].texture =
        *name && strcmp(name, ".") != 0 ? name : NULL;
    return GF_OK;
}

gf_status gf_obj_parse_library(gf_obj *obj, gf_bytes file)
{
    gf_buffer text;
    gf_status status = gf_text_decode(file.data, file.size, &text, obj->reader->error);
    gf_obj_lines lines = {.next = text.data};
    for (size_t first = obj->materials.size; status == GF_OK && gf_obj_next_line(&lines);)
        if ((status = read_statement(obj, &lines, first)) != GF_OK)
            gf_error_place(obj->reader->error, "line %d", lines.line);
    gf_buffer_free(&text);
    return status;
}

static gf_status read_library(gf_obj *obj, const char *typed)
{
    gf_model_reader *reader = obj->reader;
    const char *name = gf_arena_string(&reader->scratch, typed);
    gf_bytes file;
    if (!name)
        return gf_fail_memory(reader->error);
    GF_TRY(gf_reader_fetch(reader, name, false, &file));
    GF_TRY(gf_reader_count_output(reader, file.size)); /* one library may be named again and again */
    const char *content = gf_describe_content(file.data, file.size);
    if (content)
        return gf_fail(reader->error, GF_ERROR_FORMAT, "%s is %s", name, content);
    gf_status status = gf_obj_parse_library(obj, file);
    if (status != GF_OK) {
        gf_error_file(reader->error, name);
        gf_error_nest(reader->error, "its materials");
    }
    return status;
}

/* A name may have spaces, so only one that ends in .mtl ends at a space. */
gf_status gf_obj_read_libraries(gf_obj *obj, char *names)
{
    for (char *at = names; *at; at++) {
        if (!gf_starts_with_word(at, ".mtl "))
            continue;
        at += strlen(".mtl");
        *at = '\0';
        GF_TRY(read_library(obj, names));
        names = at + 1 + strspn(at + 1, " \t");
    }
    return *names ? read_library(obj, names) : GF_OK;
}
