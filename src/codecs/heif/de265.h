/* libheif's usual decoder. It is called directly where it is installed, since libheif gives it only
 * one thread, and passes on none of the damage that it finds. */
#ifndef PXL_CODECS_HEIF_DE265_H
#define PXL_CODECS_HEIF_DE265_H

#include "base/blob.h"
#include "codecs/heif/planes.h"

struct pxl_hevc {
    struct pxl_blob coding, data; /* the body of its `hvcC` box, and its item's bytes */
    int longest_side;             /* that it may have */
};

bool pxl_has_de265(void);

/* `*decoder` holds the planes. Release it even after a failure. */
pixcl_status pxl_de265_decode(struct pxl_hevc picture, int threads, void **decoder,
                              struct pxl_planes *planes, pixcl_error *err);
void pxl_de265_release(void *decoder);

#endif
