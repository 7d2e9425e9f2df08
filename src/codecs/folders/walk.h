/* Listing the files under a folder. */
#ifndef PXL_CODECS_FOLDERS_WALK_H
#define PXL_CODECS_FOLDERS_WALK_H

#include "codecs/folders/path.h"

/* Adds the files under `folder`, relative to it and in strcmp() order. Links are followed, except
 * those that lead back up, and the subfolder `excluded` is left out unless that is NULL. A folder
 * that cannot be read adds a message to `errors`, and the walk goes on. */
pixcl_status pxl_walk(const char *folder, const char *excluded, struct pxl_paths *files,
                      struct pxl_paths *errors, pixcl_error *err);

#endif
