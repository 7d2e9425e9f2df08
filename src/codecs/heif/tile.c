/* libheif is given each tile as a file of its own. Given the whole, the versions that Debian 12 and
 * Ubuntu 24.04 have refuse the gain maps of recent iPhones, ignore a grid's matrix, and hold every
 * pixel at once. */
#include "codecs/heif/tile.h"

#include <stdlib.h>

#include "codecs/heif/de265.h"
#include "codecs/heif/library.h"

#define FUNCTIONS(X)                              \
    X(heif_init)                                  \
    X(heif_have_decoder_for_format)               \
    X(heif_context_alloc)                         \
    X(heif_context_free)                          \
    X(heif_context_set_maximum_image_size_limit)  \
    X(heif_context_read_from_memory_without_copy) \
    X(heif_context_get_primary_image_handle)      \
    X(heif_image_handle_release)                  \
    X(heif_decode_image)                          \
    X(heif_image_release)                         \
    X(heif_image_has_channel)                     \
    X(heif_image_get_width)                       \
    X(heif_image_get_height)                      \
    X(heif_image_get_bits_per_pixel_range)        \
    X(heif_image_get_plane_readonly)              \
    X(heif_image_get_nclx_color_profile)          \
    X(heif_nclx_color_profile_free)
PXL_LIBRARY(lib, PXL_FILE_HEIF, PXL_HEIF_PACKAGE, FUNCTIONS);

#define CHECK(call) TRY(pxl_heif_status(call, "the file is damaged", err))
#define PUT_BOX(out, type, literal) pxl_put_box(out, type, literal, sizeof(literal) - 1)

static int longest_coded_side(const struct pxl_heif_layer *layer)
{
    enum { LARGEST_BLOCK = 64 }; /* to which a coded picture may have been rounded up */
    return PXL_MAX(layer->tile_width, layer->tile_height) + 2 * LARGEST_BLOCK;
}

pixcl_status pxl_tiles_start(pixcl_error *err)
{
    if (pxl_has_de265())
        return PIXCL_OK;
    TRY(pxl_library_load(&lib_library, err));
    lib.heif_init(NULL); /* a plug-in that fails to load may not be the one that is needed */
    return lib.heif_have_decoder_for_format(heif_compression_HEVC)
               ? PIXCL_OK
               : pxl_fail(err, PIXCL_ERR_FORMAT,
                          "this needs the package libheif-plugin-libde265; install it");
}

/* Its three properties: the coding, the size and the colours. */
static void put_properties(struct pxl_text *out, const struct pxl_heif_layer *layer,
                           const struct pxl_heif_item *item)
{
    const struct pxl_blob coding = pxl_heif_find(layer->file, item, "hvcC", "");
    const struct pxl_blob size = pxl_heif_find(layer->file, item, "ispe", "");
    const size_t iprp = pxl_begin_box(out, "iprp"), ipco = pxl_begin_box(out, "ipco");
    pxl_put_box(out, "hvcC", coding.bytes, coding.size);
    pxl_put_box(out, "ispe", size.bytes, size.size);
    if (layer->is_alpha) /* with no matrix, in the full range, so that its samples are left alone */
        PUT_BOX(out, "colr", "nclx\0\2\0\2\0\0\x80");
    else
        pxl_put_box(out, layer->nclx.size ? "colr" : "free", layer->nclx.bytes, layer->nclx.size);
    pxl_end_box(out, ipco);
    PUT_BOX(out, "ipma",
            "\0\0\0\0"
            "\0\0\0\1"
            "\0\1"
            "\3\1\2\3");
    pxl_end_box(out, iprp);
}

static void put_file(struct pxl_text *out, const struct pxl_heif_layer *layer,
                     const struct pxl_heif_item *item, struct pxl_blob data)
{
    enum { FOUR_BYTE_EXTENTS = 0x4400, ID = 1 };
    PUT_BOX(out, "ftyp", "heic\0\0\0\0mif1heic");
    pxl_put_box(out, "mdat", data.bytes, data.size);
    const size_t offset = out->length - data.size, meta = pxl_begin_box(out, "meta");
    pxl_put_field(out, 4, 0);
    pxl_put_box(out, "hdlr", (const char[25]){[8] = 'p', 'i', 'c', 't'}, 25);
    PUT_BOX(out, "pitm",
            "\0\0\0\0"
            "\0\1");
    const size_t iinf = pxl_begin_box(out, "iinf");
    pxl_put_field(out, 6, 1);
    PUT_BOX(out, "infe",
            "\2\0\0\0"
            "\0\1"
            "\0\0"
            "hvc1\0");
    pxl_end_box(out, iinf);
    const size_t iloc = pxl_begin_box(out, "iloc");
    pxl_put_field(out, 6, FOUR_BYTE_EXTENTS);
    pxl_put_field(out, 2, 1); /* item */
    pxl_put_field(out, 2, ID);
    pxl_put_field(out, 4, 1); /* extent, in this file */
    pxl_put_field(out, 4, offset);
    pxl_put_field(out, 4, data.size);
    pxl_end_box(out, iloc);
    put_properties(out, layer, item);
    pxl_end_box(out, meta);
}

