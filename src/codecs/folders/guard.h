/* Keeping a job from writing over what it reads, or one result over another. Paths are compared by
 * the files that they lead to, or would once their folders are made. */
#ifndef PXL_CODECS_FOLDERS_GUARD_H
#define PXL_CODECS_FOLDERS_GUARD_H

#include <limits.h>

#include "base/error.h"

/* Starts as {0}. A lack of memory shows in the check. */
struct pxl_guard {
    struct pxl_guarded *files;
    size_t count;
    bool failed;
};

/* `due` names the file whose bytes may be copied over this one, or is NULL. */
void pxl_guard_input(struct pxl_guard *guard, const char *path, const char *due);

/* Whichever files a word of the steps may name, as "png:scan[2]" and "filters.svg#id" do. */
void pxl_guard_word(struct pxl_guard *guard, const char *word);

/* `maker` is what it is the result of: an input, or an option. Accepts a NULL or empty `path`. */
void pxl_guard_output(struct pxl_guard *guard, const char *path, const char *maker);

/* Refuses any clash. */
pixcl_status pxl_guard_check(struct pxl_guard *guard, pixcl_error *err);

/* After the check, and before any writing: an input that would wrongly change if `from` were copied
 * over `to`, or NULL. */
const char *pxl_guard_victim(const struct pxl_guard *guard, const char *from, const char *to);

/* After the check: whether `path` leads to any of the inputs or outputs. */
bool pxl_guard_has(const struct pxl_guard *guard, const char *path);

/* An input or an output that lies below `folder`, or NULL. */
const char *pxl_guard_below(const struct pxl_guard *guard, const char *folder);

void pxl_guard_free(struct pxl_guard *guard);

/* As realpath(), but any part may be missing. The root is "". */
bool pxl_resolve(const char *path, char real[PATH_MAX]);

/* Whether `path` is `place` or lies below it. Neither need exist yet. */
bool pxl_lies_within(const char *path, const char *place);

#endif
