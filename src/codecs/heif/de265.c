#include "codecs/heif/de265.h"

/* Its header has declarations that are not prototypes. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
#include <libde265/de265.h>
#pragma GCC diagnostic pop

#include "base/library.h"
#include "codecs/heif/items.h"

#define FUNCTIONS(X)                                \
    X(de265_new_decoder)                            \
    X(de265_free_decoder)                           \
    X(de265_start_worker_threads)                   \
    X(de265_get_default_image_allocation_functions) \
    X(de265_set_image_allocation_functions)         \
    X(de265_push_NAL)                               \
    X(de265_flush_data)                             \
    X(de265_decode)                                 \
    X(de265_get_warning)                            \
    X(de265_get_error_text)                         \
    X(de265_peek_next_picture)                      \
    X(de265_get_chroma_format)                      \
    X(de265_get_image_plane)                        \
    X(de265_get_image_width)                        \
    X(de265_get_image_height)                       \
    X(de265_get_bits_per_pixel)                     \
    X(de265_get_image_colour_primaries)             \
    X(de265_get_image_transfer_characteristics)     \
    X(de265_get_image_matrix_coefficients)          \
    X(de265_get_image_full_range_flag)
PXL_LIBRARY(lib, PXL_FILE_DE265, "libde265-0", FUNCTIONS);

enum { MOST_THREADS = 32 };

bool pxl_has_de265(void)
{
    return pxl_library_load(&lib_library, NULL) == PIXCL_OK;
}

struct limit {
    int longest_side;
    bool is_passed;
};

/* The limits have seen only the size that the file gives, and not the coded picture's own. */
static int allocate(de265_decoder_context *decoder, struct de265_image_spec *spec,
                    struct de265_image *image, void *user)
{
    struct limit *limit = user;
    limit->is_passed |= PXL_MAX(spec->width, spec->height) > limit->longest_side;
    return !limit->is_passed && lib.de265_get_default_image_allocation_functions()->get_buffer(
                                    decoder, spec, image, NULL);
}

static pixcl_status check(de265_error error, pixcl_error *err)
{
    if (error == DE265_OK)
        return PIXCL_OK;
    if (error == DE265_ERROR_OUT_OF_MEMORY || error == DE265_ERROR_CANNOT_START_THREADPOOL ||
        error == DE265_WARNING_CANNOT_APPLY_SAO_OUT_OF_MEMORY)
        return pxl_out_of_memory(err);
    return pxl_fail(err, PIXCL_ERR_FORMAT, "the file is damaged: %s",
                    lib.de265_get_error_text(error));
}

/* Each unit follows its size. */
static pixcl_status push_unit(de265_decoder_context *decoder, struct pxl_fields *units,
                              int size_bytes, pixcl_error *err)
{
    enum { HEADER_BYTES = 2 };
    const struct pxl_blob unit = pxl_take_bytes(units, pxl_take_field(units, size_bytes));
    if (units->overran || unit.size > INT32_MAX)
        return pxl_bad_heif(err, "its coded pixels are cut short");
    return unit.size < HEADER_BYTES
               ? PIXCL_OK
               : check(lib.de265_push_NAL(decoder, unit.bytes, (int)unit.size, 0, NULL), err);
}

static pixcl_status push(de265_decoder_context *decoder, struct pxl_hevc picture, pixcl_error *err)
{
    enum { SIZE_BYTES_OFFSET = 21 };
    struct pxl_fields coding = {pxl_blob_after(picture.coding, SIZE_BYTES_OFFSET)};
    const int size_bytes = (int)(pxl_take_field(&coding, 1) & 3) + 1;
    for (uint64_t kinds = pxl_take_field(&coding, 1); kinds; kinds--)
        for (uint64_t left = pxl_take_field(&coding, 3) & UINT16_MAX; left; left--)
            TRY(push_unit(decoder, &coding, 2, err));
    for (struct pxl_fields data = {picture.data}; data.rest.size;)
        TRY(push_unit(decoder, &data, size_bytes, err));
    return check(lib.de265_flush_data(decoder), err);
}

/* The others are of threads and where they may start, of tags, and of pictures after the first. */
static bool spoils_pixels(de265_error warning)
{
    return warning == DE265_WARNING_PREMATURE_END_OF_SLICE_SEGMENT ||
           warning == DE265_WARNING_CTB_OUTSIDE_IMAGE_AREA ||
           warning == DE265_WARNING_EOSS_BIT_NOT_SET ||
           warning == DE265_WARNING_CANNOT_APPLY_SAO_OUT_OF_MEMORY;
}

static pixcl_status run(de265_decoder_context *decoder, pixcl_error *err)
{
    for (int more = 1; more && !lib.de265_peek_next_picture(decoder);) {
        TRY(check(lib.de265_decode(decoder, &more), err));
        for (de265_error warning; (warning = lib.de265_get_warning(decoder)) != DE265_OK;)
            TRY(spoils_pixels(warning) ? check(warning, err) : PIXCL_OK);
    }
    return PIXCL_OK;
}

static void describe(const struct de265_image *image, struct pxl_planes *planes)
{
    for (int p = 0; p < (lib.de265_get_chroma_format(image) == de265_chroma_mono ? 1 : 3); p++) {
        struct pxl_plane *plane = &planes->of[p];
        plane->samples = lib.de265_get_image_plane(image, p, &plane->stride);
        plane->width = lib.de265_get_image_width(image, p);
        plane->height = lib.de265_get_image_height(image, p);
        plane->bits = lib.de265_get_bits_per_pixel(image, p);
    }
    planes->colors =
        (struct pxl_video_colors){{lib.de265_get_image_colour_primaries(image),
                                   lib.de265_get_image_transfer_characteristics(image)},
                                  lib.de265_get_image_matrix_coefficients(image),
                                  lib.de265_get_image_full_range_flag(image)};
}

pixcl_status pxl_de265_decode(struct pxl_hevc picture, int threads, void **out,
                              struct pxl_planes *planes, pixcl_error *err)
{
    de265_decoder_context *decoder = *out = lib.de265_new_decoder();
    if (!decoder)
        return pxl_out_of_memory(err);
    struct limit limit = {picture.longest_side};
    struct de265_image_allocation allocation = {
        allocate, lib.de265_get_default_image_allocation_functions()->release_buffer};
    lib.de265_set_image_allocation_functions(decoder, &allocation, &limit);
    if (threads > 1)
        TRY(check(lib.de265_start_worker_threads(decoder, PXL_MIN(threads, MOST_THREADS)), err));
    TRY(push(decoder, picture, err));
    const pixcl_status status = run(decoder, err);
    if (limit.is_passed)
        return pxl_bad_heif(err, "its pixels are not as it describes them");
    TRY(status);
    const struct de265_image *image = lib.de265_peek_next_picture(decoder);
    if (!image)
        return pxl_bad_heif(err, "it holds no coded picture");
    describe(image, planes);
    return PIXCL_OK;
}

void pxl_de265_release(void *decoder)
{
    if (decoder)
        lib.de265_free_decoder(decoder);
}
