/* SVG documents, which librsvg draws. It is told of no place for the document, and then follows no
 * link to a file or a URL. */
#include <librsvg/rsvg.h>
#include <math.h>

#include "base/library.h"
#include "codecs/drawing/document.h"
#include "codecs/whole/read.h"

#define FUNCTIONS(X)                            \
    X(rsvg_handle_new_from_data)                \
    X(rsvg_handle_set_dpi)                      \
    X(rsvg_handle_get_intrinsic_size_in_pixels) \
    X(rsvg_handle_get_intrinsic_dimensions)     \
    X(rsvg_handle_get_geometry_for_layer)       \
    X(rsvg_handle_render_document)              \
    X(cairo_image_surface_create_for_data)      \
    X(cairo_surface_destroy)                    \
    X(cairo_create)                             \
    X(cairo_destroy)                            \
    X(cairo_scale)                              \
    X(g_object_unref)                           \
    X(g_error_free)
PXL_LIBRARY(lib, PXL_FILE_RSVG, "librsvg2-2", FUNCTIONS);

enum { CSS_PIXELS_AN_INCH = 96, LONGEST_SIDE = INT16_MAX /* cairo's */ };

struct file {
    RsvgHandle *handle;
    RsvgRectangle viewport; /* in CSS pixels */
};

/* Frees the error. */
static pixcl_status failure(GError *error, pixcl_error *err)
{
    const char *message = error ? error->message : "it cannot be drawn";
    pxl_error_set(err, PIXCL_ERR_FORMAT, "bad SVG: %.*s", (int)strcspn(message, "\n"), message);
    if (error)
        lib.g_error_free(error);
    return PIXCL_ERR_FORMAT;
}

/* In CSS pixels, or 0 if it is relative to something. */
static double absolute(RsvgLength length)
{
    static const double in_an_inch[] = {[RSVG_UNIT_PX] = CSS_PIXELS_AN_INCH,
                                        [RSVG_UNIT_IN] = 1,
                                        [RSVG_UNIT_CM] = 2.54,
                                        [RSVG_UNIT_MM] = 25.4,
                                        [RSVG_UNIT_PT] = 72,
                                        [RSVG_UNIT_PC] = 6,
                                        [RSVG_UNIT_EM] = 8,
                                        [RSVG_UNIT_EX] = 16 /* of librsvg's usual font */};
    const double units = length.unit < COUNT(in_an_inch) ? in_an_inch[length.unit] : 0;
    return units ? length.length * CSS_PIXELS_AN_INCH / units : 0;
}

/* The view box, scaled to whichever side is given. */
static RsvgRectangle scaled(RsvgRectangle box, double width, double height)
{
    const double scale = width ? width / box.width : height ? height / box.height : 1;
    return (RsvgRectangle){0, 0, box.width * scale, box.height * scale};
}

/* Where it gives no size, that of its view box serves, or else the extent of what it draws. */
static pixcl_status measure(struct file *f, pixcl_error *err)
{
    static const RsvgRectangle browsers_default = {0, 0, 300, 150};
    RsvgRectangle *viewport = &f->viewport, box;
    if (lib.rsvg_handle_get_intrinsic_size_in_pixels(f->handle, &viewport->width,
                                                     &viewport->height))
        return PIXCL_OK;
    gboolean has_box;
    RsvgLength width, height;
    GError *error = NULL;
    lib.rsvg_handle_get_intrinsic_dimensions(f->handle, NULL, &width, NULL, &height, &has_box,
                                             &box);
    if (has_box)
        *viewport = scaled(box, absolute(width), absolute(height));
    else if (lib.rsvg_handle_get_geometry_for_layer(f->handle, NULL, &browsers_default, &box, NULL,
                                                    &error))
        *viewport = (RsvgRectangle){0, 0, ceil(box.x + box.width), ceil(box.y + box.height)};
    else
        return failure(error, err);
    return PIXCL_OK;
}

