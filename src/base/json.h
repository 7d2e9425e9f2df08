/* Building JSON with cJSON, with one check for memory at the end. */
#ifndef PXL_BASE_JSON_H
#define PXL_BASE_JSON_H

#include <cJSON.h>

#include "base/error.h"

struct pxl_json {
    cJSON *root; /* an object */
    bool failed;
};

struct pxl_json pxl_json_new(void);

/* Each adds to the object `parent`, or to the array `parent` if `name` is NULL. */
cJSON *pxl_json_object(struct pxl_json *json, cJSON *parent, const char *name);
cJSON *pxl_json_array(struct pxl_json *json, cJSON *parent, const char *name);
void pxl_json_text(struct pxl_json *json, cJSON *parent, const char *name,
                   const char *text_or_null);
void pxl_json_number(struct pxl_json *json, cJSON *parent, const char *name, double number);
void pxl_json_bool(struct pxl_json *json, cJSON *parent, const char *name, bool truth);

/* Frees the tree, and gives its text. */
pixcl_status pxl_json_finish(struct pxl_json *json, char **text, pixcl_error *err);

#endif
