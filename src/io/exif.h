/* EXIF, which is a small TIFF file without pixels. It is edited in place, since laying it out again
 * would break the offsets inside camera makers' notes. Whatever is malformed counts as absent. */
#ifndef PXL_IO_EXIF_H
#define PXL_IO_EXIF_H

#include "io/input.h"
#include "io/tags.h"

enum { PXL_EXIF_HEADER_BYTES = 8 };

/* The tags of the first directory that hold text, ending with 0. */
extern const uint16_t pxl_exif_text_tags[];

/* Removes the label that some writers put first, and clears a blob that is not EXIF at all. */
void pxl_exif_tidy(struct pxl_blob *exif);

static inline bool pxl_exif_is_big_endian(struct pxl_blob exif)
{
    return exif.size && exif.bytes[0] == 'M';
}

/* A tag of the first directory, or else 0 or NULL. */
double pxl_exif_number(struct pxl_blob exif, unsigned tag);
const char *pxl_exif_text(struct pxl_blob exif, unsigned tag);

/* Makes it describe an upright picture of this size, and erases its thumbnail, which would go on
 * showing what was cropped or blurred away. */
void pxl_exif_refresh(struct pxl_blob *exif, int width, int height);

/* Collects the EXIF that a TIFF file keeps among its own tags. It finds none in BigTIFF. */
pixcl_status pxl_exif_from_tiff(const struct pxl_input *input, struct pxl_blob *exif,
                                pixcl_error *err);

#endif
