#include "codecs/tiff/write_tags.h"

#include "base/bytes.h"
#include "codecs/tags/photoshop.h"

static void set_blob(TIFF *handle, ttag_t tag, struct pxl_blob blob)
{
    if (blob.size)
        TIFFSetField(handle, tag, (uint32_t)blob.size, blob.bytes);
}

static void set_tags(TIFF *handle, const struct pxl_encoding *encoding)
{
    const struct pxl_tags *tags = encoding->tags;
    const struct pxl_rect page = encoding->page;
    set_blob(handle, TIFFTAG_XMLPACKET, tags->xmp);
    set_blob(handle, TIFFTAG_PHOTOSHOP, tags->photoshop);
    set_blob(handle, TIFFTAG_RICHTIFFIPTC, pxl_photoshop_iptc(tags->photoshop));
    /* A position is in the resolution's unit, and cannot be negative. */
    const bool is_placed = page.x0 <= 0 && page.y0 <= 0 && page.x0 + page.y0 < 0;
    const bool has_dpi = tags->x_dpi > 0;
    const bool has_own = tags->unitless[0] > 0;
    const double x = has_dpi ? tags->x_dpi : has_own ? tags->unitless[0] : 1;
    const double y = has_dpi ? tags->y_dpi : has_own ? tags->unitless[1] : 1;
    TIFFSetField(handle, TIFFTAG_ORIENTATION,
                 PXL_MAX(PXL_MAX(encoding->orientation, tags->pending), PXL_UPRIGHT));
    if (has_dpi || has_own || is_placed) {
        TIFFSetField(handle, TIFFTAG_RESOLUTIONUNIT, has_dpi ? RESUNIT_INCH : RESUNIT_NONE);
        TIFFSetField(handle, TIFFTAG_XRESOLUTION, x);
        TIFFSetField(handle, TIFFTAG_YRESOLUTION, y);
    }
    if (is_placed) {
        TIFFSetField(handle, TIFFTAG_XPOSITION, -page.x0 / x);
        TIFFSetField(handle, TIFFTAG_YPOSITION, -page.y0 / y);
    }
    struct pxl_blob texts = tags->texts;
    for (struct pxl_item text; pxl_list_next(&texts, &text);)
        if (pxl_same_keyword(text.name, "Comment"))
            TIFFSetField(handle, TIFFTAG_IMAGEDESCRIPTION, text.value);
}

static void swap_bytes(struct pxl_ifd_entry *entry)
{
    const bool is_pair = entry->type == TIFF_RATIONAL || entry->type == TIFF_SRATIONAL;
    const int size = TIFFDataWidth(entry->type) >> is_pair;
    for (uint8_t *at = entry->value; at < entry->value + pxl_ifd_size(entry); at += size)
        pxl_put_number(at, size, true, pxl_get_wide(at, size, false));
}

/* Gives libtiff an entry of EXIF's first directory: any text, and what it knows nothing of, such as
 * GeoTIFF's. The others are either set already or not about the picture. */
static void set_entry(TIFF *handle, struct pxl_ifd_entry *entry, bool big_endian)
{
    const TIFFField *known = TIFFFindField(handle, entry->tag, TIFF_ANY);
    if (known && TIFFFieldDataType(known) == TIFF_ASCII && entry->type == TIFF_ASCII) {
        if (TIFFFieldPassCount(known))
            TIFFSetField(handle, entry->tag, (uint32_t)entry->count, entry->value);
        else
            TIFFSetField(handle, entry->tag, entry->value);
    }
    if (known || entry->type == TIFF_RATIONAL || entry->type == TIFF_SRATIONAL)
        return;
    if (big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
        swap_bytes(entry);
    const TIFFFieldInfo field = {entry->tag,  TIFF_VARIABLE2, TIFF_VARIABLE2,
                                 entry->type, FIELD_CUSTOM,   1,
                                 1,           (char *)"other"};
    if (TIFFMergeFieldInfo(handle, &field, 1) == 0)
        TIFFSetField(handle, entry->tag, (uint32_t)entry->count, entry->value);
}

static void set_byte_order(struct pxl_exif *exif, bool big_endian)
{
    for (int d = 0; exif->big_endian != big_endian && d < PXL_EXIF_DIRECTORIES; d++)
        for (int i = 0; i < exif->directories[d].count; i++)
            swap_bytes(&exif->directories[d].entries[i]);
    exif->big_endian = big_endian;
}

/* EXIF's offsets count from a header like the file's own. They hold if it comes straight after
 * that, as a maker's note may need, and are otherwise moved. */
static pixcl_status embed_exif(TIFF *handle, const struct pxl_tiff_chain *chain,
                               struct pxl_exif *exif, pixcl_error *err)
{
    static const ttag_t pointers[PXL_EXIF_DIRECTORIES] = {
        [PXL_EXIF_CAMERA] = TIFFTAG_EXIFIFD, [PXL_EXIF_GPS] = TIFFTAG_GPSIFD};
    const size_t head = 2 * (size_t)chain->word;
    const uint64_t start = (pxl_output_size(chain->output) + 1) / 2 * 2;
    struct pxl_blob bytes = {0};
    uint64_t offsets[PXL_EXIF_DIRECTORIES];
    TRY(pxl_exif_write(exif, chain->word, &bytes, offsets, err));
    for (int d = 0; d < PXL_EXIF_DIRECTORIES; d++) {
        if (offsets[d])
            pxl_tiff_move_directory(chain, bytes.bytes + offsets[d], start - head);
        if (offsets[d] && pointers[d])
            TIFFSetField(handle, pointers[d], offsets[d] + start - head);
    }
    const pixcl_status status =
        bytes.size
            ? pxl_output_write_at(chain->output, start, bytes.bytes + head, bytes.size - head, err)
            : PIXCL_OK;
    pxl_blob_clear(&bytes);
    return status;
}

pixcl_status pxl_tiff_write_tags(TIFF *handle, const struct pxl_tiff_chain *chain,
                                 const struct pxl_encoding *encoding, bool with_profile,
                                 struct pxl_exif *exif, pixcl_error *err)
{
    if (with_profile)
        set_blob(handle, TIFFTAG_ICCPROFILE, encoding->tags->icc);
    if (chain->is_book) {
        TIFFSetField(handle, TIFFTAG_SUBFILETYPE, FILETYPE_PAGE);
        TIFFSetField(handle, TIFFTAG_PAGENUMBER, PXL_MIN(chain->pages, UINT16_MAX), 0);
    }
    set_tags(handle, encoding);
    struct pxl_ifd *first = &exif->directories[PXL_EXIF_IMAGE];
    for (int i = 0; i < first->count; i++)
        set_entry(handle, &first->entries[i], exif->big_endian);
    first->count = 0;
    set_byte_order(exif, chain->big_endian);
    return embed_exif(handle, chain, exif, err);
}
