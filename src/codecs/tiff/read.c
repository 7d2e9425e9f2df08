/* Reading a TIFF's header: what its pixels are, and how they are stored. */
#include <math.h>
#include <stdlib.h>

#include "codecs/tiff/decoder.h"

/* A tile may overhang its picture, but not by any amount. */
enum { LARGEST_SPARE_TILE = 1 << 24 };
enum { LARGEST_WHOLE_STRIP = 1 << 21 };

static void close_decoder(struct pxl_reader *reader)
{
    struct pxl_tiff_decoder *d = (struct pxl_tiff_decoder *)reader;
    if (d->converting)
        TIFFRGBAImageEnd(&d->converter);
    pxl_tiff_close(&d->tiff);
    pxl_tiff_free_bands(d);
    free(d->table);
    free(d->tile_room);
    free(d);
}

static unsigned short_field(TIFF *handle, ttag_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(handle, tag, &value);
    return value;
}

static pixcl_status find_palette(struct pxl_tiff_decoder *d, pixcl_error *err)
{
    if (d->bits > 16 || d->format != SAMPLEFORMAT_UINT ||
        !TIFFGetField(d->tiff.handle, TIFFTAG_COLORMAP, &d->palette[0], &d->palette[1],
                      &d->palette[2]))
        return pxl_fail(err, PIXCL_ERR_FORMAT, "bad TIFF: the palette is missing");
    /* Some writers store 8-bit colours, where 16 bits are due. */
    unsigned all = 0;
    for (int i = 0; i < 1 << d->bits; i++)
        all |= (unsigned)(d->palette[0][i] | d->palette[1][i] | d->palette[2][i]);
    d->palette_shift = all > UINT8_MAX ? 0 : 8;
    return PIXCL_OK;
}

/* How many of a pixel's samples give its colour, or 0 if they cannot be taken as stored. */
static int color_samples(struct pxl_tiff_decoder *d, bool planar)
{
    TIFF *handle = d->tiff.handle;
    switch (d->photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_MASK:
    case PHOTOMETRIC_PALETTE:
        return 1;
    case PHOTOMETRIC_RGB:
        return 3;
    case PHOTOMETRIC_CIELAB:
        return (d->bits == 8 || d->bits == 16) && d->format == SAMPLEFORMAT_UINT ? 3 : 0;
    case PHOTOMETRIC_SEPARATED:
        return short_field(handle, TIFFTAG_INKSET) == INKSET_CMYK ? 4 : 0;
    case PHOTOMETRIC_YCBCR:
        return !planar && d->compression == COMPRESSION_JPEG &&
                       TIFFSetField(handle, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB)
                   ? 3
                   : 0;
    default:
        return 0;
    }
}

static pixcl_status describe_rgba(struct pxl_tiff_decoder *d, pixcl_error *err)
{
    /* libtiff would take some other colour spaces too, but only approximates them. */
    if (d->photometric != PHOTOMETRIC_YCBCR)
        return pxl_fail(err, PIXCL_ERR_FORMAT,
                        "this kind of TIFF is not supported: photometric interpretation %d, with "
                        "%d-bit samples",
                        d->photometric, d->bits);
    char cause[1024] = "";
    d->converting = TIFFRGBAImageBegin(&d->converter, d->tiff.handle, 1, cause);
    if (!d->converting)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "this kind of TIFF is not supported: %s", cause);
    d->converter.req_orientation = d->converter.orientation;
    d->method = AS_RGBA;
    d->bits = 8;
    d->samples = 4;
    d->format = SAMPLEFORMAT_UINT;
    d->planes = 1;
    d->used = 3;
    d->layout = (struct pxl_layout){PXL_U8, d->used};
    return PIXCL_OK;
}

static pixcl_status describe_samples(struct pxl_tiff_decoder *d, int colors,
                                     struct pxl_header *header, pixcl_error *err)
{
    const bool is_float = d->format == SAMPLEFORMAT_IEEEFP,
               is_signed = d->format == SAMPLEFORMAT_INT;
    const bool is_unsigned = d->format == SAMPLEFORMAT_UINT;
    const bool in_words = d->bits == 8 || d->bits == 16 || d->bits == 32 || d->bits == 64;
    const bool is_usual = is_unsigned && d->bits >= 1 && d->bits <= 16;
    const bool inverted = d->photometric == PHOTOMETRIC_MINISWHITE;
    const bool is_data = colors < 4 && in_words &&
                         (is_float   ? d->bits > 8
                          : inverted ? is_unsigned && d->bits == 32
                                     : is_signed || is_unsigned);
    if (!is_usual && !is_data)
        return pxl_fail(err, PIXCL_ERR_FORMAT,
                        "this kind of TIFF is not supported: %d samples of %d-bit %s", d->samples,
                        d->bits,
                        is_float      ? "floats"
                        : is_unsigned ? "integers"
                                      : "signed or complex numbers");
    d->layout.sample = !is_usual ? PXL_F32 : d->bits > 8 ? PXL_U16 : PXL_U8;
    d->keeps_type = !is_usual && !inverted && !(is_float && d->bits <= 32);
    if (d->keeps_type)
        header->datatype = (struct pxl_datatype){is_float    ? PXL_FLOATING
                                                 : is_signed ? PXL_SIGNED
                                                             : PXL_UNSIGNED,
                                                 d->bits / 8};
    return d->photometric == PHOTOMETRIC_PALETTE ? find_palette(d, err) : PIXCL_OK;
}

