/* A stream: passes that run together, tile by tile, handing rows on through rings. Only the last,
 * its root, writes a whole buffer. */
#ifndef PXL_CPU_STREAM_H
#define PXL_CPU_STREAM_H

#include "cpu/direct.h"
#include "graph/executor.h"

struct pxl_stream {
    struct pxl_pool *pool;
    enum pxl_isa isa;
    const struct pxl_plan *plan;
    const struct pxl_pixels *buffers;
    const int *passes; /* in order, ending with the root */
    int pass_count;
    struct pxl_rect area;
    int tile_width, tile_height;
    int64_t *totals;
    const struct pxl_direct *direct; /* NULL unless that is how its one pass runs */
    struct pxl_watch watch;          /* may be {0} */
};

pixcl_status pxl_stream_run(const struct pxl_stream *stream, pixcl_error *err);

#endif
