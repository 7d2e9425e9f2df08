/* Readers that convert rows. */
#include <stdlib.h>

#include "engine/pipe.h"

static pixcl_status read_converted(struct pxl_reader *reader, uint8_t *rows, size_t stride,
                                   int count, pixcl_error *err)
{
    const struct pxl_converter *c = (struct pxl_converter *)reader;
    for (int y = 0; y < count; y++, rows += stride) {
        TRY(c->inner->read(c->inner, c->row, 0, 1, err));
        c->convert(c, c->row, rows);
    }
    return PIXCL_OK;
}

static void close_converter(struct pxl_reader *reader)
{
    struct pxl_converter *c = (struct pxl_converter *)reader;
    if (c->release)
        c->release(c);
    c->inner->close(c->inner);
    free(c);
}

pixcl_status pxl_convert_rows(struct pxl_reader **reader, struct pxl_converter *converter,
                              size_t size, size_t row_size, pixcl_error *err)
{
    struct pxl_converter *c = malloc(size + row_size);
    if (!c && converter->release)
        converter->release(converter);
    if (!c)
        return pxl_out_of_memory(err);
    memcpy(c, converter, size);
    *c = (struct pxl_converter){
        {read_converted, close_converter}, *reader, c->convert, c->release, (uint8_t *)c + size};
    *reader = &c->reader;
    return PIXCL_OK;
}
