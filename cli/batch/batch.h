/* What the files of `pixcl batch` share. */
#ifndef CLI_BATCH_BATCH_H
#define CLI_BATCH_BATCH_H

#include <stdatomic.h>

#include "paths.h"

enum batch_status {
    BATCH_CONVERTED,
    BATCH_EXISTS,  /* its output is there, and --skip-existing was given */
    BATCH_SKIPPED, /* it is in a folder, and is no picture */
    BATCH_FAILED,
    BATCH_STATUSES
};

struct batch {
    const struct cli *cli;
    const char *out;
    const char *format; /* an extension without its dot, or NULL to keep each file's */
    int input_count;    /* the first of the command's words; the steps follow them */

    /* Each input has its output at the same index, which is empty for a skipped file. */
    struct pxl_paths inputs, outputs;
    bool incomplete; /* a folder could not be read */
    size_t shard, shards;
    struct pxl_guard guard;

    pixcl_context *context;
    pixcl_arg *shared; /* the images that the steps name */
    size_t shared_count;
    atomic_bool lost_device;
    atomic_size_t counts[BATCH_STATUSES];
};

/* list.c. Each returns false after reporting why no work may start. */

bool batch_list_files(struct batch *batch);

/* Refuses outputs that coincide, or that are inputs. */
bool batch_check_outputs(struct batch *batch);

#endif
