/* What a HEIF or AVIF picture's crops, turns and mirrorings come to, in whatever order they come.
 */
#ifndef PXL_CODECS_HEIF_VIEW_H
#define PXL_CODECS_HEIF_VIEW_H

#include "codecs/codec.h"

/* Starts as {rect} with the stored picture's. */
struct pxl_heif_view {
    struct pxl_rect rect; /* of the stored pixels that are shown */
    bool is_transposed;
    bool is_reversed[2]; /* along x and y as they are shown */
};

/* These take the fields of the boxes `irot`, `imir` and `clap`. */
void pxl_heif_turn(struct pxl_heif_view *view, unsigned quarters);
void pxl_heif_mirror(struct pxl_heif_view *view, unsigned axis);
pixcl_status pxl_heif_crop(struct pxl_heif_view *view, const uint32_t fields[8], pixcl_error *err);

/* Sets the header's size and orientation, which overrules EXIF's. The limit on pixels will see only
 * that size, so this refuses to decode far more. */
pixcl_status pxl_heif_describe(const struct pxl_heif_view *view, double decoded_pixels,
                               struct pxl_header *header, pixcl_error *err);

/* What puts an orientation upright: a turn, and then perhaps a mirroring from left to right. */
struct pxl_heif_turn {
    uint8_t quarters;
    bool mirrors;
};

struct pxl_heif_turn pxl_heif_turn_for(enum pxl_orientation orientation);

#endif
