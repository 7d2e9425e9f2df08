/* File names and messages made safe to put in JSON, in XML and on a terminal. */
#ifndef PXL_BASE_PRINTABLE_H
#define PXL_BASE_PRINTABLE_H

#include "base/json.h"

/* A copy that is valid UTF-8 without control characters, which the caller frees; or NULL. */
char *pxl_printable(const char *text);

/* As pxl_json_text(), with such a copy. */
void pxl_json_printable(struct pxl_json *json, cJSON *parent, const char *name,
                        const char *text_or_null);

#endif
