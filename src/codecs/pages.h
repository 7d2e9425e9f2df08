/* The pictures of one file: the pages of a scan, the frames of an animation, a stereo pair. */
#ifndef PXL_CODECS_PAGES_H
#define PXL_CODECS_PAGES_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/pixels.h"
#include "codecs/files/input.h"
#include "graph/tags.h"

struct pxl_page {
    uint64_t offset, size; /* where its codec finds it */

    /* Of a frame, which is drawn over those before it */
    struct pxl_rect rect;
    bool blends; /* or else replaces what lies under it */
    enum pxl_disposal disposal;
    double delay; /* in seconds */
};

/* It is shared by all the pictures that are loaded from the file. */
struct pxl_pages {
    atomic_int references;
    struct pxl_page *items;
    int count;
    bool animated;     /* they are frames that are drawn over each other */
    bool is_sequence;  /* or frames that the decoder gives whole, as it does pages */
    bool may_be_clear; /* somewhere, in one of the frames that are drawn */
    int plays;         /* of either; 0 for ever */

    /* Where its player or its decoder has got to, so that going through the frames is linear */
    pthread_mutex_t lock;
    void *state;
    void (*release_state)(void *state);
};

/* Returns NULL if memory ran out. */
struct pxl_pages *pxl_pages_new(void);
pixcl_status pxl_pages_add(struct pxl_pages *pages, struct pxl_page page, pixcl_error *err);

struct pxl_pages *pxl_pages_retain(struct pxl_pages *pages);
void pxl_pages_release(struct pxl_pages *pages);

#endif
