/* Types of the settings that several formats have. */
#ifndef PXL_CODECS_SETTINGS_H
#define PXL_CODECS_SETTINGS_H

#include "params/param.h"

/* A boolean whose default depends on the picture, or on other settings. It may also be spelled on,
 * off, yes or no. */
enum pxl_switch { PXL_UNSET, PXL_OFF, PXL_ON };
extern const struct pxl_type pxl_switch;

/* An integer, which may end in '%'. */
extern const struct pxl_type pxl_quality;

#endif
