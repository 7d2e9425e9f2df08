#include "codecs/tiff/form.h"

#include "codecs/datatype.h"

enum { STRIP_BYTES = 1 << 18, FAX_STRIP_BYTES = 1 << 21, JPEG_ROWS = 16 };
enum { FULL_CHROMA_QUALITY = 90 };

static const uint16_t schemes[] = {
    [PXL_COMPRESS_DEFAULT] = COMPRESSION_NONE,
    [PXL_COMPRESS_NONE] = COMPRESSION_NONE,
    [PXL_COMPRESS_ZIP] = COMPRESSION_ADOBE_DEFLATE,
    [PXL_COMPRESS_LZW] = COMPRESSION_LZW,
    [PXL_COMPRESS_RLE] = COMPRESSION_PACKBITS,
    [PXL_COMPRESS_JPEG] = COMPRESSION_JPEG,
    [PXL_COMPRESS_ZSTD] = COMPRESSION_ZSTD,
    [PXL_COMPRESS_LOSSLESS] = COMPRESSION_ADOBE_DEFLATE,
    [PXL_COMPRESS_FAX] = COMPRESSION_CCITTFAX3,
    [PXL_COMPRESS_GROUP4] = COMPRESSION_CCITTFAX4,
    [PXL_COMPRESS_LZMA] = COMPRESSION_LZMA,
    [PXL_COMPRESS_WEBP] = COMPRESSION_WEBP,
};

enum pxl_compression pxl_tiff_compression(unsigned scheme)
{
    for (int i = PXL_COMPRESS_NONE; i < COUNT(schemes); i++)
        if (schemes[i] == scheme)
            return (enum pxl_compression)i;
    switch (scheme) {
    case COMPRESSION_DEFLATE:
        return PXL_COMPRESS_ZIP;
    case COMPRESSION_OJPEG:
        return PXL_COMPRESS_JPEG;
    case COMPRESSION_CCITTRLE:
    case COMPRESSION_CCITTRLEW:
        return PXL_COMPRESS_FAX;
    default:
        return PXL_COMPRESS_DEFAULT;
    }
}

static bool is_fax(int scheme)
{
    return scheme == COMPRESSION_CCITTFAX3 || scheme == COMPRESSION_CCITTFAX4;
}

/* The bits of grey that is narrower than a byte, or 0. As in ImageMagick, a scan of one bit stays
 * so when it is resized. */
static int narrow_bits(const struct pxl_encoding *encoding)
{
    const struct pxl_tiff_settings *settings = encoding->settings;
    const struct pxl_tags *tags = encoding->tags;
    if (encoding->layout.channels != 1 || encoding->layout.sample != PXL_U8)
        return 0;
    if (encoding->bits)
        return 4 % encoding->bits ? 0 : encoding->bits;
    const bool was_bilevel = tags->compression && tags->bits == 1 && !tags->paletted;
    return was_bilevel && !settings->depth && !encoding->palette;
}

static int choose_scheme(const struct pxl_encoding *encoding)
{
    const struct pxl_tiff_settings *settings = encoding->settings;
    const int old = schemes[encoding->tags->compression];
    if (settings->compress || settings->keeps_compression == PXL_OFF)
        return schemes[settings->compress];
    if (is_fax(old))
        return narrow_bits(encoding) == 1 && !encoding->palette ? old : COMPRESSION_ADOBE_DEFLATE;
    const bool may_lose =
        settings->keeps_compression == PXL_ON && encoding->layout.sample == PXL_U8;
    return pxl_tiff_is_lossy(&(struct pxl_tiff_form){old}) && !may_lose ? COMPRESSION_NONE : old;
}

