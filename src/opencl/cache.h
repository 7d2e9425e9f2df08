/* Files under $XDG_CACHE_HOME/pixcl. The cache is disposable: whatever goes wrong with it, the only
 * effect is that an entry is not found. So processes share it with no lock. */
#ifndef PXL_OPENCL_CACHE_H
#define PXL_OPENCL_CACHE_H

#include "opencl/devices.h"

/* Past this many bytes, the entries that have gone unused for longest are removed. */
enum { PXL_CACHE_LIMIT = 128 << 20 };

/* A hash in two halves: one names the file, and the other is checked inside it. */
struct pxl_cache_key {
    uint64_t name, check;
    bool lasting; /* a small entry that is never removed to make room */
};

/* The key of `text`, for this version of pixcl on this platform, device and driver. */
struct pxl_cache_key pxl_cache_key(const struct pxl_cl_device *device, const char *options,
                                   const char *text);

/* The entry's bytes, which the caller frees; or NULL. */
void *pxl_cache_read(struct pxl_cache_key key, size_t *size);

/* Makes the folder, and returns whether an entry could be written there. */
bool pxl_cache_is_writable(void);

void pxl_cache_write(struct pxl_cache_key key, const void *bytes, size_t size);

#endif
