/* What -set and its like say of the images in a list. */
#ifndef PXL_STEPS_PROPERTIES_H
#define PXL_STEPS_PROPERTIES_H

#include "steps/script.h"

/* -set NAME VALUE and +set NAME */
void pxl_script_set(struct pxl_script *s, const char *const *words);

/* `text` is NULL to take the property away. Its escapes are replaced for each image. */
void pxl_script_set_property(struct pxl_script *s, struct pxl_range range, const char *name,
                             const char *text);

/* `text` is "X" or "XxY" in the setting -units, or NULL for no change. */
void pxl_script_set_density(struct pxl_script *s, struct pxl_range range, const char *text);

#endif
