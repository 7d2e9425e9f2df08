/* All of a job's ports, and the rows of them that each band needs. */
#ifndef PXL_ENGINE_PORTS_H
#define PXL_ENGINE_PORTS_H

#include "engine/bands.h"

/* Starts as {0}. */
struct pxl_ports {
    const struct pxl_bands *bands;
    struct pxl_port_request request;
    struct pxl_open_port *items; /* the sink's, and then the sources' */
    int count;
    struct pxl_pixels *buffers; /* for the band that was acquired last */
    bool failed;                /* in a codec, so that another executor would not help */
};

/* Close them even after a failure. */
pixcl_status pxl_ports_open(struct pxl_ports *ports, const struct pxl_bands *bands,
                            struct pxl_port_request request, pixcl_error *err);

static inline bool pxl_ports_are_open(const struct pxl_ports *ports)
{
    return ports->count > 0;
}

/* Opens anew, from the band `index` on, the sources whose pixels a device held and no longer does.
 */
pixcl_status pxl_ports_reopen(struct pxl_ports *ports, int index, pixcl_error *err);

/* Each of these calls its namesake in every port. The sink may narrow a band that is acquired. */
pixcl_status pxl_ports_attach(struct pxl_ports *ports, struct pxl_run *run, pixcl_error *err);
pixcl_status pxl_ports_acquire(struct pxl_ports *ports, int index, struct pxl_band *band,
                               pixcl_error *err);
void pxl_ports_release(struct pxl_ports *ports, int index);
pixcl_status pxl_ports_finish(struct pxl_ports *ports, pixcl_error *err);

/* They may then be opened again. */
void pxl_ports_close(struct pxl_ports *ports);

#endif
