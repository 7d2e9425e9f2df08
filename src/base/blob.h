/* Bytes with a size, and lists of named texts in them. */
#ifndef PXL_BASE_BLOB_H
#define PXL_BASE_BLOB_H

#include <string.h>

#include "base/error.h"

struct pxl_blob {
    uint8_t *bytes;
    size_t size;
};

/* No tag of any format is read past this size. */
enum { PXL_MAX_TAG_BYTES = 1 << 26 };

/* These are for a blob that owns its bytes, and starts as {0}. */
pixcl_status pxl_blob_set(struct pxl_blob *blob, const void *bytes, size_t size, pixcl_error *err);
pixcl_status pxl_blob_append(struct pxl_blob *blob, const void *bytes, size_t size,
                             pixcl_error *err);
void pxl_blob_clear(struct pxl_blob *blob);

/* What is left after `count` bytes, which may be nothing. */
static inline struct pxl_blob pxl_blob_after(struct pxl_blob blob, size_t count)
{
    return count < blob.size ? (struct pxl_blob){blob.bytes + count, blob.size - count}
                             : (struct pxl_blob){0};
}

static inline bool pxl_blob_starts(struct pxl_blob blob, const void *start, size_t size)
{
    return size <= blob.size && memcmp(blob.bytes, start, size) == 0;
}

static inline bool pxl_blob_holds(struct pxl_blob blob, const char *text)
{
    return blob.size && memmem(blob.bytes, blob.size, text, strlen(text));
}

/* A list is names and values in turn, each ending with a null byte. */
struct pxl_item {
    const char *name, *value;
};

/* The value ends at its first null byte, if it has one. */
pixcl_status pxl_list_add(struct pxl_blob *list, const char *name, struct pxl_blob value,
                          pixcl_error *err);

/* Takes the first item off `rest`, or returns false if there is none. */
bool pxl_list_next(struct pxl_blob *rest, struct pxl_item *item);

#endif
