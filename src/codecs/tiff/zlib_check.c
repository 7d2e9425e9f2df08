#include "codecs/tiff/zlib_check.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>

struct check {
    struct inflate_state inflater;
    uint8_t packed[1 << 16], discarded[1 << 18];
};

static pixcl_status inflate_all(struct check *check, const struct pxl_input *input, uint64_t offset,
                                uint64_t left, bool *sound, pixcl_error *err)
{
    struct inflate_state *inflater = &check->inflater;
    isal_inflate_init(inflater);
    inflater->crc_flag = ISAL_ZLIB;
    do {
        if (inflater->avail_in == 0) {
            const uint32_t size = (uint32_t)PXL_MIN(left, sizeof check->packed);
            TRY(pxl_input_read(input, offset, check->packed, size, err));
            inflater->next_in = check->packed;
            inflater->avail_in = size;
            offset += size;
            left -= size;
        }
        inflater->next_out = check->discarded;
        inflater->avail_out = sizeof check->discarded;
        if (isal_inflate(inflater) != ISAL_DECOMP_OK)
            return PIXCL_OK;
        *sound = inflater->block_state == ISAL_BLOCK_FINISH;
    } while (!*sound && (left || inflater->avail_out == 0));
    return PIXCL_OK;
}

pixcl_status pxl_zlib_check(const struct pxl_input *input, uint64_t offset, uint64_t size,
                            bool *sound, pixcl_error *err)
{
    *sound = false;
    struct check *check = malloc(sizeof *check);
    const pixcl_status status =
        check ? inflate_all(check, input, offset, size, sound, err) : pxl_out_of_memory(err);
    free(check);
    return status;
}
