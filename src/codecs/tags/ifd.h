/* The directories that TIFF, BigTIFF and EXIF are made of. Whatever is malformed counts as absent.
 */
#ifndef PXL_CODECS_TAGS_IFD_H
#define PXL_CODECS_TAGS_IFD_H

#include "base/arena.h"
#include "base/blob.h"
#include "codecs/files/input.h"

struct pxl_ifd_file {
    const struct pxl_input *input;
    bool big_endian;
    int word; /* the bytes of an offset: 4, or 8 in BigTIFF */
    uint64_t first;
};

struct pxl_ifd_entry {
    uint16_t tag, type;
    uint64_t count;
    uint64_t offset; /* of its value in the file, which may lie inside the entry */
    uint8_t *value;  /* in the file's byte order; NULL until it is loaded */
};

struct pxl_ifd {
    struct pxl_ifd_entry *entries;
    int count;
    uint64_t next;
    bool is_whole; /* it is there, with all the entries that it claims */
};

/* Returns false if the input has no TIFF header. */
bool pxl_ifd_open(const struct pxl_input *input, struct pxl_ifd_file *file);

/* Loads the values that fit an entry. */
pixcl_status pxl_ifd_read(const struct pxl_ifd_file *file, uint64_t offset, struct pxl_arena *arena,
                          struct pxl_ifd *ifd, pixcl_error *err);

/* The bytes of an entry's value; 0 for an unknown type. */
uint64_t pxl_ifd_size(const struct pxl_ifd_entry *entry);

struct pxl_ifd_entry *pxl_ifd_find(const struct pxl_ifd *ifd, unsigned tag);

/* An unsigned integer or a fraction among a loaded entry's values; else 0, even for NULL. */
double pxl_ifd_number(const struct pxl_ifd_entry *entry, unsigned index, bool big_endian);

#endif
