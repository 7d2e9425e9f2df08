/* A TIFF's pages, and the tags of one. */
#include <math.h>

#include "codecs/tags/photoshop.h"
#include "codecs/tiff/decoder.h"

/* What tells a page from a smaller copy of one. */
struct directory {
    uint64_t next;
    double width;
    bool is_reduced, has_pixels;
};

static pixcl_status read_directory(const struct pxl_ifd_file *file, uint64_t offset,
                                   struct directory *directory, pixcl_error *err)
{
    struct pxl_arena arena = {0};
    struct pxl_ifd ifd;
    const pixcl_status status = pxl_ifd_read(file, offset, &arena, &ifd, err);
    const double kind =
        pxl_ifd_number(pxl_ifd_find(&ifd, TIFFTAG_SUBFILETYPE), 0, file->big_endian);
    const double old_kind =
        pxl_ifd_number(pxl_ifd_find(&ifd, TIFFTAG_OSUBFILETYPE), 0, file->big_endian);
    *directory = (struct directory){
        ifd.next, pxl_ifd_number(pxl_ifd_find(&ifd, TIFFTAG_IMAGEWIDTH), 0, file->big_endian),
        (fmod(kind, 2) == FILETYPE_REDUCEDIMAGE || old_kind == OFILETYPE_REDUCEDIMAGE) &&
            !pxl_ifd_find(&ifd, TIFFTAG_SUBIFD) && !pxl_ifd_find(&ifd, TIFFTAG_DNGVERSION),
        pxl_ifd_find(&ifd, TIFFTAG_STRIPOFFSETS) || pxl_ifd_find(&ifd, TIFFTAG_TILEOFFSETS)};
    pxl_arena_free(&arena);
    return status;
}

/* A thumbnail or a level of a pyramid says that it is reduced, and is narrower than the widest. */
pixcl_status pxl_list_tiff(const struct pxl_input *input, struct pxl_pages *pages, pixcl_error *err)
{
    struct pxl_ifd_file file;
    struct directory directory = {pxl_ifd_open(input, &file) ? file.first : 0};
    double widest = 0;
    /* Brent's way to find a loop: `landmark` moves on after each power of two. */
    for (uint64_t offset, landmark = 0, seen = 1; (offset = directory.next) && offset != landmark;
         seen++) {
        TRY(read_directory(&file, offset, &directory, err));
        landmark = seen & (seen - 1) ? landmark : offset;
        widest = fmax(widest, directory.width);
        const int reduced_width = directory.is_reduced ? (int)fmin(directory.width, PXL_FAR) : 0;
        if (directory.has_pixels && directory.width > 0)
            TRY(pxl_pages_add(pages, (struct pxl_page){offset, .rect.x1 = reduced_width}, err));
    }
    int kept = 0;
    for (int i = 0; i < pages->count; i++)
        if (pages->items[i].rect.x1 == 0 || pages->items[i].rect.x1 >= widest)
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
    header->canvas.x = llround(float_field(handle, TIFFTAG_XPOSITION) * x);
    header->canvas.y = llround(float_field(handle, TIFFTAG_YPOSITION) * y);
    TRY(read_blobs(handle, &header->tags, err));
    return read_exif(d, &header->tags.exif, err);
}
