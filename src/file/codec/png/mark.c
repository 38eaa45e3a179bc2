#include "file/codec/png/mark.h"

#include "file/codec/picture.h"
#include "file/codec/png/png.h"
#include "file/io/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { AT_END = -1, MOST_BYTES = 16 };

/* The mark's letter follows the prefix, and in a PNG the tag follows that. */
static const struct {
    int offset;
    size_t prefix_size;
    char prefix[MOST_BYTES];
} places[] = {
    [GF_PICTURE_PNG] = {33, 8, "\0\0\0\5gfMK"},             /* after IHDR: a private chunk that is unsafe to copy */
    [GF_PICTURE_JPEG] = {20, 13, "\xff\xef\0\14goldframe"}, /* after the JFIF header: an APP15 segment */
    [GF_PICTURE_TGA] = {AT_END, 9, "goldframe"},            /* some engines cannot skip the header's ID field */
    [GF_PICTURE_BMP] = {6, 3, "gfM"},                       /* over the header's reserved bytes */
};

static void add_mark(gf_buffer *file, gf_picture_format format, gf_mark mark, uint32_t tag)
{
    gf_buffer bytes = {0};
    gf_buffer_add(&bytes, places[format].prefix, places[format].prefix_size);
    gf_buffer_add(&bytes, &(char){(char)mark}, 1);
    if (format == GF_PICTURE_PNG) {
        gf_png_add_number(&bytes, tag);
        gf_png_end_chunk(&bytes, 0);
    }
    size_t size = file->size, offset = places[format].offset == AT_END ? size : (size_t)places[format].offset;
    file->failed |= bytes.failed;
    if (!file->failed && format != GF_PICTURE_BMP && gf_buffer_extend(file, bytes.size))
        memmove(file->data + offset + bytes.size, file->data + offset, size - offset);
    if (!file->failed)
        memcpy(file->data + offset, bytes.data, bytes.size);
    gf_buffer_free(&bytes);
}

static gf_status encode(const gf_image *image, const char *path, const gf_save_options *options, gf_mark mark,
                        uint32_t tag, gf_buffer *file, gf_error *error)
{
    gf_picture_format format;
    if (!gf_picture_format_of(path, &format))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a picture's name must end in .png, .bmp, .tga or .jpg");
    GF_TRY(gf_picture_encode(image, format, options, file, error));
    if (mark != GF_MARK_NONE)
        add_mark(file, format, mark, tag);
    return gf_buffer_status(file, error);
}

gf_status gf_image_save_tagged(const gf_image *image, const char *path, const gf_save_options *options, gf_mark mark,
                               uint32_t tag, gf_error *error)
{
    if (!image || !path)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the %s is NULL", image ? "path" : "image");
    gf_buffer file = {0};
    gf_status status = encode(image, path, options, mark, tag, &file, error);
    if (status == GF_OK)
        status = gf_file_write(path, file.data, file.size, error);
    gf_buffer_free(&file);
    return gf_in_file(status, path, error);
}

gf_status gf_image_save_marked(const gf_image *image, const char *path, const gf_save_options *options, gf_mark mark,
                               gf_error *error)
{
    return gf_image_save_tagged(image, path, options, mark, 0, error);
}

gf_status gf_image_save(const gf_image *image, const char *path, const gf_save_options *options, gf_error *error)
{
    return gf_image_save_marked(image, path, options, GF_MARK_NONE, error);
}

gf_mark gf_mark_read(const char *path, uint32_t *tag)
{
    gf_picture_format format;
    struct stat facts;
    if (!gf_picture_format_of(path, &format) || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return GF_MARK_NONE;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return GF_MARK_NONE;
    unsigned char found[2 * MOST_BYTES] = {0};
    size_t letter = places[format].prefix_size;
    off_t offset = places[format].offset == AT_END ? facts.st_size - (off_t)letter - 1 : places[format].offset;
    bool is_marked =
        pread(file, found, sizeof found, offset) > (ssize_t)letter && memcmp(found, places[format].prefix, letter) == 0;
    close(file);
    *tag = format == GF_PICTURE_PNG ? gf_png_number(found + letter + 1) : 0;
    return is_marked ? (gf_mark)found[letter] : GF_MARK_NONE;
}

gf_mark gf_mark_of(const char *path)
{
    uint32_t tag;
    return gf_mark_read(path, &tag);
}
