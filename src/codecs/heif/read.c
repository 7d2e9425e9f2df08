/* Reading HEIC, by rows of tiles. */
#include <stdlib.h>

#include "base/cancel.h"
#include "codecs/heif/heif.h"
#include "codecs/heif/tile.h"

enum { COLORS, ALPHA, LAYERS };

static const struct pxl_video_colors unspecified = {.matrix = PXL_UNSPECIFIED};

/* What a file's pages share. It never changes. */
struct contents {
    struct pxl_heif file;
    bool has_sequence;
};

struct held_tile {
    struct pxl_heif_tile tile;
    pixcl_error error;
};

/* The rows of a layer's tiles that are decoded together. */
struct band {
    struct pxl_heif_layer layer;
    struct held_tile *tiles;
    int first, count; /* of the layer's tiles */
    int capacity;
    int threads; /* for each tile */
};

struct reader {
    struct pxl_reader base;
    struct band bands[LAYERS];
    struct pxl_layout layout;
    struct pxl_pool *pool; /* or NULL */
    int threads;
    int next_row;
};

static void release_tiles(struct band *band)
{
    for (; band->count; band->count--)
        pxl_tile_release(&band->tiles[band->count - 1].tile);
}

static void decode_tile(void *user, int index)
{
    const struct band *band = user;
    struct held_tile *held = &band->tiles[index];
    if (pxl_check_cancelled(&held->error) == PIXCL_OK)
        pxl_tile_decode(&held->tile, &band->layer, band->first + index, band->threads,
                        &held->error);
}

static pixcl_status decode_band(const struct reader *r, struct band *band, int first,
                                pixcl_error *err)
{
    const struct pxl_heif_layer *layer = &band->layer;
    if (!band->tiles) {
        TRY(pxl_tiles_start(err));
        band->capacity = pxl_round_up(r->threads, layer->columns);
        band->tiles = calloc((size_t)band->capacity, sizeof *band->tiles);
        if (!band->tiles)
            return pxl_out_of_memory(err);
    }
    release_tiles(band);
    band->first = first;
    band->count = PXL_MIN(band->capacity, layer->columns * layer->rows - first);
    band->threads = r->threads / band->count;
    if (r->pool)
        pxl_pool_for(r->pool, band->count, decode_tile, band);
    for (int i = 0; i < band->count; i++) {
        if (!r->pool)
            decode_tile(band, i);
        TRY(pxl_error_copy(err, &band->tiles[i].error));
    }
    return PIXCL_OK;
}

/* Fills in the layer's channels, the first of which is at `to`. */
static pixcl_status read_row(const struct reader *r, struct band *band, uint8_t *to,
                             pixcl_error *err)
{
    const struct pxl_heif_layer *layer = &band->layer;
    const struct pxl_rect shown = layer->view.rect;
    const int y = shown.y0 + r->next_row, first = y / layer->tile_height * layer->columns;
    if (first >= band->first + band->count)
        TRY(decode_band(r, band, first, err));
    for (int x = shown.x0, count; x < shown.x1; x += count) {
        const int left = x % layer->tile_width;
        count = PXL_MIN(layer->tile_width - left, shown.x1 - x);
        pxl_planes_read(&band->tiles[first - band->first + x / layer->tile_width].tile.planes, left,
                        y % layer->tile_height, count,
                        to + (size_t)(x - shown.x0) * pxl_pixel_size(r->layout), r->layout);
    }
    return PIXCL_OK;
}

static pixcl_status read_rows(struct pxl_reader *base, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct reader *r = (struct reader *)base;
    const size_t alpha_offset = pxl_pixel_size(r->layout) - r->layout.sample;
    for (int y = 0; y < count; y++, r->next_row++, rows += stride) {
        TRY(read_row(r, &r->bands[COLORS], rows, err));
        if (r->bands[ALPHA].layer.file)
            TRY(read_row(r, &r->bands[ALPHA], rows + alpha_offset, err));
    }
    return PIXCL_OK;
}

static void close_reader(struct pxl_reader *base)
{
    struct reader *r = (struct reader *)base;
    for (int i = 0; i < LAYERS; i++) {
        release_tiles(&r->bands[i]);
        free(r->bands[i].tiles);
    }
    free(r);
}

