#define _GNU_SOURCE
#include "file/codec/png/profile.h"

#include "base/limits.h"
#include "base/minmax.h"
#include "file/codec/png/png.h"
#include "file/io/file.h"

#include <stdio.h>
#include <stdlib.h>

/* As ITU-T H.273 numbers them. */
enum { BT_709 = 1, BT_2020 = 9, DCI_P3 = 11, DISPLAY_P3 = 12, SRGB_CURVE = 13 };

/* A PNG gives these in hundred-thousandths. */
enum { SRGB_GAMMA = 45455, LEEWAY = 1000 };

static gf_color_profile profile_named(const char *name)
{
    gf_color_profile profile = {0};
    if (name)
        snprintf(profile.text, sizeof profile.text, "a colour profile (%s)", name);
    return profile;
}

static gf_color_profile from_code_points(const uint8_t *codes)
{
    return profile_named(codes[0] == DISPLAY_P3                ? "Display P3"
                         : codes[0] == DCI_P3                  ? "DCI-P3"
                         : codes[0] == BT_2020                 ? "BT.2020"
                         : codes[0] != BT_709                  ? "primaries that are not sRGB's"
                         : codes[1] != SRGB_CURVE || !codes[3] ? "a curve or a range that is not sRGB's"
                                                               : NULL);
}

static gf_color_profile from_icc_name(const uint8_t *data, size_t size)
{
    char name[96] = "ICC, named ";
    char *at = name + strlen(name);
    for (size_t i = 0; i < gf_min_size(size, 79) && data[i]; i++)
        *at++ = (char)(data[i] >= ' ' && data[i] <= '~' ? data[i] : '?');
    return profile_named(strstr(name, "sRGB") && !strstr(name, "inear") ? NULL : name);
}

static bool is_near(const uint8_t *numbers, const long *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (labs((long)gf_png_number(numbers + 4 * i) - expected[i]) > LEEWAY)
            return false;
    return true;
}

/* NULL unless there is one of at least that size. */
static const uint8_t *find_chunk(const gf_file_view *file, const char *type, size_t size)
{
    const uint8_t *end = file->data + file->size;
    for (const uint8_t *chunk = file->data + GF_PNG_SIGNATURE_BYTES;
         gf_png_chunk_is_sound(chunk, end) && !gf_png_chunk_is(chunk, "IDAT"); chunk = gf_png_chunk_after(chunk))
        if (gf_png_chunk_is(chunk, type) && gf_png_number(chunk) >= size)
            return chunk;
    return NULL;
}

/* The chunks are in the order in which they overrule each other. */
static gf_color_profile from_png(const gf_file_view *file)
{
    static const long gamma[] = {SRGB_GAMMA}, primaries[] = {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000};
    const uint8_t *chunk;
    if ((chunk = find_chunk(file, "cICP", 4)))
        return from_code_points(chunk + 8);
    if ((chunk = find_chunk(file, "iCCP", 1)))
        return from_icc_name(chunk + 8, gf_png_number(chunk));
    if (find_chunk(file, "sRGB", 1))
        return profile_named(NULL);
    if ((chunk = find_chunk(file, "cHRM", 32)) && !is_near(chunk + 8, primaries, GF_COUNT(primaries)))
        return profile_named("primaries that are not sRGB's");
    chunk = find_chunk(file, "gAMA", 4);
    return profile_named(chunk && !is_near(chunk + 8, gamma, 1) ? "a gamma that is not sRGB's" : NULL);
}

/* JPEG, WebP and BMP hold an ICC profile unpacked. Its header gives the spaces that it converts between. */
static gf_color_profile from_embedded_icc(const gf_file_view *file)
{
    enum { SEARCHED_BYTES = 4096 };
    const uint8_t *icc = memmem(file->data, file->size, "RGB XYZ ", 8);
    size_t size = icc ? gf_min_size((size_t)(file->data + file->size - icc), SEARCHED_BYTES) : 0;
    return profile_named(icc && !memmem(icc, size, "sRGB", 4) && !memmem(icc, size, "s\0R\0G\0B", 7) ? "ICC" : NULL);
}

gf_color_profile gf_color_profile_of(const char *path)
{
    gf_file_view file;
    gf_color_profile profile = {0};
    if (gf_file_view_open(path, GF_MAX_FILE_BYTES, &file, NULL) != GF_OK)
        return profile;
    if (file.size > GF_PNG_SIGNATURE_BYTES)
        profile = memcmp(file.data, GF_PNG_SIGNATURE, GF_PNG_SIGNATURE_BYTES) == 0 ? from_png(&file)
                                                                                   : from_embedded_icc(&file);
    gf_file_view_close(&file);
    return profile;
}
