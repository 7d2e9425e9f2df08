/* Files as wholes. */
#ifndef PXL_CODECS_FOLDERS_WHOLE_FILE_H
#define PXL_CODECS_FOLDERS_WHOLE_FILE_H

#include "base/blob.h"

/* Reads a regular file. A null byte follows its bytes, and the caller clears `file`. */
pixcl_status pxl_read_file(const char *path, struct pxl_blob *file, pixcl_error *err);

/* As pxl_write_file(), once its folders are made. */
pixcl_status pxl_place_file(const char *path, const void *bytes, size_t size, pixcl_error *err);

/* Whether both are regular files with the same content. */
bool pxl_same_bytes(const char *a, const char *b);

#endif
