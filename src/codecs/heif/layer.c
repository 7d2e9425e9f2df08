#include "codecs/heif/layer.h"

enum { MOST_DERIVATIONS = 4 };

const struct pxl_heif_item *pxl_layer_tile(const struct pxl_heif_layer *layer, int index)
{
    const struct pxl_heif_item *tile =
        pxl_heif_is(layer->stored, "grid")
            ? pxl_heif_input(layer->file, layer->stored, (size_t)index)
            : layer->stored;
    return tile && layer->is_in_tiles ? tile->alpha : tile;
}

struct pxl_video_colors pxl_layer_colors(const struct pxl_heif_layer *layer,
                                         struct pxl_video_colors own)
{
    struct pxl_fields fields = {pxl_blob_after(layer->nclx, strlen("nclx"))};
    struct pxl_video_colors given;
    given.points.primaries = (int)pxl_take_field(&fields, 2);
    given.points.transfer = (int)pxl_take_field(&fields, 2);
    given.matrix = (int)pxl_take_field(&fields, 2);
    given.is_full_range = pxl_take_field(&fields, 1) >> 7;
    return fields.overran ? own : given;
}

static pixcl_status check_size(uint64_t width, uint64_t height, pixcl_error *err)
{
    if (!width || !height)
        return pxl_bad_heif(err, "a picture has no size");
    if (PXL_MAX(width, height) > PXL_MAX_SIDE)
        return pxl_fail(err, PIXCL_ERR_LIMIT, "the picture is past the limit of %d pixels a side",
                        PXL_MAX_SIDE);
    return PIXCL_OK;
}

static pixcl_status read_grid(struct pxl_heif_layer *layer, pixcl_error *err)
{
    enum { WIDE = 1 };
    struct pxl_blob data = {0};
    const pixcl_status status = pxl_heif_read(layer->file, layer->stored, &data, err);
    struct pxl_fields fields = {status == PIXCL_OK ? data : (struct pxl_blob){0}};
    const int size = pxl_take_field(&fields, 2) & WIDE ? 4 : 2;
    layer->rows = (int)pxl_take_field(&fields, 1) + 1;
    layer->columns = (int)pxl_take_field(&fields, 1) + 1;
    const uint64_t width = pxl_take_field(&fields, size), height = pxl_take_field(&fields, size);
    pxl_blob_clear(&data);
    TRY(status);
    TRY(check_size(width, height, err));
    layer->rect = pxl_rect_sized((int)width, (int)height);
    return PIXCL_OK;
}

/* Takes the size, the depth and the kind of colour of the first tile for all. */
static pixcl_status describe_tiles(struct pxl_heif_layer *layer, pixcl_error *err)
{
    enum { CHROMA = 16, LUMA_BITS }; /* bytes of an `hvcC` box */
    for (int i = 0; i < layer->columns * layer->rows; i++) {
        const struct pxl_heif_item *tile = pxl_layer_tile(layer, i);
        if (!tile)
            return pxl_bad_heif(err, "a tile is missing");
        if (!pxl_heif_is(tile, "hvc1"))
            return pxl_fail(err, PIXCL_ERR_FORMAT,
                            "HEIF pictures of the kind '%s' are not supported", tile->type);
    }
    layer->first_tile = pxl_layer_tile(layer, 0);
    const struct pxl_blob coding = pxl_heif_find(layer->file, layer->first_tile, "hvcC", "");
    if (coding.size <= LUMA_BITS)
        return pxl_bad_heif(err, "it does not say how it is coded");
    layer->is_gray = (coding.bytes[CHROMA] & 3) == 0;
    layer->bits = 8 + (coding.bytes[LUMA_BITS] & 7);

    struct pxl_fields size = {pxl_heif_find(layer->file, layer->first_tile, "ispe", "")};
    pxl_take_version(&size);
    const uint64_t width = pxl_take_field(&size, 4), height = pxl_take_field(&size, 4);
    TRY(check_size(width, height, err));
    layer->tile_width = (int)width;
    layer->tile_height = (int)height;
    return PIXCL_OK;
}

static pixcl_status transform(const struct pxl_heif *file, const struct pxl_heif_item *item,
                              struct pxl_heif_view *view, pixcl_error *err)
{
    const struct pxl_box *box;
    for (size_t i = 0; (box = pxl_heif_property(file, item, i)); i++) {
        struct pxl_fields fields = {box->body};
        if (pxl_box_is(box, "irot")) {
            pxl_heif_turn(view, (unsigned)pxl_take_field(&fields, 1));
        } else if (pxl_box_is(box, "imir")) {
            pxl_heif_mirror(view, (unsigned)pxl_take_field(&fields, 1));
        } else if (pxl_box_is(box, "clap")) {
            uint32_t crop[8];
            for (int k = 0; k < COUNT(crop); k++)
                crop[k] = (uint32_t)pxl_take_field(&fields, 4);
            TRY(pxl_heif_crop(view, crop, err));
        }
    }
    return PIXCL_OK;
}

