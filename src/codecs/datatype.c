#include "codecs/datatype.h"

#include <math.h>
#include <stdlib.h>

#include "base/bytes.h"

#define BIG_ENDIAN_HOST (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

struct pxl_datatype pxl_stored_datatype(const struct pxl_header *header)
{
    const enum pxl_sample sample = header->layout.sample;
    const struct pxl_datatype usual = {sample == PXL_F32 ? PXL_FLOATING : PXL_UNSIGNED,
                                       (int)sample};
    return header->datatype.bytes ? header->datatype : usual;
}

long double pxl_number_at(const uint8_t *row, size_t index, struct pxl_datatype datatype)
{
    if (datatype.kind == PXL_FLOATING)
        return datatype.bytes == 4 ? ((const float *)row)[index] : ((const double *)row)[index];
    const uint64_t bits =
        pxl_get_wide(row + index * (size_t)datatype.bytes, datatype.bytes, BIG_ENDIAN_HOST);
    const uint64_t sign = (uint64_t)(datatype.kind == PXL_SIGNED) << (8 * datatype.bytes - 1);
    return (long double)(bits & ~sign) - (long double)(bits & sign);
}

void pxl_store_floats(uint8_t *to, const float *from, size_t count, struct pxl_datatype datatype)
{
    const bool is_signed = datatype.kind == PXL_SIGNED;
    const uint64_t most = UINT64_MAX >> (64 - 8 * datatype.bytes + is_signed);
    const float end = ldexpf(1, 8 * datatype.bytes - is_signed), least = is_signed ? -end : 0;
    for (size_t i = 0; i < count; i++, to += datatype.bytes) {
        const float whole = isnan(from[i]) ? 0 : fmaxf(rintf(from[i]), least);
        if (datatype.kind == PXL_FLOATING)
            memcpy(to, &(double){from[i]}, sizeof(double));
        else
            pxl_put_number(to, datatype.bytes, BIG_ENDIAN_HOST,
                           whole >= end ? most
                           : whole < 0  ? (uint64_t)(int64_t)whole
                                        : (uint64_t)whole);
    }
}

struct converter {
    struct pxl_reader reader;
    struct pxl_reader *decoder;
    struct pxl_datatype datatype;
    size_t row_samples;
    uint64_t row[];
};

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct converter *c = (struct converter *)reader;
    for (int y = 0; y < count; y++, rows += stride) {
        TRY(c->decoder->read(c->decoder, (uint8_t *)c->row, 0, 1, err));
        for (size_t i = 0; i < c->row_samples; i++)
            ((float *)rows)[i] = (float)pxl_number_at((const uint8_t *)c->row, i, c->datatype);
    }
    return PIXCL_OK;
}

static void close_converter(struct pxl_reader *reader)
{
    struct converter *c = (struct converter *)reader;
    c->decoder->close(c->decoder);
    free(c);
}

pixcl_status pxl_datatype_to_floats(const struct pxl_header *header, struct pxl_reader **reader,
                                    pixcl_error *err)
{
    const size_t samples = (size_t)header->width * (size_t)header->layout.channels;
    struct converter *c = malloc(sizeof *c + samples * sizeof *c->row);
    if (!c)
        return pxl_out_of_memory(err);
    *c = (struct converter){{read_rows, close_converter}, *reader, header->datatype, samples};
    *reader = &c->reader;
    return PIXCL_OK;
}
