/* The named texts among a picture's tags. Names are compared in any letter case. */
#ifndef PXL_CODECS_TAGS_TEXTS_H
#define PXL_CODECS_TAGS_TEXTS_H

#include "base/blob.h"

/* The text that remembers an orientation which is no longer to be written, for -auto-orient. No
 * file can have this name, and none is given it. */
#define PXL_DROPPED_ORIENTATION ""

int pxl_compare_names(const char *a, const char *b);

static inline bool pxl_same_name(const char *a, const char *b)
{
    return pxl_compare_names(a, b) == 0;
}

/* Whether a name fits a pattern with a shell's *, ? and []. */
bool pxl_name_matches(const char *pattern, const char *name);

/* The last value of that name, or NULL. */
const char *pxl_texts_find(struct pxl_blob texts, const char *name);

/* Closes up the texts that stay. */
void pxl_texts_filter(struct pxl_blob *texts, bool (*stays)(struct pxl_item text, const void *user),
                      const void *user);

/* Replaces all of that name by `value`, or by nothing if that is NULL. */
pixcl_status pxl_texts_set(struct pxl_blob *texts, const char *name, const char *value,
                           pixcl_error *err);

static inline struct pxl_blob pxl_blob_of_text(const char *text)
{
    return (struct pxl_blob){(uint8_t *)text, strlen(text)};
}

#endif