/* Some versions give a picture with no matrix as RGB. */
static void describe(const struct heif_image *image, struct pxl_planes *planes)
{
    static const enum heif_channel channels[2][3] = {
        {heif_channel_Y, heif_channel_Cb, heif_channel_Cr},
        {heif_channel_G, heif_channel_B, heif_channel_R}};
    const bool is_rgb = !lib.heif_image_has_channel(image, heif_channel_Y);
    for (int p = 0; p < 3 && lib.heif_image_has_channel(image, channels[is_rgb][p]); p++) {
        const enum heif_channel channel = channels[is_rgb][p];
        struct pxl_plane *plane = &planes->of[p];
        plane->samples = lib.heif_image_get_plane_readonly(image, channel, &plane->stride);
        plane->width = lib.heif_image_get_width(image, channel);
        plane->height = lib.heif_image_get_height(image, channel);
        plane->bits = lib.heif_image_get_bits_per_pixel_range(image, channel);
    }
    struct heif_color_profile_nclx *nclx = NULL;
    if (!lib.heif_image_get_nclx_color_profile(image, &nclx).code && nclx) {
        planes->colors =
            (struct pxl_video_colors){{nclx->color_primaries, nclx->transfer_characteristics},
                                      nclx->matrix_coefficients,
                                      nclx->full_range_flag};
        lib.heif_nclx_color_profile_free(nclx);
    }
    if (is_rgb)
        planes->colors = (struct pxl_video_colors){planes->colors.points, PXL_NO_MATRIX, true};
}

static pixcl_status decode_file(struct pxl_heif_tile *tile, const struct pxl_heif_layer *layer,
                                struct heif_context *context, const struct pxl_text *file,
                                pixcl_error *err)
{
    struct heif_image_handle *handle;
    lib.heif_context_set_maximum_image_size_limit(context, longest_coded_side(layer));
    CHECK(lib.heif_context_read_from_memory_without_copy(context, file->chars, file->length, NULL));
    CHECK(lib.heif_context_get_primary_image_handle(context, &handle));
    const struct heif_error error = lib.heif_decode_image(
        handle, &tile->image, heif_colorspace_undefined, heif_chroma_undefined, NULL);
    lib.heif_image_handle_release(handle);
    CHECK(error);
    tile->planes.colors =
        pxl_layer_colors(layer, (struct pxl_video_colors){{0}, PXL_BT601_MATRIX, true});
    describe(tile->image, &tile->planes);
    return PIXCL_OK;
}

static pixcl_status decode_in_libheif(struct pxl_heif_tile *tile,
                                      const struct pxl_heif_layer *layer,
                                      const struct pxl_heif_item *item, struct pxl_blob data,
                                      pixcl_error *err)
{
    struct pxl_text file = {0};
    put_file(&file, layer, item, data);
    struct heif_context *context = file.failed ? NULL : lib.heif_context_alloc();
    const pixcl_status status =
        context ? decode_file(tile, layer, context, &file, err) : pxl_out_of_memory(err);
    if (context)
        lib.heif_context_free(context);
    free(file.chars);
    return status;
}

static pixcl_status decode(struct pxl_heif_tile *tile, const struct pxl_heif_layer *layer,
                           const struct pxl_heif_item *item, struct pxl_blob data, int threads,
                           pixcl_error *err)
{
    if (!pxl_has_de265())
        return decode_in_libheif(tile, layer, item, data, err);
    const struct pxl_hevc picture = {pxl_heif_find(layer->file, item, "hvcC", ""), data,
                                     longest_coded_side(layer)};
    TRY(pxl_de265_decode(picture, threads, &tile->decoder, &tile->planes, err));
    tile->planes.colors = pxl_layer_colors(layer, tile->planes.colors);
    return PIXCL_OK;
}

/* Chroma may have half as many samples as luma along either side. */
static bool covers(int side, int luma_side, int wanted)
{
    return (side < luma_side ? 2 * side : side) >= wanted;
}

static pixcl_status prepare(struct pxl_planes *planes, const struct pxl_heif_layer *layer,
                            pixcl_error *err)
{
    const int count = layer->is_gray || layer->is_alpha ? 1 : 3;
    for (const struct pxl_plane *p = planes->of; p < planes->of + count; p++)
        if (!p->samples || p->bits != layer->bits ||
            !covers(p->width, planes->of->width, layer->tile_width) ||
            !covers(p->height, planes->of->height, layer->tile_height))
            return pxl_bad_heif(err, "its pixels are not as it describes them");
    /* Where the file says nothing of its colours, the coded picture may. */
    if (!layer->is_alpha && pxl_is_hdr(planes->colors.points) && !layer->nclx.size &&
        !layer->icc.size)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "HDR without a 'colr' box is not supported");
    planes->colors.is_full_range |= layer->is_alpha;
    return pxl_planes_prepare(planes, count, err);
}

pixcl_status pxl_tile_decode(struct pxl_heif_tile *tile, const struct pxl_heif_layer *layer,
                             int index, int threads, pixcl_error *err)
{
    const struct pxl_heif_item *item = pxl_layer_tile(layer, index);
    struct pxl_blob data = {0};
    pixcl_status status = pxl_heif_read(layer->file, item, &data, err);
    if (status == PIXCL_OK)
        status = decode(tile, layer, item, data, threads, err);
    pxl_blob_clear(&data);
    return status == PIXCL_OK ? prepare(&tile->planes, layer, err) : status;
}

void pxl_tile_release(struct pxl_heif_tile *tile)
{
    if (tile->image)
        lib.heif_image_release(tile->image);
    pxl_de265_release(tile->decoder);
    *tile = (struct pxl_heif_tile){0};
}
