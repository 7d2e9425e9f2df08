#include "graph/tags.h"

#include <stdlib.h>
#include <string.h>

struct shared_tags {
    struct pxl_metadata metadata;
    struct pxl_tags tags;
    uint8_t bytes[];
};

void pxl_tags_set_density(struct pxl_tags *tags, double x, double y, double unit)
{
    const double inch = unit == PXL_PER_INCH ? 1 : unit == PXL_PER_CENTIMETRE ? 2.54 : 0;
    if (inch > 0 && x > 0 && y > 0 && x + y < 1e7) {
        tags->x_dpi = x * inch;
        tags->y_dpi = y * inch;
    }
}

void pxl_tags_free(struct pxl_tags *tags)
{
    for (int i = 0; i < PXL_TAG_BLOBS; i++)
        pxl_blob_clear(&tags->blobs[i]);
}

const struct pxl_tags *pxl_tags_of(const pxl_picture *picture)
{
    static const struct pxl_tags none;
    return picture->metadata ? &((const struct shared_tags *)picture->metadata)->tags : &none;
}

static void release(void *metadata)
{
    pxl_picture_release(&(pxl_picture){.metadata = metadata});
}

pxl_picture pxl_tagged(struct pxl_builder *b, pxl_picture picture, const struct pxl_tags *tags)
{
    size_t size = 0;
    for (int i = 0; i < PXL_TAG_BLOBS; i++)
        size += tags->blobs[i].size;
    struct shared_tags *shared = malloc(sizeof *shared + size);
    if (!shared) {
        pxl_refuse_memory(b);
        return picture;
    }
    shared->metadata.references = 1;
    shared->tags = *tags;
    uint8_t *next = shared->bytes;
    for (int i = 0; i < PXL_TAG_BLOBS; i++) {
        struct pxl_blob *blob = &shared->tags.blobs[i];
        blob->bytes = blob->size ? memcpy(next, blob->bytes, blob->size) : NULL;
        next += blob->size;
    }
    if (pxl_hold(b, release, shared))
        picture.metadata = &shared->metadata;
    return picture;
}
