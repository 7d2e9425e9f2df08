/* Matching a colour with some tolerance, as ImageMagick's -fuzz does. */
#ifndef PXL_OPS_CORE_FUZZ_H
#define PXL_OPS_CORE_FUZZ_H

#include "color/color.h"

/* The parameter type of a double that is a share of full scale. It is given as a percentage, such
 * as "5%", or as a number of which 65535 is full scale. */
extern const struct pxl_type pxl_fuzz;

/* The parameter of the steps that obey -fuzz, for a field `double fuzz`. */
#define PXL_FUZZ_PARAM(type)                                                              \
    {                                                                                     \
        "fuzz", &pxl_fuzz, offsetof(type, fuzz),                                          \
            .initial = "0", .setting = "-fuzz",                                           \
            .help = "How far colours may differ and still match: a percentage, or up to " \
                    "65535"                                                               \
    }

/* 1 where the picture is within `fuzz` of `color`, and 0 elsewhere. The distance counts alpha in
 * full, and the mean of the colour channels as far as both are opaque. */
pxl_value pxl_matches(struct pxl_builder *b, pxl_picture picture, struct pxl_rgba color,
                      double fuzz);

/* A colour that was converted to a picture's profile lies between its code values. Widens `fuzz` to
 * reach the nearest. */
double pxl_fuzz_for_named(const pxl_picture *picture, struct pxl_rgba color, double fuzz);

#endif
