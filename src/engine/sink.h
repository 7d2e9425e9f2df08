/* Where a goal's results go: the caller's memory, memory of their own, an encoder or totals. */
#ifndef PXL_ENGINE_SINK_H
#define PXL_ENGINE_SINK_H

#include "graph/executor.h"

struct pxl_sink {
    /* These three are as a source's. The engine sets the layout and the rectangle. */
    struct pxl_pixels pixels;
    struct pxl_coding coding;
    pixcl_status (*open)(struct pxl_sink *sink, const struct pxl_port_request *request,
                         struct pxl_port **port, pixcl_error *err);
    void *state;
    struct pxl_writer *writer; /* of an encoder's sink */

    int64_t *totals;      /* receives pxl_totals_length() numbers, if the goal has tallies */
    bool prefers_device;  /* later jobs will read it where it is */
    bool stays_on_device; /* and it needs no copy on the host */

    /* Set by a sink that starts as zero, and can tell from the sources where the goal is zero. It
     * narrows the band's one part to those that are worth computing. `regions` is what is held of
     * each buffer. */
    void (*narrow)(struct pxl_sink *sink, const struct pxl_plan *plan,
                   const struct pxl_rect *regions, struct pxl_band *band);
};

/* Either may be NULL, for a goal that has no use for it. */
struct pxl_sink pxl_memory_sink(const struct pxl_pixels *pixels, int64_t *totals);

/* Holds the result where it is computed, and `with_host_copy` on the host in any case, so that it
 * outlasts a device. Free its `pixels` afterwards, even after a failure. */
struct pxl_sink pxl_keeping_sink(bool with_host_copy);

#endif