static pixcl_status read_tags(const struct pxl_heif_layer *colors, const struct pxl_heif_item *item,
                              struct pxl_header *header, pixcl_error *err)
{
    enum { KIND_BYTES = 4 };
    struct pxl_tags *tags = &header->tags;
    const struct pxl_blob icc = pxl_blob_after(colors->icc, KIND_BYTES);
    TRY(pxl_blob_set(&tags->icc, icc.bytes, icc.size, err));
    const struct pxl_video_colors given = pxl_layer_colors(colors, unspecified);
    header->warning = pxl_take_code_points(tags, given.points);
    /* RGB is coded with no matrix only where nothing is to be lost. */
    tags->lossless = given.matrix == PXL_NO_MATRIX && !colors->is_gray;
    tags->bits = colors->bits > 8 ? colors->bits : 0;
    TRY(item->exif ? pxl_heif_read(colors->file, item->exif, &tags->exif, err) : PIXCL_OK);
    pxl_skip_exif_offset(&tags->exif);
    return item->xmp ? pxl_heif_read(colors->file, item->xmp, &tags->xmp, err) : PIXCL_OK;
}

static double coded_pixels(const struct pxl_heif_layer *layer)
{
    return (double)layer->columns * layer->tile_width * layer->rows * layer->tile_height;
}

pixcl_status pxl_decode_heic(const struct pxl_decoding *decoding, struct pxl_header *header,
                             struct pxl_reader **reader, pixcl_error *err)
{
    const struct contents *contents = decoding->pages->state;
    const struct pxl_heif *file = &contents->file;
    const struct pxl_heif_item *item =
        decoding->page ? pxl_heif_item(file, decoding->page->offset) : file->primary;
    const struct pxl_port_request *request = decoding->request;
    struct reader *r = malloc(sizeof *r);
    if (!r)
        return pxl_out_of_memory(err);
    *r = (struct reader){{read_rows, close_reader},
                         .pool = request ? request->pool : NULL,
                         .threads = request ? PXL_MAX(request->threads, 1) : 1};
    *reader = &r->base;

    struct pxl_heif_layer *colors = &r->bands[COLORS].layer, *alpha = &r->bands[ALPHA].layer;
    TRY(pxl_layer_of_colors(colors, file, item, err));
    TRY(pxl_layer_of_alpha(alpha, colors, item, err));
    TRY(colors->is_gray ? PIXCL_OK : pxl_check_matrix(pxl_layer_colors(colors, unspecified), err));
    TRY(pxl_heif_describe(&colors->view, PXL_MAX(coded_pixels(colors), coded_pixels(alpha)), header,
                          err));
    r->layout = header->layout = (struct pxl_layout){
        colors->bits > 8 ? PXL_U16 : PXL_U8, (colors->is_gray ? 1 : 3) + (alpha->file != NULL)};
    header->premultiplied =
        alpha->file && (item->is_premultiplied || colors->stored->is_premultiplied);
    header->coding = (struct pxl_coding){6e7, .is_parallel = true};
    TRY(decoding->only_header ? read_tags(colors, item, header, err) : PIXCL_OK);
    header->has_movie = contents->has_sequence;
    if (header->has_movie)
        header->warning = "its still pictures are read, but HEIF sequences are not supported";
    return PIXCL_OK;
}

static void release_contents(void *state)
{
    struct contents *contents = state;
    pxl_heif_free(&contents->file);
    free(contents);
}

pixcl_status pxl_list_heic(const struct pxl_input *input, struct pxl_pages *pages, pixcl_error *err)
{
    struct contents *contents = pages->state = calloc(1, sizeof *contents);
    if (!contents)
        return pxl_out_of_memory(err);
    pages->release_state = release_contents;
    struct pxl_blob movie = {0};
    pixcl_status status = pxl_read_box(input, &(uint64_t){0}, "moov", &movie, err);
    contents->has_sequence = movie.size;
    pxl_blob_clear(&movie);
    TRY(status);
    status = pxl_heif_open(&contents->file, input, err);
    if (status == PIXCL_ERR_FORMAT && contents->has_sequence)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "HEIF sequences are not supported");
    return status == PIXCL_OK ? pxl_heif_list(&contents->file, pages, err) : status;
}
