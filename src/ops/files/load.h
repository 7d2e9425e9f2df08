/* Pictures from files. Only the header is read now; the pixels are decoded when a job needs them.
 */
#ifndef PXL_OPS_FILES_LOAD_H
#define PXL_OPS_FILES_LOAD_H

#include "graph/picture.h"

/* The options of pixcl_image_load_with(). */
struct pxl_reading {
    double density;
    bool as_stored;
    bool is_one_of_many; /* as for pxl_input_open_one_of_many() */
};

/* As pixcl_image_load(). A refusal names the file. */
pxl_picture pxl_load_path(struct pxl_builder *b, const char *path);
pxl_picture pxl_load_path_with(struct pxl_builder *b, const char *path, struct pxl_reading reading);

/* As pixcl_image_decode(). */
pxl_picture pxl_load_bytes(struct pxl_builder *b, const void *bytes, size_t size);
pxl_picture pxl_load_bytes_with(struct pxl_builder *b, const void *bytes, size_t size,
                                struct pxl_reading reading);

/* The same with no copy, for bytes that outlast the builder and all that is made in it. */
pxl_picture pxl_load_lent_bytes(struct pxl_builder *b, const void *bytes, size_t size);

/* As pixcl_image_page_count() and pixcl_image_page(). */
int pxl_page_count(const pxl_picture *picture);
pxl_picture pxl_load_page(struct pxl_builder *b, pxl_picture picture, int index);

#endif
