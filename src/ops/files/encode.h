/* One picture, fitted to a format and given to its encoder. */
#ifndef PXL_OPS_FILES_ENCODE_H
#define PXL_OPS_FILES_ENCODE_H

#include "codecs/codec.h"

struct pxl_target {
    const struct pxl_codec *codec;
    const pixcl_arg *options;
    size_t option_count;
    struct pxl_output output;
    struct pxl_book *book; /* if the picture is one of several */
    bool input_failed;     /* so that the output is not to blame */
};

pixcl_status pxl_encode_picture(pixcl_image *image, struct pxl_target *target, pixcl_error *err);

/* The options: the ones that formats share, and then each format's own, so a name may come
 * again. NULL past the last. */
const struct pxl_param *pxl_save_param(int index);
const struct pxl_param *pxl_find_save_param(const char *name);

#endif
