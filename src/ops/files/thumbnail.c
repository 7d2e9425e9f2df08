/* Resizing that starts in the decoder. */
#include "codecs/source.h"
#include "ops/core/op.h"
#include "ops/files/strip.h"
#include "ops/geometry/orient.h"
#include "ops/geometry/resize.h"

/* The decoder's shrinking aliases, so the real filter is left at least this much to do. */
static const double least_resampling = 2;
enum { MOST_SHRINK = 8 };

/* Up to here, decoding all of a file costs too little to depart from ImageMagick's stages for. */
enum { SMALL_FILE_PIXELS = 1 << 20 };

struct thumbnail_args {
    struct pxl_geometry geometry;
    struct pxl_filter_choice filter;
    bool staged;
};

/* Whether both sides are at least so many times those of `size`. */
static bool is_larger(const pxl_picture *picture, struct pxl_size size, int times)
{
    return picture->width >= times * size.width && picture->height >= times * size.height;
}

static struct pxl_size multiple(struct pxl_size size, int times)
{
    return (struct pxl_size){times * size.width, times * size.height};
}

static struct pxl_filter_choice last_filter(const struct thumbnail_args *args)
{
    struct pxl_filter_choice filter = args->filter;
    filter.name = filter.name || !args->staged ? filter.name : PXL_FILTER_LANCZOS_SHARP;
    return filter;
}

static pxl_picture resize_picture(struct pxl_builder *b, pxl_picture in, struct pxl_size size,
                                  const struct thumbnail_args *args)
{
    if (!args->staged)
        return pxl_resize_with(b, in, size, args->filter);
    if (size.width == in.width && size.height == in.height)
        return pxl_resize(b, in, size, PXL_FILTER_AUTO);
    if (is_larger(&in, size, 5))
        in = pxl_sample(b, in, multiple(size, 4));
    /* ImageMagick's expert settings reach its box too. */
    struct pxl_filter_choice box = args->filter;
    box.name = PXL_FILTER_BOX;
    if (is_larger(&in, size, 3))
        in = pxl_resize_with(b, in, multiple(size, 2), box);
    return pxl_resize_with(b, in, size, last_filter(args));
}

/* Resizes the rows as they are stored, so that they stream, and turns only the result. */
static pxl_picture resize_file(struct pxl_builder *b, const struct pxl_file *file, pxl_picture in,
                               struct pxl_size size, const struct thumbnail_args *args)
{
    if (file->orientation >= PXL_TRANSPOSE)
        size = (struct pxl_size){size.height, size.width};
    struct pxl_span span = {0, 0, file->source.pixels.rect.x1, file->source.pixels.rect.y1};
    int shrink = 1;
    const bool is_small = args->staged && span.width * span.height <= SMALL_FILE_PIXELS;
    while (file->codec->shrinks && !is_small && shrink < MOST_SHRINK &&
           span.width / 2 >= least_resampling * size.width &&
           span.height / 2 >= least_resampling * size.height) {
        shrink *= 2;
        span = (struct pxl_span){0, 0, span.width / 2, span.height / 2};
    }
    struct pxl_file *small = pxl_file_shrunk(b, file, shrink);
    if (!small)
        return in;
    pxl_picture out = pxl_file_picture(b, small);
    out.depth = in.depth;
    out.metadata = in.metadata;
    out = shrink > 1 ? pxl_resize_span_with(b, out, span, size, last_filter(args))
                     : resize_picture(b, out, size, args);
    return pxl_orient(b, out, file->orientation);
}

static pxl_picture lower_thumbnail(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct thumbnail_args *args = given;
    const struct pxl_size size = pxl_size_asked(b, &in, &args->geometry);
    const struct pxl_file *file = pxl_file_behind(&in);
    const bool shrinks = size.width < in.width && size.height < in.height;
    in.page_is_stored = false;
    return pxl_stripped(b, file && shrinks ? resize_file(b, file, in, size, args)
                                           : resize_picture(b, in, size, args));
}

static const struct pxl_param thumbnail_params[] = {
    {"geometry", &pxl_geometry, offsetof(struct thumbnail_args, geometry), .required = true,
     .help = "The size, as for resize"},
    PXL_FILTER_PARAM(struct thumbnail_args),
    {"staged", &pxl_boolean, offsetof(struct thumbnail_args, staged), .initial = "false",
     .help = "Sample to 4 times the size and average to twice it before filtering, with "
             "LanczosSharp for Auto, as the step does"},
    PXL_FILTER_DEFINES(offsetof(struct thumbnail_args, filter)),
};

const struct pxl_op pxl_op_thumbnail = {
    .name = "thumbnail",
    .help = "Resize quickly, and strip; as the first step on a JPEG, it shrinks while decoding",
    .departures =
        "A JPEG of over a megapixel is averaged as it is decoded, where ImageMagick drops pixels. "
        "The result is converted to sRGB. No Thumb:: tags are written.",
    PXL_PARAMS(struct thumbnail_args, thumbnail_params),
    .lower = lower_thumbnail,
    PXL_STEP("-thumbnail", PXL_RESIZE_SYNTAX, .gives = {"geometry"},
             .preset = PIXCL_NUMBER("staged", 1), .example = "-thumbnail 200x200"),
};
