#include "codecs/datatype.h"

#include <math.h>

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
    struct pxl_converter base;
    struct pxl_datatype datatype;
    size_t samples;
};

static void convert_row(const void *converter, uint8_t *from, uint8_t *to)
{
    const struct converter *c = converter;
    for (size_t i = 0; i < c->samples; i++)
        ((float *)to)[i] = (float)pxl_number_at(from, i, c->datatype);
}

pixcl_status pxl_datatype_to_floats(const struct pxl_header *header, struct pxl_reader **reader,
                                    pixcl_error *err)
{
    struct converter c = {{.convert = convert_row},
                          header->datatype,
                          (size_t)header->width * (size_t)header->layout.channels};
    return pxl_convert_rows(reader, &c.base, sizeof c, c.samples * sizeof(double), err);
}
