/* Reading a TIFF's header: what its pixels are, how they are stored, and its tags. */
#include <math.h>
#include <stdlib.h>

#include "io/exif.h"
#include "io/tiff_decoder.h"

/* A tile may overhang its picture, but not by any amount. */
enum { LARGEST_SPARE_TILE = 1 << 24 };
enum { LARGEST_WHOLE_STRIP = 1 << 21, MOST_SAMPLES = 64 };

static void close_decoder(struct pxl_reader *reader)
{
    struct pxl_tiff_decoder *d = (struct pxl_tiff_decoder *)reader;
    if (d->converting)
        TIFFRGBAImageEnd(&d->converter);
    pxl_tiff_close(&d->tiff);
    free(d->band);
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
    case PHOTOMETRIC_PALETTE:
        return 1;
    case PHOTOMETRIC_RGB:
        return 3;
    case PHOTOMETRIC_CIELAB:
        return (d->bits == 8 || d->bits == 16) && d->format == SAMPLEFORMAT_UINT ? 3 : 0;
    case PHOTOMETRIC_SEPARATED:
        return short_field(handle, TIFFTAG_INKSET) == INKSET_CMYK ? 4 : 0;
    case PHOTOMETRIC_YCBCR:
        return !planar && short_field(handle, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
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

static pixcl_status describe_pixels(struct pxl_tiff_decoder *d, struct pxl_header *header,
                                    pixcl_error *err)
{
    TIFF *handle = d->tiff.handle;
    const bool planar = short_field(handle, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const int colors = color_samples(d, planar);
    if (colors == 0)
        return describe_rgba(d, err);
    const bool is_float = d->format == SAMPLEFORMAT_IEEEFP;
    const bool readable = is_float ? colors < 4 && (d->bits == 16 || d->bits == 32 || d->bits == 64)
                                   : d->format == SAMPLEFORMAT_UINT && d->bits >= 1 &&
                                         (d->bits <= 16 || (d->bits == 32 && colors < 4));
    if (!readable || d->samples < colors || d->samples > MOST_SAMPLES)
        return pxl_fail(err, PIXCL_ERR_FORMAT,
                        "this kind of TIFF is not supported: %d samples of %d-bit %s", d->samples,
                        d->bits,
                        is_float                         ? "floats"
                        : d->format == SAMPLEFORMAT_UINT ? "integers"
                                                         : "signed or complex numbers");
    if (d->photometric == PHOTOMETRIC_PALETTE)
        TRY(find_palette(d, err));

    /* A lone extra sample that is not described is taken for alpha, as its writers intend. */
    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetField(handle, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    const unsigned extra = extra_count ? extras[0] : EXTRASAMPLE_UNSPECIFIED;
    const bool has_alpha = d->samples == colors + 1 || (d->samples > colors && extra);
    header->premultiplied = has_alpha && extra == EXTRASAMPLE_ASSOCALPHA;
    header->inks = colors == 4 ? PXL_CMYK : PXL_NO_INKS;
    header->lab = d->photometric == PHOTOMETRIC_CIELAB;
    d->used = colors + has_alpha;
    d->planes = planar ? d->used : 1;
    d->layout.channels = (d->palette[0] ? 3 : colors) + has_alpha;
    d->layout.sample = is_float || d->bits > 16 ? PXL_F32 : d->bits > 8 ? PXL_U16 : PXL_U8;
    d->method = TIFFIsTiled(handle) ? BY_TILES : BY_STRIPS;
    if (planar && d->planes == 1)
        d->samples = 1;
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
    /* Whole strips decode faster, but one may be the whole picture. */
    if (d->method == BY_STRIPS && d->planes == 1 && band > LARGEST_WHOLE_STRIP)
        d->method = BY_ROWS;
    d->block_width = d->method == BY_TILES ? width : d->width;
    d->block_height = d->method == BY_ROWS ? 1 : height;
    d->blocks_across = (d->width - 1) / d->block_width + 1;
    d->block_stride = ((size_t)d->block_width * (d->planes > 1 ? 1 : d->samples) * d->bits + 7) / 8;
    d->block_size = d->block_stride * d->block_height;
    const unsigned scheme = short_field(handle, TIFFTAG_COMPRESSION);
    d->deflated = (scheme == COMPRESSION_ADOBE_DEFLATE || scheme == COMPRESSION_DEFLATE) &&
                  short_field(handle, TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB;
    const uint64_t stride =
        d->method == BY_TILES ? TIFFTileRowSize64(handle) : TIFFScanlineSize64(handle);
    return pxl_tiff_check(&d->tiff, d->method == AS_RGBA || stride == d->block_stride, err);
}

/* Anything odd is left to libtiff, which knows what to forgive. */
static bool has_plain_tiles(const struct pxl_tiff_decoder *d)
{
    TIFF *handle = d->tiff.handle;
    bool plain = d->method == BY_TILES && pxl_tiff_is_stored_as_delivered(d) &&
                 short_field(handle, TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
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

static pixcl_status read_blob(TIFF *handle, ttag_t tag, struct pxl_blob *blob, pixcl_error *err)
{
    uint32_t size = 0;
    const void *bytes = NULL;
    return TIFFGetField(handle, tag, &size, &bytes) && size <= PXL_MAX_TAG_BYTES
               ? pxl_blob_set(blob, bytes, size, err)
               : PIXCL_OK;
}

static pixcl_status read_tags(const struct pxl_tiff_decoder *d, struct pxl_header *header,
                              pixcl_error *err)
{
    TIFF *handle = d->tiff.handle;
    float x = 0, y = 0;
    TIFFGetField(handle, TIFFTAG_XRESOLUTION, &x);
    TIFFGetField(handle, TIFFTAG_YRESOLUTION, &y);
    pxl_tags_set_density(&header->tags, x, y, (int)short_field(handle, TIFFTAG_RESOLUTIONUNIT));
    header->orientation = (int)short_field(handle, TIFFTAG_ORIENTATION);
    header->has_more_pictures = !TIFFLastDirectory(handle);
    TRY(read_blob(handle, TIFFTAG_ICCPROFILE, &header->tags.icc, err));
    TRY(read_blob(handle, TIFFTAG_XMLPACKET, &header->tags.xmp, err));
    return pxl_exif_from_tiff(d->tiff.input, &header->tags.exif, err);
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

pixcl_status pxl_decode_tiff(const struct pxl_decoding *decoding, struct pxl_header *header,
                             struct pxl_reader **reader, pixcl_error *err)
{
    struct pxl_tiff_decoder *d = calloc(1, sizeof *d);
    if (!d)
        return pxl_out_of_memory(err);
    d->reader = (struct pxl_reader){pxl_tiff_read_rows, close_decoder};
    d->tiff.input = decoding->input;
    *reader = &d->reader;
    TRY(pxl_tiff_open(&d->tiff, "rm", err));
    TIFF *handle = d->tiff.handle;
    if (is_camera_raw(handle))
        return pxl_lacking("Camera raw", err);

    TIFFGetField(handle, TIFFTAG_IMAGEWIDTH, &d->width);
    TIFFGetField(handle, TIFFTAG_IMAGELENGTH, &d->height);
    d->bits = (uint16_t)short_field(handle, TIFFTAG_BITSPERSAMPLE);
    d->samples = (uint16_t)short_field(handle, TIFFTAG_SAMPLESPERPIXEL);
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
    d->plain = !decoding->only_header && has_plain_tiles(d);
    header->width = d->width;
    header->height = d->height;
    header->layout = d->layout;
    return decoding->only_header ? read_tags(d, header, err) : PIXCL_OK;
}
