/* A ring of rows between the engine and a codec, which runs on a thread of its own so that
 * decoding, computing and encoding overlap. */
#ifndef PXL_ENGINE_PIPE_H
#define PXL_ENGINE_PIPE_H

#include <pthread.h>

#include "base/pool.h"
#include "graph/source.h"

/* Takes a picture's rows, from the top. */
struct pxl_writer {
    pixcl_status (*write)(struct pxl_writer *writer, const uint8_t *rows, size_t stride, int count,
                          pixcl_error *err);
};

/* Set one of `reader` and `writer`, and `ring`; the rest starts as zero. */
struct pxl_pipe {
    struct pxl_reader *reader;
    struct pxl_writer *writer;
    struct pxl_pixels ring;

    struct pxl_pool *pool;
    int engine_row, codec_row; /* each side is done with the rows above its own */
    bool threaded, stopping;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    pixcl_error error;
    double seconds; /* spent in the codec */
};

/* A small picture gets no thread, nor does any if the pool has only one. Then the codec runs inside
 * pxl_pipe_wait(). */
void pxl_pipe_start(struct pxl_pipe *pipe, struct pxl_pool *pool);

/* Waits until the rows up to `end` are decoded, or may be written. */
pixcl_status pxl_pipe_wait(struct pxl_pipe *pipe, int end, pixcl_error *err);

/* Says that the rows up to `end` are no longer needed, or are ready to encode. */
void pxl_pipe_release(struct pxl_pipe *pipe, int end);

/* Lets the codec reach the last row, so that damage below the rows that were used is found too. */
pixcl_status pxl_pipe_finish(struct pxl_pipe *pipe, pixcl_error *err);

/* Ends the thread, if there is one. The caller still owns the ring and the codec. */
void pxl_pipe_stop(struct pxl_pipe *pipe);

#endif
