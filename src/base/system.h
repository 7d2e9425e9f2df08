/* What operating systems do each in their own way. Another system needs only its own file in
 * system/, and the rest of pixcl keeps to POSIX. */
#ifndef PXL_BASE_SYSTEM_H
#define PXL_BASE_SYSTEM_H

#include <stdio.h>
#include <sys/types.h>

#include "base/common.h"

/* Those that the process may run on, but no more than its CPU quota pays for. */
int pxl_processor_count(void);

/* False if the machine plainly has no GPU. This loads no driver. */
bool pxl_shows_gpu(void);
extern const char pxl_opencl_library[], pxl_cuda_library[];

/* Hints, which may do nothing: that memory should get large pages, and that part of a file will
 * soon be synced. */
void pxl_advise_large_pages(void *memory, size_t size);
void pxl_advise_sync(int descriptor, uint64_t offset, uint64_t size);

/* For a program, and not a library: has the allocator keep what is freed, within limits. Each band
 * would otherwise fault the same scratch memory in again. */
void pxl_keep_freed_memory(void);

/* The text of an errno value, which lasts as long as `room`. */
const char *pxl_errno_text(int number, char *room, size_t size);

/* Opens a file in `folder` that has no name, and so vanishes with its process; or returns -1. */
int pxl_open_unnamed(const char *folder, mode_t mode);
bool pxl_give_name(int unnamed, const char *path);

/* Claims room for a file's first `size` bytes. Returns false, with errno set, if there is none. */
bool pxl_reserve(int descriptor, off_t size);

/* Gives a file the ACL and extended attributes of the one at `from`. Returns false if it now lacks
 * any that decide who may use it. */
bool pxl_copy_attributes(const char *from, int to);

/* Whether `path` names an open descriptor, as /dev/fd/2 does. `*own` receives its number if it is
 * this process's, and else -1. */
bool pxl_names_descriptor(const char *path, int *own);

/* Puts a stream in the place of stdin, stdout or stderr that uses these functions on `cookie`. */
void pxl_replace_stream(int number, void *cookie, ssize_t (*read)(void *, char *, size_t),
                        ssize_t (*write)(void *, const char *, size_t));

#endif
