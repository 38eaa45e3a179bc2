#include "oracle/source.h"

#include "file/io/file.h"

gf_status gf_source_read(gf_source *source, int number, gf_frame *out, gf_error *error)
{
    *out = (gf_frame){.number = number};
    return gf_in_file(source->type->read(source, number, out, error), source->path, error);
}

gf_status gf_source_read_list(gf_source *source, int number, const gf_draw_list **out, gf_error *error)
{
    gf_frame frame;
    GF_TRY(gf_source_read(source, number, &frame, error));
    *out = frame.list;
    return frame.image ? gf_fail_no_list(source, error) : GF_OK;
}

gf_status gf_fail_no_list(const gf_source *source, gf_error *error)
{
    return gf_fail_in(source->path, error, GF_ERROR_ARGUMENT,
                      "this needs a scene's draw list, and a %s gives only finished pictures", source->type->noun);
}

gf_status gf_source_need_trace(const gf_source *source, gf_error *error)
{
    return source->type->trace
               ? GF_OK
               : gf_fail_in(source->path, error, GF_ERROR_ARGUMENT, "this needs a scene, not a %s", source->type->noun);
}

const char *gf_source_scene_flag(const gf_source_options *options)
{
    return options->engine           ? "--engine"
           : options->override_count ? "--set"
           : options->pictures[0]    ? "--image"
           : options->pictures[1]    ? "--to"
           : options->view           ? "--view"
           : options->turntable      ? "--turntable"
                                     : NULL;
}

bool gf_source_reads_file(const gf_source *source, const char *path)
{
    for (size_t i = 0; i < source->file_count; i++)
        if (gf_file_is_same(source->files[i], path))
            return true;
    return false;
}

void gf_source_close(gf_source *source)
{
    if (source)
        source->type->close(source);
}
