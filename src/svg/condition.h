/* The conditions of @media and @supports, for a screen whose user has stated no preference. */
#ifndef PXL_SVG_CONDITION_H
#define PXL_SVG_CONDITION_H

#include "svg/truth.h"

enum pxl_truth pxl_media_holds(const char *text);
enum pxl_truth pxl_supports_holds(const char *text);

#endif
