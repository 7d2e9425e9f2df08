/* A TIFF's pages, and the tags of one. */
#include <math.h>

#include "base/bytes.h"
#include "codecs/tags/photoshop.h"
#include "codecs/tiff/decoder.h"
#include "codecs/tiff/form.h"

enum { MOST_SUBDIRECTORIES = 1 << 16 };

struct listing {
    struct pxl_ifd_file file;
    struct pxl_pages *pages; /* with the width of each that says that it is reduced */
    double widest;
    int directories_left;
};

static double number_of(const struct listing *listing, const struct pxl_ifd *ifd, unsigned tag)
{
    return pxl_ifd_number(pxl_ifd_find(ifd, tag), 0, listing->file.big_endian);
}

static pixcl_status list_chain(struct listing *listing, uint64_t offset, bool is_main,
                               pixcl_error *err);

static pixcl_status list_subdirectories(struct listing *listing, const struct pxl_ifd_entry *entry,
                                        pixcl_error *err)
{
    const int size = entry && entry->count ? (int)(pxl_ifd_size(entry) / entry->count) : 0;
    for (uint64_t i = 0; size >= 4 && i < PXL_MIN(entry->count, MOST_SUBDIRECTORIES); i++) {
        uint8_t bytes[8];
        if (entry->value)
            memcpy(bytes, entry->value + i * (uint64_t)size, (size_t)size);
        else
            TRY(pxl_input_read(listing->file.input, entry->offset + i * (uint64_t)size, bytes,
                               (size_t)size, err));
        TRY(list_chain(listing, pxl_get_wide(bytes, size, listing->file.big_endian), false, err));
    }
    return PIXCL_OK;
}

/* One that the file's end has cut off still counts, so that it is missed. A link that is only
 * rubbish leads to no tag with which a directory starts. */
static bool is_cut(const struct listing *listing, uint64_t offset, const struct pxl_ifd *ifd)
{
    enum { LEAST_BYTES = 8 + 20 }; /* of a BigTIFF's count and first entry */
    if (ifd->count == 0)
        return offset + LEAST_BYTES > pxl_input_size(listing->file.input) && !ifd->is_whole;
    const unsigned first = ifd->entries->tag;
    return !ifd->is_whole && first >= TIFFTAG_SUBFILETYPE && first <= TIFFTAG_IMAGEWIDTH;
}

static pixcl_status list_directory(struct listing *listing, uint64_t offset,
                                   const struct pxl_ifd *ifd, bool is_main, pixcl_error *err)
{
    const double width = number_of(listing, ifd, TIFFTAG_IMAGEWIDTH);
    const struct pxl_ifd_entry *others = pxl_ifd_find(ifd, TIFFTAG_SUBIFD);
    const bool says_reduced =
        fmod(number_of(listing, ifd, TIFFTAG_SUBFILETYPE), 2) == FILETYPE_REDUCEDIMAGE ||
        number_of(listing, ifd, TIFFTAG_OSUBFILETYPE) == OFILETYPE_REDUCEDIMAGE;
    const bool is_raw = pxl_ifd_find(ifd, TIFFTAG_DNGVERSION) || (says_reduced && others);
    /* Below a page, anything narrower is a level of its pyramid. */
    const int reduced_width = (says_reduced && !is_raw) || !is_main ? (int)fmin(width, PXL_FAR) : 0;
    listing->widest = fmax(listing->widest, width);
    const bool has_pixels = width > 0 && (pxl_ifd_find(ifd, TIFFTAG_STRIPOFFSETS) ||
                                          pxl_ifd_find(ifd, TIFFTAG_TILEOFFSETS));
    if (has_pixels || (is_main && is_cut(listing, offset, ifd)))
        TRY(pxl_pages_add(listing->pages, (struct pxl_page){offset, .rect.x1 = reduced_width},
                          err));
    return is_main && !is_raw ? list_subdirectories(listing, others, err) : PIXCL_OK;
}

static pixcl_status list_chain(struct listing *listing, uint64_t offset, bool is_main,
                               pixcl_error *err)
{
    pixcl_status status = PIXCL_OK;
    /* Brent's way to find a loop: `landmark` moves on after each power of two. */
    for (uint64_t landmark = 0, seen = 1; status == PIXCL_OK && offset && offset != landmark &&
                                          (is_main || listing->directories_left-- > 0);
         seen++) {
        struct pxl_arena arena = {0};
        struct pxl_ifd ifd;
        status = pxl_ifd_read(&listing->file, offset, &arena, &ifd, err);
        if (status == PIXCL_OK)
            status = list_directory(listing, offset, &ifd, is_main, err);
        landmark = seen & (seen - 1) ? landmark : offset;
        offset = is_main ? ifd.next : 0;
        pxl_arena_free(&arena);
    }
    return status;
}

