#include "codecs/jpeg/trap.h"

#include <jerror.h>

static pixcl_status describe(j_common_ptr jpeg, pixcl_error *err)
{
    const int code = jpeg->err->msg_code, value = jpeg->err->msg_parm.i[0];
    if (code == JERR_OUT_OF_MEMORY)
        return pxl_out_of_memory(err);
    if (code == JERR_SOF_UNSUPPORTED)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "%s JPEG is not supported",
                        value % 4 == 3 ? "lossless" : "hierarchical");
    if (code == JERR_UNKNOWN_MARKER && value == 0xf7)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "lossless JPEG-LS is not supported");
    if (code == JERR_BAD_PRECISION)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "JPEG of %d bits a sample is not supported", value);
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    return pxl_fail(err, PIXCL_ERR_FORMAT, "bad JPEG: %s", message);
}

static void on_error(j_common_ptr jpeg)
{
    struct pxl_jpeg_trap *trap = (struct pxl_jpeg_trap *)jpeg->err;
    pxl_jpeg_jump_if(describe(jpeg, &trap->error), trap);
}

static void on_message(j_common_ptr jpeg, int level)
{
    if (level < 0)
        on_error(jpeg);
}

struct jpeg_error_mgr *pxl_jpeg_trap_init(struct pxl_jpeg_trap *trap)
{
    jpeg_std_error(&trap->manager);
    trap->manager.error_exit = on_error;
    trap->manager.emit_message = on_message;
    return &trap->manager;
}
