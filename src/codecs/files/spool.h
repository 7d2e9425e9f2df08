/* Bytes that an encoder puts aside until it has seen the whole picture. The first are held in
 * memory and the rest in a file with no name, so that memory does not grow with the picture. */
#ifndef PXL_CODECS_FILES_SPOOL_H
#define PXL_CODECS_FILES_SPOOL_H

#include <pthread.h>

#include "base/error.h"

struct pxl_spool {
    pthread_mutex_t lock;
    uint8_t *memory;
    size_t room, used;
    int file; /* -1 until it is needed, or if there can be none */
    bool has_tried_file;
    uint64_t file_size;
};

/* Where some bytes were put: at `bytes`, or else in the file. Free `own`, which is set if neither
 * had room. */
struct pxl_spooled {
    uint8_t *bytes, *own;
    uint64_t offset;
    size_t size;
};

/* `most` bounds all that will be put. Close it even after a failure. */
pixcl_status pxl_spool_open(struct pxl_spool *spool, uint64_t most, pixcl_error *err);
void pxl_spool_close(struct pxl_spool *spool);

/* Any number of threads may call these at once. The second points `*bytes` at them, which it reads
 * into `room` if need be. */
pixcl_status pxl_spool_put(struct pxl_spool *spool, const uint8_t *bytes, size_t size,
                           struct pxl_spooled *spooled, pixcl_error *err);
pixcl_status pxl_spool_get(const struct pxl_spool *spool, const struct pxl_spooled *spooled,
                           uint8_t *room, const uint8_t **bytes, pixcl_error *err);

#endif