static pixcl_status parse(struct file *f, const struct pxl_input *input, struct pxl_header *header,
                          pixcl_error *err)
{
    struct pxl_blob text = {0};
    pixcl_status status = pxl_read_svg(input, &text, err);
    if (status == PIXCL_OK) {
        GError *error = NULL;
        header->warning = pxl_svg_warning((const char *)text.bytes);
        f->handle = lib.rsvg_handle_new_from_data(text.bytes, text.size, &error);
        status = f->handle ? PIXCL_OK : failure(error, err);
    }
    pxl_blob_clear(&text);
    return status;
}

static int64_t pixels_in(double length)
{
    return length > 0 ? (int64_t)fmin(fmax(round(length), 1), INT32_MAX) : 0;
}

static pixcl_status open_file(void *file, const struct pxl_decoding *decoding,
                              struct pxl_header *header, pixcl_error *err)
{
    struct file *f = file;
    TRY(pxl_library_load(&lib_library, err));
    TRY(parse(f, decoding->input, header, err));
    lib.rsvg_handle_set_dpi(f->handle, CSS_PIXELS_AN_INCH);
    TRY(measure(f, err));
    const double density = decoding->density > 0 ? decoding->density : CSS_PIXELS_AN_INCH;
    const double scale = density / CSS_PIXELS_AN_INCH;
    header->width = pixels_in(f->viewport.width * scale);
    header->height = pixels_in(f->viewport.height * scale);
    header->layout = (struct pxl_layout){PXL_U8, 4};
    header->premultiplied = true;
    pxl_tags_set_density(&header->tags, density, density, PXL_PER_INCH);
    if (PXL_MAX(header->width, header->height) > LONGEST_SIDE)
        return pxl_fail(err, PIXCL_ERR_LIMIT, "%lldx%lld is past SVG's limit of %d pixels a side",
                        (long long)header->width, (long long)header->height, LONGEST_SIDE);
    return PIXCL_OK;
}

/* cairo's pixels are words, with alpha in the highest byte. */
static void words_to_rgba(uint8_t *pixels, size_t size)
{
    for (uint8_t *pixel = pixels; pixel < pixels + size; pixel += 4) {
        uint32_t word;
        memcpy(&word, pixel, sizeof word);
        pixel[0] = (uint8_t)(word >> 16);
        pixel[1] = (uint8_t)(word >> 8);
        pixel[2] = (uint8_t)word;
        pixel[3] = (uint8_t)(word >> 24);
    }
}

static pixcl_status draw(void *file, const struct pxl_whole_job *job, pixcl_error *err)
{
    const struct file *f = file;
    const struct pxl_pixels *pixels = &job->pixels;
    const size_t size = pixels->stride * (size_t)pixels->rect.y1;
    cairo_surface_t *surface = lib.cairo_image_surface_create_for_data(
        memset(pixels->data, 0, size), CAIRO_FORMAT_ARGB32, pixels->rect.x1, pixels->rect.y1,
        (int)pixels->stride);
    cairo_t *cairo = lib.cairo_create(surface);
    GError *error = NULL;
    lib.cairo_scale(cairo, pixels->rect.x1 / f->viewport.width,
                    pixels->rect.y1 / f->viewport.height);
    const bool is_drawn = lib.rsvg_handle_render_document(f->handle, cairo, &f->viewport, &error);
    lib.cairo_destroy(cairo);
    lib.cairo_surface_destroy(surface);
    words_to_rgba(pixels->data, size);
    return is_drawn ? PIXCL_OK : failure(error, err);
}

static void close_file(void *file)
{
    const struct file *f = file;
    if (f->handle)
        lib.g_object_unref(f->handle);
}

static pixcl_status decode(const struct pxl_decoding *decoding, struct pxl_header *header,
                           struct pxl_reader **reader, pixcl_error *err)
{
    static const struct pxl_whole_decoder decoder = {sizeof(struct file), open_file, draw,
                                                     close_file};
    return pxl_decode_whole(&decoder, decoding, header, reader, err);
}

const struct pxl_codec pxl_codec_svg = {
    .name = "SVG",
    .extensions = {"svg", "svgz"},
    .recognizes = pxl_is_svg,
    .recognizes_late = pxl_is_svg_past_prolog,
    .reads = "Drawn on a transparent background at -density, or at 96 pixels an inch. Links to "
             "other files and URLs are not followed",
    .writes = "Nothing",
    .decode = decode,
};
