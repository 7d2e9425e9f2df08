/* EXIF's fields by name and as text, in ImageMagick's form: "Canon", "1/250", "51/1,30/1,26/1". */
#ifndef PXL_CODECS_TAGS_EXIF_FIELDS_H
#define PXL_CODECS_TAGS_EXIF_FIELDS_H

#include "codecs/tags/exif.h"

/* What stands before a field's name among other names. */
#define PXL_EXIF_PREFIX "exif:"

/* Gives a field's usual name, or refuses one that no field has. */
pixcl_status pxl_exif_name(const char *name, const char **usual, pixcl_error *err);

/* Adds the fields whose names match `pattern` to a list, each with the prefix. */
pixcl_status pxl_exif_list(struct pxl_blob bytes, const char *pattern, struct pxl_blob *list,
                           pixcl_error *err);

/* NULL removes the field. A fraction may also be given as a decimal. */
pixcl_status pxl_exif_set(struct pxl_exif *exif, const char *name, const char *text,
                          pixcl_error *err);

#endif
