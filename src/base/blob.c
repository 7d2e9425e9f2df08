#include "base/blob.h"

#include <stdlib.h>

pixcl_status pxl_blob_set(struct pxl_blob *blob, const void *bytes, size_t size, pixcl_error *err)
{
    struct pxl_blob copy = {0};
    TRY(pxl_blob_append(&copy, bytes, size, err));
    free(blob->bytes);
    *blob = copy;
    return PIXCL_OK;
}

pixcl_status pxl_blob_append(struct pxl_blob *blob, const void *bytes, size_t size,
                             pixcl_error *err)
{
    if (size == 0)
        return PIXCL_OK;
    uint8_t *grown = realloc(blob->bytes, blob->size + size);
    if (!grown)
        return pxl_out_of_memory(err);
    memcpy(grown + blob->size, bytes, size);
    *blob = (struct pxl_blob){grown, blob->size + size};
    return PIXCL_OK;
}

void pxl_blob_clear(struct pxl_blob *blob)
{
    free(blob->bytes);
    *blob = (struct pxl_blob){0};
}

pixcl_status pxl_list_add(struct pxl_blob *list, const char *name, struct pxl_blob value,
                          pixcl_error *err)
{
    const size_t length = value.size ? strnlen((const char *)value.bytes, value.size) : 0;
    TRY(pxl_blob_append(list, name, strlen(name) + 1, err));
    TRY(pxl_blob_append(list, value.bytes, length, err));
    return pxl_blob_append(list, "", 1, err);
}

static const char *next_text(struct pxl_blob *rest)
{
    const uint8_t *text = rest->bytes, *end = rest->size ? memchr(text, '\0', rest->size) : NULL;
    if (end)
        *rest = pxl_blob_after(*rest, (size_t)(end + 1 - text));
    return end ? (const char *)text : NULL;
}

bool pxl_list_next(struct pxl_blob *rest, struct pxl_item *item)
{
    item->name = next_text(rest);
    item->value = next_text(rest);
    return item->value != NULL;
}
