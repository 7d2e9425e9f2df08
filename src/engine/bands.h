/* Cutting a job into bands of whole rows, so that its memory follows the width and not the area. */
#ifndef PXL_ENGINE_BANDS_H
#define PXL_ENGINE_BANDS_H

#include "engine/context.h"
#include "engine/sink.h"

struct pxl_bands {
    const struct pxl_plan *plan;
    struct pxl_sink *sink;
    struct pxl_rect *regions; /* scratch, one for each buffer */
    /* For each buffer: the pixels that a device has decoded or is to encode, or none. */
    struct pxl_pixels *coded_on_device;
    int64_t coded_bytes; /* that are reserved for those */
    int rows, count;
    bool are_for_cpu; /* as they were cut */
};

/* Returns false if memory ran out. */
bool pxl_bands_init(struct pxl_bands *bands, const struct pxl_plan *plan, struct pxl_sink *sink,
                    struct pxl_arena *arena);

/* Of a source's buffer, or of the last pass's, which is the sink's. */
const struct pxl_pixels *pxl_end_pixels(const struct pxl_bands *bands, int buffer);
struct pxl_coding pxl_end_coding(const struct pxl_bands *bands, int buffer);

/* Whether any codec is left to the host. */
bool pxl_bands_have_codec(const struct pxl_bands *bands);

/* Makes them as short as suits the executor, or as their halos allow. */
void pxl_bands_cut(struct pxl_bands *bands, const pixcl_context *context, bool for_device);

struct pxl_rect pxl_band_area(const struct pxl_bands *bands, int index);

#endif