/* A thumbnail or a level of a pyramid says that it is reduced, and is narrower than the widest. */
pixcl_status pxl_list_tiff(const struct pxl_input *input, struct pxl_pages *pages, pixcl_error *err)
{
    struct listing listing = {.pages = pages, .directories_left = MOST_SUBDIRECTORIES};
    if (pxl_ifd_open(input, &listing.file))
        TRY(list_chain(&listing, listing.file.first, true, err));
    int kept = 0;
    for (int i = 0; i < pages->count; i++)
        if (pages->items[i].rect.x1 == 0 || pages->items[i].rect.x1 >= listing.widest)
            pages->items[kept++] = pages->items[i];
    pages->count = kept;
    return PIXCL_OK;
}

/* libtiff's own copy of a tag that has a count, or nothing. */
static struct pxl_blob field_bytes(TIFF *handle, ttag_t tag)
{
    uint32_t count = 0;
    uint8_t *bytes = NULL;
    const bool found = TIFFGetField(handle, tag, &count, &bytes) && count <= PXL_MAX_TAG_BYTES;
    return (struct pxl_blob){bytes, found ? count : 0};
}

static pixcl_status read_blobs(TIFF *handle, struct pxl_tags *tags, pixcl_error *err)
{
    const struct pxl_blob icc = field_bytes(handle, TIFFTAG_ICCPROFILE);
    const struct pxl_blob xmp = field_bytes(handle, TIFFTAG_XMLPACKET);
    TRY(pxl_blob_set(&tags->icc, icc.bytes, icc.size, err));
    TRY(pxl_blob_set(&tags->xmp, xmp.bytes, xmp.size, err));
    TRY(pxl_photoshop_add(&tags->photoshop, field_bytes(handle, TIFFTAG_RICHTIFFIPTC), err));
    return pxl_photoshop_add(&tags->photoshop, field_bytes(handle, TIFFTAG_PHOTOSHOP), err);
}

/* A TIFF keeps EXIF among its own tags. */
static pixcl_status read_exif(const struct pxl_tiff_decoder *d, struct pxl_blob *bytes,
                              pixcl_error *err)
{
    static const uint16_t own[] = {
        TIFFTAG_IMAGEWIDTH,  TIFFTAG_IMAGELENGTH,    TIFFTAG_ORIENTATION,     TIFFTAG_XRESOLUTION,
        TIFFTAG_YRESOLUTION, TIFFTAG_RESOLUTIONUNIT, TIFFTAG_YCBCRPOSITIONING};
    TIFF *handle = d->tiff.handle;
    struct pxl_ifd_file file;
    struct pxl_exif exif = {0};
    pxl_ifd_open(d->tiff.input, &file);
    pixcl_status status = pxl_exif_read(&exif, &file, TIFFCurrentDirOffset(handle), err);
    for (int i = 0; status == PIXCL_OK && i < COUNT(own); i++)
        pxl_exif_remove(&exif, PXL_EXIF_IMAGE, own[i]);
    const bool is_written_alike = pxl_tiff_is_stored_as_delivered(d) && TIFFLastDirectory(handle) &&
                                  TIFFCurrentDirOffset(handle) == file.first;
    if (status == PIXCL_OK && !is_written_alike &&
        pxl_describes_layout(pxl_exif_text(&exif, PXL_EXIF_IMAGE, TIFFTAG_IMAGEDESCRIPTION)))
        pxl_exif_remove(&exif, PXL_EXIF_IMAGE, TIFFTAG_IMAGEDESCRIPTION);
    if (status == PIXCL_OK)
        status = pxl_exif_write(&exif, 4, bytes, NULL, err);
    pxl_arena_free(&exif.arena);
    return status;
}

static double float_field(TIFF *handle, ttag_t tag)
{
    float value = 0;
    TIFFGetField(handle, tag, &value);
    return value >= 0 && value < 1e9f ? value : 0;
}

static void read_coding(const struct pxl_tiff_decoder *d, struct pxl_tags *tags)
{
    tags->compression = pxl_tiff_compression(d->compression);
    tags->paletted = d->palette[0] != NULL;
    tags->bits = d->bits < 8 * d->layout.sample && d->layout.sample != PXL_F32 ? d->bits : 0;
}

pixcl_status pxl_tiff_read_tags(const struct pxl_tiff_decoder *d, struct pxl_header *header,
                                pixcl_error *err)
{
    TIFF *handle = d->tiff.handle;
    uint16_t unit = 0, orientation = 0;
    TIFFGetFieldDefaulted(handle, TIFFTAG_RESOLUTIONUNIT, &unit);
    TIFFGetField(handle, TIFFTAG_ORIENTATION, &orientation);
    header->orientation = orientation;
    const double x = float_field(handle, TIFFTAG_XRESOLUTION),
                 y = float_field(handle, TIFFTAG_YRESOLUTION);
    pxl_tags_set_density(&header->tags, x, y, unit);
    header->tags.unitless[0] = unit == RESUNIT_NONE && y > 0 ? x : 0;
    header->tags.unitless[1] = y;
    header->canvas.x = llround(float_field(handle, TIFFTAG_XPOSITION) * x);
    header->canvas.y = llround(float_field(handle, TIFFTAG_YPOSITION) * y);
    read_coding(d, &header->tags);
    TRY(read_blobs(handle, &header->tags, err));
    return read_exif(d, &header->tags.exif, err);
}
