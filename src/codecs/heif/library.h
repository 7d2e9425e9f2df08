/* What reading and writing through libheif have in common. */
#ifndef PXL_CODECS_HEIF_LIBRARY_H
#define PXL_CODECS_HEIF_LIBRARY_H

/* Its header has declarations that are not prototypes. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
#include <libheif/heif.h>
#pragma GCC diagnostic pop

#include "base/library.h"

#define PXL_HEIF_PACKAGE "libheif1"

static inline pixcl_status pxl_heif_status(struct heif_error error, const char *failure,
                                           pixcl_error *err)
{
    if (error.code == heif_error_Ok)
        return PIXCL_OK;
    if (error.subcode == heif_suberror_Security_limit_exceeded)
        return pxl_fail(err, PIXCL_ERR_LIMIT, "%s: %s", failure, error.message);
    return error.code == heif_error_Memory_allocation_error
               ? pxl_out_of_memory(err)
               : pxl_fail(err, PIXCL_ERR_FORMAT, "%s: %s", failure, error.message);
}

#endif
