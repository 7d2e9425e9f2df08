/* Codecs that run on a device, so that only compressed bytes cross the bus. They take a picture
 * whole: a source before the first band, and the sink after the last. Whatever a device
 * declines or has no room for is coded on the host, band by band. */
#ifndef PXL_ENGINE_DEVICE_CODECS_H
#define PXL_ENGINE_DEVICE_CODECS_H

#include "engine/bands.h"

/* For a source's buffer, or the sink's. */
bool pxl_device_may_code(const struct pxl_bands *bands, int buffer);

/* Whether any codec could, while no large source would gain from being decoded as the device
 * starts. */
bool pxl_codecs_suit_device(const struct pxl_bands *bands);

/* Decodes the sources that it can, and makes room for the sink's pixels. */
pixcl_status pxl_device_codecs_start(struct pxl_bands *bands, struct pxl_run *run,
                                     struct pxl_port_request request, pixcl_error *err);

/* After the last band: encodes the result, if the device is to. */
pixcl_status pxl_device_codecs_finish(const struct pxl_bands *bands, struct pxl_run *run,
                                      pixcl_error *err);

void pxl_device_codecs_close(struct pxl_bands *bands, struct pxl_cl_session *session);

#endif
