/* Libraries that are loaded on first use, since linking them would slow the start of every run. */
#ifndef PXL_BASE_LIBRARY_H
#define PXL_BASE_LIBRARY_H

#include <pthread.h>

#include "base/error.h"

struct pxl_library {
    const char *file, *package;
    const char *const *names; /* which end with NULL */
    void *functions;          /* a pointer for each */
    pthread_mutex_t lock;
    bool is_loaded;
};

#define PXL_LIBRARY_POINTER(name) __typeof__(name) *name;
#define PXL_LIBRARY_NAME(name) #name,

/* Defines `table`, with a member for each function that `FUNCTIONS(X)` lists, and table_library to
 * load it by. The build defines `file` as PXL_FILE_NAME, for the version whose headers it has. */
#define PXL_LIBRARY(table, file, package, FUNCTIONS)                                    \
    static struct {                                                                     \
        FUNCTIONS(PXL_LIBRARY_POINTER)                                                  \
    } table;                                                                            \
    static struct pxl_library table##_library = {                                       \
        file, package, (const char *const[]){FUNCTIONS(PXL_LIBRARY_NAME) NULL}, &table, \
        PTHREAD_MUTEX_INITIALIZER}

/* It is never unloaded. A failure names the package to install. */
pixcl_status pxl_library_load(struct pxl_library *library, pixcl_error *err);

#endif
