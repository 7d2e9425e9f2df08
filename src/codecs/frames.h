/* For the encoders of animations: turns whole frames into what changes from one to the next. A
 * frame is held until the next has come, since that decides how it is disposed of. */
#ifndef PXL_CODECS_FRAMES_H
#define PXL_CODECS_FRAMES_H

#include "codecs/encoding.h"

/* Its format embeds it, and sets the first three members. The rest start as zero. */
struct pxl_frames {
    /* Stores `held`, of which only `rect` need be drawn. */
    pixcl_status (*store)(struct pxl_frames *frames, pixcl_error *err);
    /* The format has 8 bits, a pixel is opaque or clear, and only disposal can make it clear. */
    bool only_covers;
    bool is_still; /* the first frame is the last */

    /* RGBA, as deep as the first frame. `under` is what is shown before `held` is drawn. */
    struct pxl_pixels under, held, next;
    struct pxl_timing timing; /* of `held` */
    struct pxl_rect rect;
    enum pxl_disposal disposal;
    int stored;            /* frames so far */
    uint32_t hidden_color; /* of a clear pixel, if only_covers made any */

    struct pxl_encoder encoder;
    const struct pxl_encoding *encoding; /* of `next` */
    int next_row;
};

static inline struct pxl_frames *pxl_frames_of(struct pxl_encoder *encoder)
{
    return (struct pxl_frames *)((char *)encoder - offsetof(struct pxl_frames, encoder));
}

/* These do a book's work. Only the first need be called for a still picture. */
pixcl_status pxl_frames_add(struct pxl_frames *frames, const struct pxl_encoding *encoding,
                            struct pxl_encoder **encoder, pixcl_error *err);
pixcl_status pxl_frames_finish(struct pxl_frames *frames, pixcl_error *err);
void pxl_frames_free(struct pxl_frames *frames);

/* For `store`: copies the rectangle into packed rows. Runs of at least `least_run` pixels that are
 * shown already become zero. Returns how many pixels that changed. */
int64_t pxl_frames_cut(const struct pxl_frames *frames, int least_run, void *pixels);

/* Whether every pixel that changes becomes opaque, so that the frame can be drawn over the rest. */
bool pxl_frames_cover(const struct pxl_frames *frames);

#endif
