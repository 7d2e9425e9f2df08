/* Where a graph's pixels come from: host memory, a device's memory, or a decoder. */
#ifndef PXL_GRAPH_SOURCE_H
#define PXL_GRAPH_SOURCE_H

#include <stdatomic.h>

#include "base/error.h"
#include "base/pixels.h"

/* One pass over a picture's rows, from the top. */
struct pxl_reader {
    /* Delivers the next `count` rows. After the last, it checks whatever follows them. */
    pixcl_status (*read)(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                         pixcl_error *err);
    void (*close)(struct pxl_reader *reader);
};

/* Each kind of source embeds this as its first member. It never changes once it is made. */
struct pxl_source {
    atomic_int references;
    void (*destroy)(struct pxl_source *source);

    /* The layout and the rectangle, which starts at (0, 0). `data` is set for host memory. */
    struct pxl_pixels pixels;

    /* Set for a decoder. Any number of readers may be open at once, on any threads. */
    pixcl_status (*open)(struct pxl_source *source, struct pxl_reader **reader, pixcl_error *err);

    /* Set for pixels held on a device. If the CPU may be asked to read them, `data` is set too. */
    struct pxl_resident *resident;
};

/* A source of `pixels` in host memory, which calls `done(user)` at its end unless that is NULL.
 * Returns NULL if memory ran out, without calling it. */
struct pxl_source *pxl_source_wrap(struct pxl_pixels pixels, void (*done)(void *user), void *user);

/* A source that frees `pixels` at its end. Returns NULL, and frees them now, if they have no data
 * or memory ran out. */
struct pxl_source *pxl_source_own(struct pxl_pixels pixels);

/* Replaces `done`, for a wrapped source that nothing else uses yet. */
void pxl_source_on_end(struct pxl_source *wrapped, void (*done)(void *user), void *user);

struct pxl_source *pxl_source_retain(struct pxl_source *source);
void pxl_source_release(struct pxl_source *source);

#endif
