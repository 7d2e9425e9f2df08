#include "base/library.h"

#include <dlfcn.h>

static pixcl_status load(const struct pxl_library *library, pixcl_error *err)
{
    void *handle = dlopen(library->file, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    bool found = handle != NULL;
    for (int i = 0; found && library->names[i]; i++)
        found = (((void **)library->functions)[i] = dlsym(handle, library->names[i])) != NULL;
    return found ? PIXCL_OK
                 : pxl_fail(err, PIXCL_ERR_FORMAT, "this needs the package %s; install it (%s)",
                            library->package, dlerror());
}

pixcl_status pxl_library_load(struct pxl_library *library, pixcl_error *err)
{
    pthread_mutex_lock(&library->lock);
    const pixcl_status status = library->is_loaded ? PIXCL_OK : load(library, err);
    library->is_loaded = status == PIXCL_OK;
    pthread_mutex_unlock(&library->lock);
    return status;
}