static pixcl_status describe_pixels(struct pxl_tiff_decoder *d, struct pxl_header *header,
                                    pixcl_error *err)
{
    TIFF *handle = d->tiff.handle;
    const bool planar = short_field(handle, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const int colors = color_samples(d, planar);
    if (colors == 0)
        return describe_rgba(d, err);
    TRY(describe_samples(d, colors, header, err));

    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetField(handle, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    const unsigned extra = extra_count ? extras[0] : EXTRASAMPLE_UNSPECIFIED;
    const bool has_alpha = d->samples > colors && extra != EXTRASAMPLE_UNSPECIFIED;
    if (d->samples != colors + has_alpha)
        return pxl_fail(err, PIXCL_ERR_FORMAT,
                        "a TIFF of %d bands is not supported, unless it says that they are grey or "
                        "colour, with or without alpha",
                        d->samples);
    header->premultiplied = has_alpha && extra == EXTRASAMPLE_ASSOCALPHA;
    header->inks = colors == 4 ? PXL_CMYK : PXL_NO_INKS;
    header->lab = d->photometric == PHOTOMETRIC_CIELAB;
    d->used = colors + has_alpha;
    d->planes = planar ? d->used : 1;
    d->layout.channels = (d->palette[0] ? 3 : colors) + has_alpha;
    d->method = TIFFIsTiled(handle) ? BY_TILES : BY_STRIPS;
    return PIXCL_OK;
}

static pixcl_status describe_blocks(struct pxl_tiff_decoder *d, pixcl_error *err)
{
    TIFF *handle = d->tiff.handle;
    uint32_t width = d->width, height = 0;
    if (TIFFIsTiled(handle)) {
        TIFFGetField(handle, TIFFTAG_TILEWIDTH, &width);
        TIFFGetField(handle, TIFFTAG_TILELENGTH, &height);
    } else {
        TIFFGetFieldDefaulted(handle, TIFFTAG_ROWSPERSTRIP, &height);
        height = PXL_MIN(height, d->height);
    }
    const double band = ceil((double)d->width / width) * width * height;
    if (!(band >= 1 && band <= 4.0 * d->width * d->height + LARGEST_SPARE_TILE))
        return pxl_fail(err, PIXCL_ERR_FORMAT, "bad TIFF: blocks of %ux%u do not suit its size",
                        width, height);
    /* Whole strips decode faster, but one may be the whole picture. Those of one bit a pixel are
     * small, and JBIG's can be read in no other way. */
    if (d->method == BY_STRIPS && d->planes == 1 && d->bits > 1 && band > LARGEST_WHOLE_STRIP)
        d->method = BY_ROWS;
    d->block_width = d->method == BY_TILES ? width : d->width;
    d->block_height = d->method == BY_ROWS ? 1 : height;
    d->blocks_across = (d->width - 1) / d->block_width + 1;
    d->block_stride = ((size_t)d->block_width * (d->planes > 1 ? 1 : d->samples) * d->bits + 7) / 8;
    d->block_size = d->block_stride * d->block_height;
    const uint64_t stride =
        d->method == BY_TILES ? TIFFTileRowSize64(handle) : TIFFScanlineSize64(handle);
    return pxl_tiff_check(&d->tiff, d->method == AS_RGBA || stride == d->block_stride, err);
}

/* Anything odd is left to libtiff, which knows what to forgive. */
static bool has_plain_tiles(const struct pxl_tiff_decoder *d)
{
    TIFF *handle = d->tiff.handle;
    bool plain = d->method == BY_TILES && pxl_tiff_is_stored_as_delivered(d) &&
                 d->compression == COMPRESSION_NONE &&
                 short_field(handle, TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB &&
                 (d->bits == 8 || !TIFFIsByteSwapped(handle));
    const uint64_t size = pxl_input_size(d->tiff.input);
    for (uint32_t tile = 0, tiles = TIFFNumberOfTiles(handle); plain && tile < tiles; tile++) {
        const uint64_t offset = TIFFGetStrileOffset(handle, tile);
        plain = TIFFGetStrileByteCount(handle, tile) == d->block_size && offset > 0 &&
                offset < size && d->block_size <= size - offset;
    }
    return plain;
}

/* libtiff 4.5 takes the size of its own buffer for that of an uncompressed tile, and then refuses
 * the tile unless they agree. */
static pixcl_status size_tile_buffer(struct pxl_tiff_decoder *d, pixcl_error *err)
{
    TIFF *handle = d->tiff.handle;
    if (d->method != AS_RGBA || !TIFFIsTiled(handle) || d->compression != COMPRESSION_NONE)
        return PIXCL_OK;
    const tmsize_t size = TIFFTileSize(handle);
    TRY(pxl_tiff_check(&d->tiff, size > 0 && (uint64_t)size <= pxl_input_size(d->tiff.input), err));
    d->tile_room = malloc((size_t)size);
    return d->tile_room
               ? pxl_tiff_check(&d->tiff, TIFFReadBufferSetup(handle, d->tile_room, size), err)
               : pxl_out_of_memory(err);
}

/* DNG and most cameras' own formats are TIFF files that start with a small preview. */
static bool is_camera_raw(TIFF *handle)
{
    uint32_t kind = 0;
    uint16_t count = 0;
    const void *values;
    TIFFGetField(handle, TIFFTAG_SUBFILETYPE, &kind);
    return TIFFGetField(handle, TIFFTAG_DNGVERSION, &values) ||
           ((kind & FILETYPE_REDUCEDIMAGE) &&
            TIFFGetField(handle, TIFFTAG_SUBIFD, &count, &values));
}

/* ImageJ and tifffile may give a stack only one directory, and store the other planes after it. */
static bool hides_pictures(TIFF *handle)
{
    const char *description = "";
    TIFFGetField(handle, TIFFTAG_IMAGEDESCRIPTION, &description);
    const char *images =
        pxl_starts_with(description, "ImageJ=") ? strstr(description, "\nimages=") : NULL;
    const uint64_t count = images ? strtoul(strchr(images, '=') + 1, NULL, 10) : 1;
    uint64_t plane = 0;
    for (uint32_t i = 0; count > 1 && i < TIFFNumberOfStrips(handle); i++)
        plane += TIFFGetStrileByteCount(handle, i);
    const bool says_so = *description == '{' && strstr(description, "\"truncated\": true");
    return says_so ||
           (count > 1 && TIFFLastDirectory(handle) && TIFFCurrentDirectory(handle) == 0 &&
            TIFFGetSizeProc(handle)(TIFFClientdata(handle)) / count >= plane);
}

pixcl_status pxl_decode_tiff(const struct pxl_decoding *decoding, struct pxl_header *header,
                             struct pxl_reader **reader, pixcl_error *err)
{
    struct pxl_tiff_decoder *d = calloc(1, sizeof *d);
    if (!d)
        return pxl_out_of_memory(err);
    d->reader = (struct pxl_reader){pxl_tiff_read_rows, close_decoder};
    d->tiff.input = decoding->input;
    *reader = &d->reader;
    TRY(pxl_tiff_open_page(&d->tiff, decoding->page ? decoding->page->offset : 0, err));
    TIFF *handle = d->tiff.handle;
    if (is_camera_raw(handle))
        return pxl_lacking("Camera raw", err);
    uint32_t slices = 1;
    TIFFGetField(handle, TIFFTAG_IMAGEDEPTH, &slices);
    if (slices > 1 || hides_pictures(handle))
        return pxl_fail(err, PIXCL_ERR_FORMAT,
                        "a TIFF that keeps a stack of pictures in one page is not supported");

    TIFFGetField(handle, TIFFTAG_IMAGEWIDTH, &d->width);
    TIFFGetField(handle, TIFFTAG_IMAGELENGTH, &d->height);
    d->bits = (uint16_t)short_field(handle, TIFFTAG_BITSPERSAMPLE);
    d->samples = (uint16_t)short_field(handle, TIFFTAG_SAMPLESPERPIXEL);
    d->compression = short_field(handle, TIFFTAG_COMPRESSION);
    d->format = (uint16_t)short_field(handle, TIFFTAG_SAMPLEFORMAT);
    if (d->format == SAMPLEFORMAT_VOID)
        d->format = SAMPLEFORMAT_UINT;
    if (!TIFFGetField(handle, TIFFTAG_PHOTOMETRIC, &d->photometric))
        d->photometric = d->samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    /* Lab's a* and b* are signed, whether or not a writer says so. */
    if (d->photometric == PHOTOMETRIC_CIELAB && d->format == SAMPLEFORMAT_INT)
        d->format = SAMPLEFORMAT_UINT;
    TRY(describe_pixels(d, header, err));
    TRY(describe_blocks(d, err));
    pxl_tiff_plan_bands(d, decoding->request);
    d->plain = !decoding->only_header && has_plain_tiles(d);
    header->width = d->width;
    header->height = d->height;
    header->layout = d->layout;
    return decoding->only_header ? pxl_tiff_read_tags(d, header, err) : size_tile_buffer(d, err);
}