/* A tile may be coded larger than its cell, and cropped to it. */
static pixcl_status fit_tiles(struct pxl_heif_layer *layer, pixcl_error *err)
{
    struct pxl_heif_view cell = {pxl_rect_sized(layer->tile_width, layer->tile_height)};
    TRY(transform(layer->file, layer->first_tile, &cell, err));
    if (cell.rect.x0 || cell.rect.y0 || cell.is_transposed || cell.is_reversed[0] ||
        cell.is_reversed[1])
        return pxl_fail(err, PIXCL_ERR_FORMAT, "tiles that are moved or turned are not supported");
    if (layer->columns > 1)
        layer->tile_width = cell.rect.x1;
    if (layer->rows > 1)
        layer->tile_height = cell.rect.y1;
    if ((int64_t)layer->columns * layer->tile_width < layer->rect.x1 ||
        (int64_t)layer->rows * layer->tile_height < layer->rect.y1)
        return pxl_bad_heif(err, "its tiles do not cover it");
    return PIXCL_OK;
}

/* What is said of a picture overrules what is said of those that it is made from. */
static void take_colors(struct pxl_heif_layer *layer, const struct pxl_heif_item *item)
{
    struct pxl_blob icc = pxl_heif_find(layer->file, item, "colr", "prof");
    icc = icc.size ? icc : pxl_heif_find(layer->file, item, "colr", "rICC");
    const struct pxl_blob nclx = pxl_heif_find(layer->file, item, "colr", "nclx");
    layer->icc = icc.size ? icc : layer->icc;
    layer->nclx = nclx.size ? nclx : layer->nclx;
}

static pixcl_status lay_out(struct pxl_heif_layer *layer, const struct pxl_heif_item *item,
                            pixcl_error *err)
{
    /* An `iden` item is another with more transformations. */
    const struct pxl_heif_item *chain[MOST_DERIVATIONS + 1] = {item};
    int last = 0;
    for (; last < MOST_DERIVATIONS && chain[last] && pxl_heif_is(chain[last], "iden"); last++)
        chain[last + 1] = pxl_heif_input(layer->file, chain[last], 0);
    layer->stored = chain[last];
    if (!layer->stored)
        return pxl_bad_heif(err, "a picture is missing");
    const bool is_grid = pxl_heif_is(layer->stored, "grid");
    layer->columns = layer->rows = 1;
    TRY(is_grid ? read_grid(layer, err) : PIXCL_OK);
    TRY(describe_tiles(layer, err));
    if (is_grid)
        TRY(fit_tiles(layer, err));
    else
        layer->rect = pxl_rect_sized(layer->tile_width, layer->tile_height);
    layer->view = (struct pxl_heif_view){layer->rect};
    take_colors(layer, layer->first_tile);
    for (int i = last; i >= 0; i--) {
        take_colors(layer, chain[i]);
        TRY(transform(layer->file, chain[i], &layer->view, err));
    }
    return PIXCL_OK;
}

pixcl_status pxl_layer_of_colors(struct pxl_heif_layer *layer, const struct pxl_heif *file,
                                 const struct pxl_heif_item *item, pixcl_error *err)
{
    *layer = (struct pxl_heif_layer){file};
    return lay_out(layer, item, err);
}

pixcl_status pxl_layer_of_alpha(struct pxl_heif_layer *layer, const struct pxl_heif_layer *colors,
                                const struct pxl_heif_item *item, pixcl_error *err)
{
    const struct pxl_heif_item *whole = item->alpha ? item->alpha : colors->stored->alpha;
    *layer = (struct pxl_heif_layer){0};
    if (!whole && !colors->first_tile->alpha)
        return PIXCL_OK;
    *layer = (struct pxl_heif_layer){colors->file, .is_alpha = true, .is_in_tiles = !whole};
    TRY(lay_out(layer, whole ? whole : item, err));
    /* Some writers give the transformations for the colours alone. */
    if (pxl_rect_equal(layer->rect, colors->rect))
        layer->view = colors->view;
    const struct pxl_rect own = layer->view.rect, other = colors->view.rect;
    if (pxl_rect_width(own) != pxl_rect_width(other) ||
        pxl_rect_height(own) != pxl_rect_height(other))
        return pxl_fail(err, PIXCL_ERR_FORMAT, "alpha of another size is not supported");
    return PIXCL_OK;
}
