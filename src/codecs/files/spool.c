#include "codecs/files/spool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/system.h"
#include "codecs/files/descriptor.h"

enum { MOST_MEMORY = 24 << 20 };

pixcl_status pxl_spool_open(struct pxl_spool *spool, uint64_t most, pixcl_error *err)
{
    *spool = (struct pxl_spool){PTHREAD_MUTEX_INITIALIZER, .room = PXL_MIN(most, MOST_MEMORY),
                                .file = -1};
    spool->memory = pxl_alloc_large(spool->room);
    return spool->memory ? PIXCL_OK : pxl_out_of_memory(err);
}

void pxl_spool_close(struct pxl_spool *spool)
{
    if (spool->has_tried_file && spool->file >= 0)
        close(spool->file);
    free(spool->memory);
}

static int open_file(void)
{
    const char *folder = getenv("TMPDIR");
    return pxl_above_streams(pxl_open_unnamed(folder && *folder ? folder : "/tmp", 0600));
}

pixcl_status pxl_spool_put(struct pxl_spool *spool, const uint8_t *bytes, size_t size,
                           struct pxl_spooled *spooled, pixcl_error *err)
{
    pthread_mutex_lock(&spool->lock);
    *spooled = (struct pxl_spooled){.offset = spool->file_size, .size = size};
    if (size <= spool->room - spool->used) {
        spooled->bytes = spool->memory + spool->used;
        spool->used += size;
    } else {
        spool->file = spool->has_tried_file ? spool->file : open_file();
        spool->has_tried_file = true;
        spool->file_size += size;
    }
    const int file = spool->file;
    pthread_mutex_unlock(&spool->lock);

    if (!spooled->bytes && file >= 0 &&
        pxl_write_all(file, bytes, size, (off_t)spooled->offset, NULL) == PIXCL_OK)
        return PIXCL_OK;
    if (!spooled->bytes && !(spooled->bytes = spooled->own = malloc(size)))
        return pxl_out_of_memory(err);
    memcpy(spooled->bytes, bytes, size);
    return PIXCL_OK;
}

pixcl_status pxl_spool_get(const struct pxl_spool *spool, const struct pxl_spooled *spooled,
                           uint8_t *room, const uint8_t **bytes, pixcl_error *err)
{
    *bytes = spooled->bytes ? spooled->bytes : room;
    for (size_t done = 0; !spooled->bytes && done < spooled->size;) {
        const ssize_t got =
            pread(spool->file, room + done, spooled->size - done, (off_t)(spooled->offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return pxl_fail_errno(err, "read a temporary file");
    }
    return PIXCL_OK;
}
