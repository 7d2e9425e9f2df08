/* Images to files and to bytes. */
#ifndef PXL_OPS_FILES_SAVE_H
#define PXL_OPS_FILES_SAVE_H

#include "base/blob.h"
#include "ops/files/encode.h"
#include "ops/files/frames.h"

/* See pixcl_writer_new(). It borrows its path and its options. */
struct pxl_saver {
    struct pxl_target target;
    const char *path;         /* NULL for bytes */
    struct pxl_screen screen; /* which may be given a size */
    bool copies;              /* what it holds, since the caller may go on to change its pixels */
    pixcl_image *held;        /* the first picture, until it is known to be alone or not */
    int count;
};

/* The format of an output, whose `*path` is moved past any prefix. With no extension, or one that
 * is no format's, it is that of the file that `picture` came from. */
pixcl_status pxl_output_codec(const char **path, const pxl_picture *picture,
                              const struct pxl_codec **codec, pixcl_error *err);

/* With no path, the caller then sets the target's codec. Close it even after a failure. */
struct pxl_saver pxl_saver_begin(const char *path, const pixcl_arg *options, size_t option_count);
pixcl_status pxl_saver_add(struct pxl_saver *saver, pixcl_image *image, pixcl_error *err);

/* `file` receives the bytes, if there is no path. */
pixcl_status pxl_saver_finish(struct pxl_saver *saver, struct pxl_blob *file, pixcl_error *err);
void pxl_saver_close(struct pxl_saver *saver);

/* All of those, for one picture. */
pixcl_status pxl_save(pixcl_image *image, const char *path, const pixcl_arg *options,
                      size_t option_count, pixcl_error *err);
pixcl_status pxl_encode(pixcl_image *image, const char *format, const pixcl_arg *options,
                        size_t option_count, struct pxl_blob *file, pixcl_error *err);

#endif
