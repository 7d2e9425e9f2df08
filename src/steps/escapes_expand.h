/* Escapes within an inquiry that has been started. */
#ifndef PXL_STEPS_ESCAPES_EXPAND_H
#define PXL_STEPS_ESCAPES_EXPAND_H

#include "steps/escapes_inquiry.h"

/* As pxl_expand_escapes(). */
void pxl_say_expanded(struct pxl_inquiry *q, const char *format);

#endif
