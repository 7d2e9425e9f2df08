/* Resizing that starts in the decoder. */
#include "codecs/source.h"
#include "ops/core/op.h"
#include "ops/files/strip.h"
#include "ops/geometry/orient.h"
#include "ops/geometry/resize.h"

/* The decoder's shrinking aliases, so the real filter is left at least this much to do. */
static const double least_resampling = 2;
enum { MOST_SHRINK = 8 };

/* Resizes the rows as they are stored, so that they stream, and turns only the result. */
static pxl_picture resize_file(struct pxl_builder *b, const struct pxl_file *file, pxl_picture in,
                               struct pxl_size size, enum pxl_filter filter)
{
    if (file->orientation >= PXL_TRANSPOSE)
        size = (struct pxl_size){size.height, size.width};
    struct pxl_span span = {0, 0, file->source.pixels.rect.x1, file->source.pixels.rect.y1};
    int shrink = 1;
    while (file->codec->shrinks && shrink < MOST_SHRINK &&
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
    return pxl_orient(b, pxl_resize_span(b, out, span, size, filter), file->orientation);
}

struct thumbnail_args {
    struct pxl_geometry geometry;
    enum pxl_filter filter;
};

static pxl_picture lower_thumbnail(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct thumbnail_args *args = given;
    if (!args->geometry.has_size)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the geometry has no size, such as 400x400");
    const struct pxl_size size = pxl_geometry_fit(&args->geometry, in.width, in.height);
    const struct pxl_file *file = pxl_file_behind(&in);
    const bool shrinks = size.width < in.width && size.height < in.height &&
                         args->geometry.width + args->geometry.height > 0;
    in.page_is_stored = false;
    return pxl_stripped(b, file && shrinks ? resize_file(b, file, in, size, args->filter)
                                           : pxl_resize_to(b, in, &args->geometry, args->filter));
}

static const struct pxl_param thumbnail_params[] = {
    {"geometry", &pxl_geometry, offsetof(struct thumbnail_args, geometry), .required = true,
     .help = "The size, as for resize"},
    PXL_FILTER_PARAM(struct thumbnail_args),
};

const struct pxl_op pxl_op_thumbnail = {
    .name = "thumbnail",
    .help = "Resize quickly, and strip; as the first step on a JPEG, it shrinks while decoding",
    .departures = "The result is close to that of -resize, and is converted to sRGB. No Thumb:: "
                  "tags are written.",
    PXL_PARAMS(struct thumbnail_args, thumbnail_params),
    .lower = lower_thumbnail,
    PXL_STEP("-thumbnail", "[W][xH][%][@][!|^][>|<]", .gives = {"geometry"},
             .example = "-thumbnail 200x200"),
};
