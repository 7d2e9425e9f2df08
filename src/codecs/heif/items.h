/* The items of a HEIF or AVIF file: its pictures, their tiles and helpers, and its tags. */
#ifndef PXL_CODECS_HEIF_ITEMS_H
#define PXL_CODECS_HEIF_ITEMS_H

#include "base/arena.h"
#include "codecs/files/boxes.h"
#include "codecs/pages.h"

#define pxl_bad_heif(err, what) pxl_fail(err, PIXCL_ERR_FORMAT, "the file is damaged: " what)

struct pxl_heif_item {
    uint32_t id;
    char type[5];
    bool is_xmp;
    bool is_helper; /* hidden, a tile, a thumbnail, or a map of alpha, depth or gain */
    bool is_premultiplied;
    const struct pxl_heif_item *alpha, *exif, *xmp; /* or NULL */

    /* Lists that lie in the `meta` box */
    struct pxl_blob inputs, properties, extents;
    int property_size; /* of an entry in its list */
    int method;        /* by which the extents are found */
    uint64_t base;     /* of their offsets */
};

/* Starts as {0}. */
struct pxl_heif {
    const struct pxl_input *input;
    struct pxl_arena arena;
    struct pxl_blob meta;
    uint64_t meta_offset;
    struct pxl_heif_item *items; /* in the order of their ids */
    struct pxl_box *properties;
    size_t item_count, property_count;
    const struct pxl_heif_item *primary;
    struct pxl_blob primary_id;               /* within `meta` */
    int id_size;                              /* in a list of inputs */
    int index_size, offset_size, length_size; /* in a list of extents */
};

/* Reads no pixels, but fails if any lie past the end. Free it even after a failure. */
pixcl_status pxl_heif_open(struct pxl_heif *file, const struct pxl_input *input, pixcl_error *err);
void pxl_heif_free(struct pxl_heif *file);

/* Adds the primary picture and then the others, with their ids as their offsets. */
pixcl_status pxl_heif_list(const struct pxl_heif *file, struct pxl_pages *pages, pixcl_error *err);

static inline bool pxl_heif_is(const struct pxl_heif_item *item, const char *type)
{
    return strcmp(item->type, type) == 0;
}

/* These give NULL where there is none. */
const struct pxl_heif_item *pxl_heif_item(const struct pxl_heif *file, uint64_t id);
const struct pxl_heif_item *pxl_heif_input(const struct pxl_heif *file,
                                           const struct pxl_heif_item *item, size_t index);
const struct pxl_box *pxl_heif_property(const struct pxl_heif *file,
                                        const struct pxl_heif_item *item, size_t index);

/* The body of the item's first property of a type that starts with `start`, or nothing. */
struct pxl_blob pxl_heif_find(const struct pxl_heif *file, const struct pxl_heif_item *item,
                              const char *type, const char *start);

/* Replaces `data`, which the caller clears even after a failure. */
pixcl_status pxl_heif_read(const struct pxl_heif *file, const struct pxl_heif_item *item,
                           struct pxl_blob *data, pixcl_error *err);

#endif
