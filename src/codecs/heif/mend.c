#include "codecs/heif/mend.h"

#include "base/bytes.h"
#include "codecs/heif/items.h"

/* Moves the item's property `from` to the earlier place `to`. */
static void move_property(const struct pxl_heif_item *item, size_t from, size_t to)
{
    const size_t size = (size_t)item->property_size;
    uint8_t *list = item->properties.bytes;
    const uint32_t moved = pxl_get_number(list + from * size, item->property_size, true);
    memmove(list + (to + 1) * size, list + to * size, (from - to) * size);
    pxl_put_number(list + to * size, item->property_size, true, moved);
}

static void mend_item(const struct pxl_heif *file, const struct pxl_heif_item *item)
{
    enum { WIDTH = 4, HEIGHT = 8, END = 12 }; /* bytes of an `ispe` box */
    bool is_transposed = false;
    const struct pxl_box *box;
    for (size_t i = 0; (box = pxl_heif_property(file, item, i)); i++) {
        uint8_t *body = box->body.bytes;
        is_transposed |= pxl_box_is(box, "irot") && box->body.size && *body % 2;
        if (!is_transposed || !pxl_box_is(box, "ispe") || box->body.size < END)
            continue;
        const uint32_t width = pxl_get_be32(body + HEIGHT);
        pxl_put_be32(body + HEIGHT, pxl_get_be32(body + WIDTH));
        pxl_put_be32(body + WIDTH, width);
        move_property(item, i, 0);
    }
}

static pixcl_status write_mended(struct pxl_output *output, const struct pxl_heif *file,
                                 const uint8_t *bytes, size_t size, pixcl_error *err)
{
    for (size_t i = 0; i < file->item_count; i++)
        mend_item(file, &file->items[i]);
    const size_t end = file->meta_offset + file->meta.size;
    TRY(pxl_output_write(output, bytes, file->meta_offset, err));
    TRY(pxl_output_write(output, file->meta.bytes, file->meta.size, err));
    return pxl_output_write(output, bytes + end, size - end, err);
}

pixcl_status pxl_heif_write_mended(struct pxl_output *output, const uint8_t *bytes, size_t size,
                                   pixcl_error *err)
{
    struct pxl_input *input;
    struct pxl_heif file = {0};
    TRY(pxl_input_lend(bytes, size, &input, err));
    pixcl_status status = pxl_heif_open(&file, input, err);
    if (status == PIXCL_OK)
        status = write_mended(output, &file, bytes, size, err);
    pxl_heif_free(&file);
    pxl_input_release(input);
    return status;
}
