/* The report's folder of pictures. Each file is named after its content, so no name is unsafe in a
 * URL or an archive, and a page from an earlier run cannot show another pair's picture. */
#ifndef PXL_DIFF_RUN_STORE_H
#define PXL_DIFF_RUN_STORE_H

#include "base/blob.h"

#define PXL_STORE_FOLDER "pixcl-pictures"

enum { PXL_DIGEST_DIGITS = 32, PXL_STORED_NAME_SIZE = 80 };

struct pxl_digest {
    char digits[PXL_DIGEST_DIGITS + 1];
};

struct pxl_digest pxl_digest_of(const void *bytes, size_t size);

/* The first two are in the order of the sides. */
enum pxl_stored_kind {
    PXL_STORED_BASELINE,
    PXL_STORED_TEST,
    PXL_STORED_OVERLAY,
    PXL_STORED_ORIGINAL, /* the test file itself, where that is not what is shown */
    PXL_STORED_KINDS
};

/* Relative to the report's folder. */
const char *pxl_stored_name(enum pxl_stored_kind kind, const struct pxl_digest *digest,
                            char name[PXL_STORED_NAME_SIZE]);

pixcl_status pxl_store(const char *report, enum pxl_stored_kind kind, struct pxl_blob file,
                       struct pxl_digest *digest, pixcl_error *err);

/* Reads the test file that has `digest`, as whichever kind it was stored. */
pixcl_status pxl_store_read_test(const char *report, const struct pxl_digest *digest,
                                 struct pxl_blob *file, pixcl_error *err);

/* Deletes an earlier run's files, and no others. */
pixcl_status pxl_store_clear(const char *report, pixcl_error *err);

#endif
