/* File descriptors as a process really gets them: closed, shared, or made non-blocking. */
#ifndef PXL_CODECS_FILES_DESCRIPTOR_H
#define PXL_CODECS_FILES_DESCRIPTOR_H

#include <sys/types.h>

#include "base/error.h"

/* Moves a descriptor out of the place of a closed standard stream, where messages would land in it.
 */
int pxl_above_streams(int descriptor);

/* As open() and dup(), with that care. */
int pxl_open(const char *path, int flags, mode_t mode);
int pxl_duplicate(int descriptor);

/* After a read or a write has failed: waits until it is worth trying again, or returns false. */
bool pxl_can_retry(int descriptor, bool writing);

/* Writes everything, at `offset` or, if that is negative, at the descriptor's own position. */
pixcl_status pxl_write_all(int descriptor, const void *bytes, size_t size, off_t offset,
                           pixcl_error *err);

#endif
