/* The colour space that a picture's file claims. goldframe converts no colours, but whatever saved the file may have.
 */
#ifndef GF_FILE_CODEC_PNG_PROFILE_H
#define GF_FILE_CODEC_PNG_PROFILE_H

typedef struct gf_color_profile {
    char text[128]; /* "a colour profile (Display P3)"; empty if the file claims none, or sRGB */
} gf_color_profile;

/* A file that cannot be read claims none. */
gf_color_profile gf_color_profile_of(const char *path);

#endif
