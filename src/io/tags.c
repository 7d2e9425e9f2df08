#include "io/tags.h"

#include <stdlib.h>
#include <string.h>

struct shared_tags {
    struct pxl_metadata metadata;
    struct pxl_tags tags;
    uint8_t bytes[];
};

pixcl_status pxl_blob_set(struct pxl_blob *blob, const void *bytes, size_t size, pixcl_error *err)
{
    uint8_t *copy = size ? malloc(size) : NULL;
    if (size && !copy)
        return pxl_out_of_memory(err);
    if (copy)
        memcpy(copy, bytes, size);
    free(blob->bytes);
    *blob = (struct pxl_blob){copy, size};
    return PIXCL_OK;
}

void pxl_blob_clear(struct pxl_blob *blob)
{
    free(blob->bytes);
    *blob = (struct pxl_blob){0};
}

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
    pxl_blob_clear(&tags->icc);
    pxl_blob_clear(&tags->xmp);
    pxl_blob_clear(&tags->exif);
}

const struct pxl_tags *pxl_tags_of(const pxl_picture *picture)
{
    static const struct pxl_tags none;
    return picture->metadata ? &((const struct shared_tags *)picture->metadata)->tags : &none;
}

static void destroy(struct pxl_metadata *metadata)
{
    free(metadata);
}

static void release(void *metadata)
{
    pxl_picture_release(&(pxl_picture){.metadata = metadata});
}

pxl_picture pxl_tagged(struct pxl_builder *b, pxl_picture picture, const struct pxl_tags *tags)
{
    struct shared_tags *shared =
        malloc(sizeof *shared + tags->icc.size + tags->xmp.size + tags->exif.size);
    if (!shared) {
        pxl_refuse(b, PIXCL_ERR_MEMORY, "out of memory");
        return picture;
    }
    shared->metadata = (struct pxl_metadata){.references = 1, .destroy = destroy};
    shared->tags = *tags;
    struct pxl_blob *blobs[] = {&shared->tags.icc, &shared->tags.xmp, &shared->tags.exif};
    uint8_t *next = shared->bytes;
    for (int i = 0; i < COUNT(blobs); i++) {
        blobs[i]->bytes = blobs[i]->size ? memcpy(next, blobs[i]->bytes, blobs[i]->size) : NULL;
        next += blobs[i]->size;
    }
    if (pxl_hold(b, release, shared))
        picture.metadata = &shared->metadata;
    return picture;
}
