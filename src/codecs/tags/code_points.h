/* Colours as formats that come from video describe them: by the code points of ITU-T H.273. */
#ifndef PXL_CODECS_TAGS_CODE_POINTS_H
#define PXL_CODECS_TAGS_CODE_POINTS_H

#include "graph/tags.h"

enum { PXL_UNSPECIFIED = 2 };
enum { PXL_SRGB_PRIMARIES = 1, PXL_BT2020_PRIMARIES = 9, PXL_P3_PRIMARIES = 12 };
enum { PXL_LINEAR_TRANSFER = 8, PXL_SRGB_TRANSFER = 13, PXL_PQ = 16, PXL_HLG = 18 };
enum { PXL_NO_MATRIX = 0, PXL_BT601_MATRIX = 6, PXL_BT2020_MATRIX = 9 };

struct pxl_code_points {
    int primaries, transfer;
};

static inline bool pxl_is_hdr(struct pxl_code_points points)
{
    return points.transfer == PXL_PQ || points.transfer == PXL_HLG;
}

/* For samples that are RGB in the full range. A profile that the tags have overrules the points,
 * unless those are HDR's. Returns a warning, or NULL. */
const char *pxl_take_code_points(struct pxl_tags *tags, struct pxl_code_points points);

/* Those to write, which are unspecified if only the profile can tell. It is to be written too,
 * unless they are HDR's. */
struct pxl_code_points pxl_code_points_of(const struct pxl_tags *tags);

#endif
