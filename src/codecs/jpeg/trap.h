/* libjpeg reports a failure by a long jump, back to the function that armed its trap. */
#ifndef PXL_CODECS_JPEG_TRAP_H
#define PXL_CODECS_JPEG_TRAP_H

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "base/error.h"

struct pxl_jpeg_trap {
    struct jpeg_error_mgr manager;
    jmp_buf jump;
    pixcl_error error;
};

/* Its warnings are failures too, since it goes on from them with made-up pixels. */
struct jpeg_error_mgr *pxl_jpeg_trap_init(struct pxl_jpeg_trap *trap);

static inline void pxl_jpeg_jump_if(pixcl_status status, struct pxl_jpeg_trap *trap)
{
    if (status != PIXCL_OK)
        longjmp(trap->jump, 1);
}

#endif
