/* EXIF, which is a small TIFF file without pixels. Only the entries of its four directories are
 * read and written again, so no thumbnail comes along, wherever it lay. */
#ifndef PXL_CODECS_TAGS_EXIF_H
#define PXL_CODECS_TAGS_EXIF_H

#include "codecs/tags/ifd.h"
#include "graph/tags.h"

enum pxl_exif_directory {
    PXL_EXIF_IMAGE,
    PXL_EXIF_CAMERA,
    PXL_EXIF_GPS,
    PXL_EXIF_INTEROP,
    PXL_EXIF_DIRECTORIES
};

/* Starts as {0}; free its arena. Every entry is loaded, and none points to a directory. */
struct pxl_exif {
    struct pxl_arena arena;
    bool big_endian;
    struct pxl_ifd directories[PXL_EXIF_DIRECTORIES];
    uint64_t offsets[PXL_EXIF_DIRECTORIES]; /* that they were read at, or 0 */
    bool is_damaged;                        /* a part of it was passed over */
};

/* From a file's EXIF, with or without the label that some writers put first. */
pixcl_status pxl_exif_parse(struct pxl_exif *exif, struct pxl_blob bytes, pixcl_error *err);

/* From the directory at `offset` of a TIFF file, without the tags that say how its pixels lie. */
pixcl_status pxl_exif_read(struct pxl_exif *exif, const struct pxl_ifd_file *file, uint64_t offset,
                           pixcl_error *err);

/* Replaces `bytes`, with nothing if there is no entry. `word` is 4, or 8 for BigTIFF's form.
 * `offsets`, unless NULL, receives where each directory lies, or 0. */
pixcl_status pxl_exif_write(const struct pxl_exif *exif, int word, struct pxl_blob *bytes,
                            uint64_t offsets[PXL_EXIF_DIRECTORIES], pixcl_error *err);

/* These give 0 and "" for a tag that is absent. */
double pxl_exif_number(const struct pxl_exif *exif, enum pxl_exif_directory directory, unsigned tag,
                       unsigned index);
const char *pxl_exif_text(const struct pxl_exif *exif, enum pxl_exif_directory directory,
                          unsigned tag);

void pxl_exif_remove(struct pxl_exif *exif, enum pxl_exif_directory directory, unsigned tag);

/* Replaces or adds an entry of `count` zeros for the caller to fill; NULL if memory ran out. */
struct pxl_ifd_entry *pxl_exif_add(struct pxl_exif *exif, enum pxl_exif_directory directory,
                                   struct pxl_ifd_entry entry);

typedef pixcl_status pxl_exif_edit_fn(struct pxl_exif *exif, const void *user, pixcl_error *err);

/* Parses `bytes`, has `edit` change them, and writes them again. */
pixcl_status pxl_exif_edit(struct pxl_blob *bytes, pxl_exif_edit_fn *edit, const void *user,
                           pixcl_error *err);

/* exif_refresh.c */

/* Whether a tag ties pixels to the ground, as GeoTIFF's and RPC's do. */
bool pxl_ties_to_ground(unsigned tag);

/* Whether a description holds the layout of a TIFF's pixels, as ImageJ's and OME's do. */
bool pxl_describes_layout(const char *description);

/* Makes it true of an upright picture, and takes out whatever could show another. */
void pxl_exif_refresh(struct pxl_exif *exif, const struct pxl_facts *facts);

#endif
