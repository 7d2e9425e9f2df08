/* Boxes, of which HEIF, AVIF and JPEG 2000 files are made: a size, four letters and a body, which
 * holds big-endian fields or more boxes. */
#ifndef PXL_CODECS_FILES_BOXES_H
#define PXL_CODECS_FILES_BOXES_H

#include "base/blob.h"
#include "base/text.h"
#include "codecs/files/input.h"

/* Reading past the end gives zeros, and sets `overran`. */
struct pxl_fields {
    struct pxl_blob rest;
    bool overran;
};

/* A number of up to eight bytes. */
uint64_t pxl_take_field(struct pxl_fields *fields, int size);
struct pxl_blob pxl_take_bytes(struct pxl_fields *fields, uint64_t size);

/* Takes the version and the flags with which many bodies start, and returns the version. */
static inline int pxl_take_version(struct pxl_fields *fields)
{
    return (int)(pxl_take_field(fields, 4) >> 24);
}

struct pxl_box {
    char type[5];
    struct pxl_blob body;
};

/* Returns false at the end, and for a box that overruns it. */
bool pxl_take_box(struct pxl_fields *fields, struct pxl_box *box);

static inline bool pxl_box_is(const struct pxl_box *box, const char *type)
{
    return strcmp(box->type, type) == 0;
}

/* The body of the first box along a path such as "mdia/hdlr". Its bytes are NULL if there is none.
 */
struct pxl_blob pxl_find_box(struct pxl_blob boxes, const char *path);

/* Reads the body of a file's next box of that type from `*offset` on, and moves past it. `body` is
 * replaced, with nothing if there is none; clear it even after a failure. */
pixcl_status pxl_read_box(const struct pxl_input *input, uint64_t *offset, const char *type,
                          struct pxl_blob *body, pixcl_error *err);

/* Whether a file starts with a list of brands that has one of `brands`, which are run together. */
bool pxl_has_brand(const char *start, size_t size, const char *brands);

/* EXIF in a box starts with the distance to its TIFF header. This drops all before that. */
void pxl_skip_exif_offset(struct pxl_blob *exif);

/* Writing. A box's beginning returns the mark for its end. */
void pxl_put_field(struct pxl_text *out, int size, uint64_t number);
void pxl_put_box(struct pxl_text *out, const char *type, const void *body, size_t size);
size_t pxl_begin_box(struct pxl_text *out, const char *type);
void pxl_end_box(struct pxl_text *out, size_t mark);

#endif
