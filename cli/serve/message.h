/* What `pixcl serve` reads and writes: the number of parts, and then each one's size and bytes.
 * The numbers have 32 bits, little-endian. */
#ifndef CLI_SERVE_MESSAGE_H
#define CLI_SERVE_MESSAGE_H

#include <stdio.h>

#include "cli.h"

enum { SERVE_MOST_PARTS = 8, SERVE_LARGEST_PART = 1 << 30 };

/* Starts as {0}, and owns its bytes. */
struct serve_message {
    struct serve_part {
        void *bytes;
        size_t size;
    } parts[SERVE_MOST_PARTS];
    int count;
};

/* Leaves it without parts if the stream ends before it begins. After a failure there is no telling
 * where the next one starts. */
pixcl_status serve_read(FILE *from, struct serve_message *message, pixcl_error *err);

pixcl_status serve_write(FILE *to, const struct serve_message *message, pixcl_error *err);

/* Frees the parts from the `first` on. */
void serve_drop_parts(struct serve_message *message, int first);

#endif