static void choose_samples(const struct pxl_encoding *encoding, struct pxl_tiff_form *form)
{
    static const int formats[] = {[PXL_UNSIGNED] = SAMPLEFORMAT_UINT,
                                  [PXL_SIGNED] = SAMPLEFORMAT_INT,
                                  [PXL_FLOATING] = SAMPLEFORMAT_IEEEFP};
    const struct pxl_tiff_settings *settings = encoding->settings;
    const struct pxl_datatype type = pxl_stored_datatype(
        &(struct pxl_header){.layout = encoding->layout, .datatype = encoding->datatype});
    const bool fax = is_fax(form->scheme);
    const int narrow = fax ? 1 : pxl_tiff_is_lossy(form) ? 0 : narrow_bits(encoding);
    form->format = formats[type.kind];
    form->bits = narrow ? narrow : 8 * type.bytes;
    form->samples = fax ? 1 : encoding->layout.channels;
    if (form->scheme == COMPRESSION_WEBP && form->samples < 3)
        form->samples += 2;
    if (form->samples % 2 == 0 && !encoding->inks)
        form->extra = settings->alpha ? settings->alpha - 1 : EXTRASAMPLE_UNASSALPHA;
}

static int choose_photometric(const struct pxl_encoding *encoding, const struct pxl_tiff_form *form)
{
    const struct pxl_tiff_settings *settings = encoding->settings;
    if (encoding->palette)
        return PHOTOMETRIC_PALETTE;
    if (form->bits < 8 && settings->polarity)
        return settings->polarity - 1;
    if (form->samples < 3)
        return is_fax(form->scheme) ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
    if (encoding->inks)
        return PHOTOMETRIC_SEPARATED;
    /* Chroma is halved below the same quality as in a JPEG file, and else RGB is kept, as in
     * libvips. */
    const bool is_ycbcr = form->scheme == COMPRESSION_JPEG && form->samples == 3 &&
                          settings->quality < FULL_CHROMA_QUALITY;
    return is_ycbcr ? PHOTOMETRIC_YCBCR : PHOTOMETRIC_RGB;
}

/* What suits neither the scheme nor the samples is passed over, since it changes no pixel. */
static int choose_predictor(const struct pxl_tiff_settings *settings,
                            const struct pxl_tiff_form *form)
{
    const bool predicts = form->scheme == COMPRESSION_ADOBE_DEFLATE ||
                          form->scheme == COMPRESSION_LZW || form->scheme == COMPRESSION_ZSTD ||
                          form->scheme == COMPRESSION_LZMA;
    if (!predicts || form->bits < 8)
        return PREDICTOR_NONE;
    if (settings->predictor)
        return form->format == SAMPLEFORMAT_IEEEFP
                   ? settings->predictor
                   : PXL_MIN(settings->predictor, PREDICTOR_HORIZONTAL);
    /* LZMA does better on drawings and text without, and fewer programs read floats that have one.
     */
    const bool helps = form->bits <= 16 && form->photometric != PHOTOMETRIC_PALETTE &&
                       form->scheme != COMPRESSION_LZMA;
    return helps ? PREDICTOR_HORIZONTAL : PREDICTOR_NONE;
}

static void choose_blocks(const struct pxl_encoding *encoding, struct pxl_tiff_form *form)
{
    const struct pxl_tiff_settings *settings = encoding->settings;
    const size_t bytes = is_fax(form->scheme) ? FAX_STRIP_BYTES : STRIP_BYTES;
    const int rows = settings->strip_rows
                         ? PXL_MIN(settings->strip_rows, encoding->height)
                         : (int)(bytes / pxl_tiff_row_size(form, encoding->width)) + 1;
    form->is_tiled = settings->tile.width > 0;
    form->block_width = form->is_tiled ? settings->tile.width : encoding->width;
    form->block_height =
        form->is_tiled
            ? settings->tile.height
            : PXL_MIN(pxl_round_up(rows, form->scheme == COMPRESSION_JPEG ? JPEG_ROWS : 1),
                      encoding->height);
}

pixcl_status pxl_tiff_choose_form(const struct pxl_encoding *encoding, struct pxl_tiff_form *form,
                                  pixcl_error *err)
{
    const struct pxl_tiff_settings *settings = encoding->settings;
    *form = (struct pxl_tiff_form){choose_scheme(encoding), .extra = -1};
    choose_samples(encoding, form);
    form->photometric = choose_photometric(encoding, form);
    form->predictor = choose_predictor(settings, form);
    choose_blocks(encoding, form);
    if (!TIFFIsCODECConfigured((uint16_t)form->scheme))
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "libtiff was built without that compression");
    if (form->scheme == COMPRESSION_WEBP && encoding->inks)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                        "WebP compression cannot hold CMYK; add -colorspace sRGB");
    if (settings->sample_format && settings->sample_format != form->format)
        return pxl_fail(
            err, PIXCL_ERR_ARGUMENT,
            "its samples are not of the kind that quantum:format names; -depth 32 makes "
            "them floats, and -depth 8 or 16 unsigned");
    if (form->extra == EXTRASAMPLE_ASSOCALPHA && encoding->datatype.bytes)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                        "signed or wider samples cannot have associated alpha");
    return PIXCL_OK;
}

