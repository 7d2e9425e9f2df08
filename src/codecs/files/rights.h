/* Who may do what with a file. */
#ifndef PXL_CODECS_FILES_RIGHTS_H
#define PXL_CODECS_FILES_RIGHTS_H

#include "base/common.h"

/* Gives an open file the owner, group, mode, ACL and other extended attributes of the file `from`.
 * Returns false if any of the first four could not be given. */
bool pxl_copy_rights(const char *from, int to);

#endif
