/* The bytes of a file that is being read. They stay readable after the file is replaced. */
#ifndef PXL_CODECS_FILES_INPUT_H
#define PXL_CODECS_FILES_INPUT_H

#include <sys/stat.h>

#include "base/error.h"
#include "base/pool.h"

struct pxl_input;

/* "-" is standard input. */
pixcl_status pxl_input_open(const char *path, struct pxl_input **out, pixcl_error *err);

/* The same, but once many files are held, this one is opened again for each read. Reading then
 * fails if it has been replaced. */
pixcl_status pxl_input_open_one_of_many(const char *path, struct pxl_input **out, pixcl_error *err);

/* For a look at a regular file's first bytes, which leaves the rest unread. */
pixcl_status pxl_input_open_start(const char *path, struct pxl_input **out, pixcl_error *err);

pixcl_status pxl_input_copy(const void *bytes, size_t size, struct pxl_input **out,
                            pixcl_error *err);

/* Of bytes that outlast it. */
pixcl_status pxl_input_lend(const void *bytes, size_t size, struct pxl_input **out,
                            pixcl_error *err);

/* A copy that is made on several threads, if there are many. */
pixcl_status pxl_input_copy_on(struct pxl_pool *pool, const void *bytes, size_t size,
                               struct pxl_input **out, pixcl_error *err);

struct pxl_input *pxl_input_retain(struct pxl_input *input);
void pxl_input_release(struct pxl_input *input);

uint64_t pxl_input_size(const struct pxl_input *input);

/* Fails if the file has been written to since it was opened. Call it before reading and after, with
 * a `seen` that starts as {0}. */
pixcl_status pxl_input_check(const struct pxl_input *input, struct stat *seen, pixcl_error *err);

/* Reads exactly `size` bytes. Any number of threads may do so at once. */
pixcl_status pxl_input_read(const struct pxl_input *input, uint64_t offset, void *bytes,
                            size_t size, pixcl_error *err);

#define pxl_truncated(err) pxl_fail(err, PIXCL_ERR_FORMAT, "the file is truncated")
#define pxl_overwritten(err) pxl_fail(err, PIXCL_ERR_IO, "the file was overwritten while in use")

/* A buffered place in an input. It starts with `input` and `offset` set, and the rest zero. */
struct pxl_cursor {
    const struct pxl_input *input;
    uint64_t offset;     /* of the next byte */
    const uint8_t *next; /* the bytes from there on that are at hand */
    size_t available;
    uint8_t *buffer;
};

/* Makes at least one byte available. */
pixcl_status pxl_cursor_fill(struct pxl_cursor *cursor, pixcl_error *err);
pixcl_status pxl_cursor_read(struct pxl_cursor *cursor, void *bytes, size_t size, pixcl_error *err);
void pxl_cursor_skip(struct pxl_cursor *cursor, uint64_t size);

/* Returns the byte that was read last. */
void pxl_cursor_back(struct pxl_cursor *cursor);

void pxl_cursor_close(struct pxl_cursor *cursor);

#endif
