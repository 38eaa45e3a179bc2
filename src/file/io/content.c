/* Knowing a file of the wrong kind by its first bytes, so that a message can name it. */
#include "file/io/text.h"

#define SIGN(offset, bytes, meaning)                                                                                   \
    {                                                                                                                  \
        offset, sizeof(bytes) - 1, bytes, meaning                                                                      \
    }

static const struct {
    size_t offset, length;
    const char *bytes, *meaning;
} signs[] = {
    SIGN(0, "version https://git-lfs", "a Git LFS pointer; run 'git lfs pull' to fetch the real one"),
    SIGN(0, "\x89PNG", "a PNG picture"),
    SIGN(0, "\xFF\xD8\xFF", "a JPEG picture"),
    SIGN(0, "GIF8", "a GIF picture"),
    SIGN(8, "WEBP", "a WebP picture"),
    SIGN(0, "II*\0", "a TIFF picture"),
    SIGN(0, "MM\0*", "a TIFF picture"),
    SIGN(4, "ftypavif", "an AVIF picture"),
    SIGN(4, "ftypheic", "a HEIC picture"),
    SIGN(4, "ftyp", "an MP4 or QuickTime file"),
    SIGN(0, "8BPS", "a Photoshop document"),
    SIGN(0, "gimp xcf", "a GIMP document"),
    SIGN(0, "PVR\3", "a PVR texture"),
    SIGN(44, "PVR!", "a PVR texture"),
    SIGN(0, "CCZ", "a compressed (.ccz) texture"),
    SIGN(0, "PKM ", "an ETC (.pkm) texture"),
    SIGN(0, "DDS ", "a DDS texture"),
    SIGN(0, "\3RVP", "a big-endian PVR texture"),
    SIGN(1, "KTX 20", "a KTX 2 texture"),
    SIGN(1, "KTX ", "a KTX texture"),
    SIGN(0, "\x13\xAB\xA1\x5C", "an ASTC texture"),
    SIGN(0, "%PDF", "a PDF document"),
    SIGN(0, "{\\rtf", "rich text (RTF); save it as plain text"),
    SIGN(0, "PK\3\4", "a ZIP archive"),
    SIGN(0, "\x1F\x8B", "compressed with gzip"),
    SIGN(0, "bplist", "a binary plist"),
    SIGN(0, "glTF", "a binary glTF model"),
    SIGN(0, "C3B\0", "a .c3b model"),
    SIGN(0, "Kaydara FBX", "an FBX model"),
    SIGN(0, "BLENDER", "a Blender file"),
    SIGN(0, "\0\5\x16\7", "the metadata that macOS keeps beside a file (AppleDouble)"),
    SIGN(0, "<!DOCTYPE html", "a web page, perhaps saved in place of a download"),
    SIGN(0, "<!doctype html", "a web page, perhaps saved in place of a download"),
    SIGN(0, "<html", "a web page, perhaps saved in place of a download"),
    SIGN(0, "<svg", "an SVG drawing"),
    SIGN(0, "<?xml", "XML"),
};

const char *gf_describe_content(const void *data, size_t size)
{
    if (size == 0)
        return "empty";
    for (size_t i = 0; i < GF_COUNT(signs); i++)
        if (size >= signs[i].offset + signs[i].length &&
            memcmp((const char *)data + signs[i].offset, signs[i].bytes, signs[i].length) == 0)
            return signs[i].meaning;
    return NULL;
}
