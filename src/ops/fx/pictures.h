/* What an expression reads from a picture. */
#ifndef PXL_OPS_FX_PICTURES_H
#define PXL_OPS_FX_PICTURES_H

#include "graph/picture.h"
#include "ops/fx/words.h"

/* An expression is evaluated for each channel, and for all of them as one. */
enum { PXL_FX_OVERALL = PXL_A + 1, PXL_FX_LANES };

/* A picture, and whatever has been computed of it. */
struct pxl_fx_picture {
    pxl_picture picture; /* straight */
    pixcl_statistics *statistics;
};

/* Any property but those of the list. */
double pxl_fx_property(struct pxl_builder *b, struct pxl_fx_picture *of,
                       enum pxl_fx_property property, int lane);

/* These interpolate between pixels, and repeat the edge. The first computes its result now, and
 * weights colour by alpha. */
void pxl_fx_pixel_now(struct pxl_builder *b, const pxl_picture *picture, double x, double y,
                      double out[4]);
void pxl_fx_pixel_at(struct pxl_builder *b, const pxl_picture *picture, pxl_value x, pxl_value y,
                     pxl_value out[4]);

/* The pixel at a fixed offset, for each of `area`. Unlike the above, it lets rows stream. */
void pxl_fx_pixel_near(struct pxl_builder *b, const pxl_picture *picture, double dx, double dy,
                       struct pxl_rect area, pxl_value out[4]);

#endif
