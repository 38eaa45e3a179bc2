/* Which of a case's NNNN.png files are goldens, and so may be replaced or deleted. Art can have such a name too. */
#ifndef GF_ORACLE_GOLDEN_OWNER_H
#define GF_ORACLE_GOLDEN_OWNER_H

#include "oracle/golden/sum.h"
#include "oracle/source.h"

/* Says whether any other case draws with a file. It is asked only about one that is about to go. Zero knows of none. */
typedef struct gf_other_cases {
    bool (*read)(void *context, const char *path);
    void *context;
} gf_other_cases;

/* Gives a captured frame's new picture, which must last until the next call. */
typedef gf_status gf_picture_getter(void *context, int frame, const gf_image **out, gf_error *error);

/* What the folder held before an update. The caller fills the first three, and the rest is read when it is needed. */
typedef struct gf_owner {
    const gf_source *source;
    const char *folder;
    gf_other_cases others;

    bool is_read;
    bool had_captures;  /* the frames that are captured now had goldens, whatever has since become of them */
    bool may_have_had;  /* no golden has a mark to say whether they did */
    size_t frame_count; /* that it had then, as far as frames.sum can say */
    gf_buffer sum;      /* its text, in which hashes are found even after a merge conflict */
    gf_arena arena;
} gf_owner;

/* Saves a golden, with a mark that says so and for which list of captures. */
gf_status gf_owner_save(const gf_owner *owner, const gf_image *picture, const char *path, gf_error *error);

/* Fails unless the file is missing, or is this case's golden and no case draws with it. `get` gives the frame
 * that would replace it. */
gf_status gf_owner_check_replace(gf_owner *owner, const char *path, gf_picture_getter *get, void *context,
                                 gf_error *error);

/* Fails if the path is a link to a file of another case. */
gf_status gf_owner_check_link(gf_owner *owner, const char *path, gf_error *error);

/* Goldens of frames that are not captured, which no case draws with. The paths last as long as the owner. Ask before an
 * update, which forgets the old hashes. */
typedef struct gf_strays {
    const char **paths;
    size_t count;
    const char *unknown; /* the first such picture that cannot be told from art, and so stays; or NULL */
} gf_strays;

gf_status gf_owner_find_strays(gf_owner *owner, gf_strays *out, gf_error *error);

void gf_owner_free(gf_owner *owner);

#endif
