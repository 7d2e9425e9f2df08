/* Where an encoder's bytes go: memory, a stream, or a file that appears whole or not at all. */
#ifndef PXL_CODECS_FILES_OUTPUT_H
#define PXL_CODECS_FILES_OUTPUT_H

#include "base/error.h"

struct pxl_output {
    uint8_t *bytes; /* those that follow the `flushed` ones */
    size_t length, capacity;
    size_t flush_at; /* the length past which `bytes` are written out */
    uint64_t flushed;

    struct pxl_new_file *file; /* or NULL */
    int stream;                /* a descriptor, or -1 */
};

#define PXL_OUTPUT_TO_MEMORY ((struct pxl_output){.flush_at = SIZE_MAX, .stream = -1})

/* "-" is standard output. Only an output that is opened as `patched` accepts pxl_output_write_at().
 * Close it even after a failure. */
pixcl_status pxl_output_open(struct pxl_output *output, const char *path, bool patched,
                             pixcl_error *err);

pixcl_status pxl_output_write(struct pxl_output *output, const void *bytes, size_t size,
                              pixcl_error *err);

/* Adds `size` bytes, which the caller fills in at `*room` before its next call. */
pixcl_status pxl_output_extend(struct pxl_output *output, size_t size, uint8_t **room,
                               pixcl_error *err);

/* Writes over earlier bytes, or past the end, where any gap is filled with zeros. */
pixcl_status pxl_output_write_at(struct pxl_output *output, uint64_t offset, const void *bytes,
                                 size_t size, pixcl_error *err);

/* Reads back bytes that have been written, from an output that accepts the call above. */
pixcl_status pxl_output_read_at(struct pxl_output *output, uint64_t offset, void *bytes,
                                size_t size, pixcl_error *err);

static inline uint64_t pxl_output_size(const struct pxl_output *output)
{
    return output->flushed + output->length;
}

/* Writes what is left, and gives the file its name. */
pixcl_status pxl_output_commit(struct pxl_output *output, pixcl_error *err);

/* What to call the output `path` in a message. */
const char *pxl_output_name(const char *path);

/* A file that was not committed leaves no trace. */
void pxl_output_close(struct pxl_output *output);

/* All of the above, for bytes that are at hand. */
pixcl_status pxl_write_file(const char *path, const void *bytes, size_t size, pixcl_error *err);

#endif