static void set_palette(TIFF *handle, const uint8_t *palette)
{
    uint16_t planes[3][UINT8_MAX + 1];
    for (int i = 0; i < 3 * COUNT(*planes); i++)
        planes[i % 3][i / 3] = (uint16_t)(palette[i] * (UINT16_MAX / UINT8_MAX));
    TIFFSetField(handle, TIFFTAG_COLORMAP, planes[0], planes[1], planes[2]);
}

static void set_compression(TIFF *handle, const struct pxl_tiff_form *form, int quality)
{
    const int scheme = form->scheme, level = PXL_CLAMP(quality / 10, 1, 9);
    TIFFSetField(handle, TIFFTAG_COMPRESSION, scheme);
    /* libtiff 4.5 swaps the bytes of floats that its predictor has already put in order. */
    if (form->predictor == PREDICTOR_FLOATINGPOINT && TIFFIsByteSwapped(handle))
        TIFFSetField(handle, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    else if (form->predictor != PREDICTOR_NONE)
        TIFFSetField(handle, TIFFTAG_PREDICTOR, form->predictor);
    if (form->photometric == PHOTOMETRIC_YCBCR) {
        TIFFSetField(handle, TIFFTAG_YCBCRSUBSAMPLING, 2, 2);
        TIFFSetField(handle, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    if (scheme == COMPRESSION_JPEG && quality)
        TIFFSetField(handle, TIFFTAG_JPEGQUALITY, quality);
    else if (scheme == COMPRESSION_CCITTFAX3)
        TIFFSetField(handle, TIFFTAG_GROUP3OPTIONS, GROUP3OPT_FILLBITS);
    else if (scheme == COMPRESSION_ADOBE_DEFLATE && quality)
        TIFFSetField(handle, TIFFTAG_ZIPQUALITY, level);
    else if (scheme == COMPRESSION_LZMA && quality)
        TIFFSetField(handle, TIFFTAG_LZMAPRESET, level);
    else if (scheme == COMPRESSION_WEBP && quality == 100)
        TIFFSetField(handle, TIFFTAG_WEBP_LOSSLESS, 1);
    else if (scheme == COMPRESSION_WEBP && quality)
        TIFFSetField(handle, TIFFTAG_WEBP_LEVEL, quality);
}

void pxl_tiff_set_form(TIFF *handle, const struct pxl_encoding *encoding,
                       const struct pxl_tiff_form *form)
{
    const struct pxl_tiff_settings *settings = encoding->settings;
    TIFFSetField(handle, TIFFTAG_IMAGEWIDTH, encoding->width);
    TIFFSetField(handle, TIFFTAG_IMAGELENGTH, encoding->height);
    TIFFSetField(handle, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(handle, TIFFTAG_SAMPLESPERPIXEL, form->samples);
    TIFFSetField(handle, TIFFTAG_BITSPERSAMPLE, form->bits);
    TIFFSetField(handle, TIFFTAG_SAMPLEFORMAT, form->format);
    TIFFSetField(handle, TIFFTAG_PHOTOMETRIC, form->photometric);
    if (form->extra >= 0)
        TIFFSetField(handle, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){(uint16_t)form->extra});
    if (form->photometric == PHOTOMETRIC_SEPARATED)
        TIFFSetField(handle, TIFFTAG_INKSET, INKSET_CMYK);
    if (encoding->palette)
        set_palette(handle, encoding->palette);
    if (settings->fill_order)
        TIFFSetField(handle, TIFFTAG_FILLORDER, settings->fill_order);
    set_compression(handle, form, settings->quality);
    if (form->is_tiled)
        TIFFSetField(handle, TIFFTAG_TILEWIDTH, form->block_width);
    TIFFSetField(handle, form->is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                 form->block_height);
}
