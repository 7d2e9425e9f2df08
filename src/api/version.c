#include <stdlib.h>

#include "pixcl.h"

const char *pixcl_version(void)
{
    return PXL_VERSION;
}

void pixcl_free(void *memory)
{
    free(memory);
}
