/* A regular file that appears whole or not at all. Every file that pixcl writes goes through here.
 * One that it replaces keeps its owner, group, mode, ACL and other extended attributes. */
#ifndef PXL_CODECS_FILES_NEW_FILE_H
#define PXL_CODECS_FILES_NEW_FILE_H

#include "base/error.h"

struct pxl_new_file {
    int descriptor; /* to write to */
    bool replaces;

    char *temporary; /* its name until it is whole, if it has one */
    struct pxl_new_file *next_named;
    char path[];
};

/* `path` is no symbolic link. Close the file even after a failure. */
pixcl_status pxl_new_file_open(const char *path, struct pxl_new_file **out, pixcl_error *err);

/* Gives the file its name. One that replaces another is on the disk first. */
pixcl_status pxl_new_file_commit(struct pxl_new_file *file, pixcl_error *err);

/* A file that was not committed leaves no trace. Accepts NULL. */
void pxl_new_file_close(struct pxl_new_file *file);

/* For a handler of a signal that ends the process: lets files that are taking their names finish,
 * removes those that are not whole, and makes every later write fail. */
void pxl_abandon_files(void);

#endif
