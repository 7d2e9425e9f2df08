/* feImage, for rasters. */
#include <math.h>

#include "ops/fe/kinds.h"
#include "ops/geometry/resize.h"

/* Takes `word` if the text goes on with it. */
static bool take(const char **cursor, const char *word)
{
    const bool found = strncmp(*cursor, word, strlen(word)) == 0;
    if (found)
        *cursor = pxl_skip_spaces(*cursor + strlen(word));
    return found;
}

static bool take_alignment(const char **cursor, const char *axis, double *share)
{
    if (!take(cursor, axis))
        return false;
    *share = take(cursor, "Min") ? 0 : take(cursor, "Mid") ? 0.5 : take(cursor, "Max") ? 1 : -1;
    return *share >= 0;
}

bool pxl_fe_read_fit(const char *text, struct pxl_fe_fit *fit)
{
    struct pxl_fe_fit read = {PXL_FE_MEET};
    const char *cursor = pxl_skip_spaces(text);
    take(&cursor, "defer");
    const bool stretch = take(&cursor, "none");
    if (!stretch &&
        !(take_alignment(&cursor, "x", &read.x) && take_alignment(&cursor, "Y", &read.y)))
        return false;
    const bool slice = !take(&cursor, "meet") && take(&cursor, "slice");
    read.mode = stretch ? PXL_FE_STRETCH : slice ? PXL_FE_SLICE : PXL_FE_MEET;
    if (!*cursor)
        *fit = read;
    return !*cursor;
}

static struct pxl_box fitted(const pxl_picture *image, struct pxl_box room, struct pxl_fe_fit fit)
{
    if (fit.mode == PXL_FE_STRETCH)
        return room;
    const double across = room.width / image->width, down = room.height / image->height;
    const double zoom = fit.mode == PXL_FE_SLICE ? fmax(across, down) : fmin(across, down);
    const double width = zoom * image->width, height = zoom * image->height;
    return (struct pxl_box){room.x + fit.x * (room.width - width),
                            room.y + fit.y * (room.height - height), width, height};
}

static int nearest(double position)
{
    return pxl_fe_pixels(floor(position + 0.5));
}

static struct pxl_layer lower_image(struct pxl_builder *b, const struct pxl_fe_place *place,
                                    const struct pxl_fe_input *in, const void *given)
{
    (void)in;
    const struct pxl_fe_image_args *args = given;
    if (!args->image)
        return PXL_TRANSPARENT;
    struct pxl_layer layer = pxl_layer_of(b, *args->image);
    const int width = args->image->width, height = args->image->height;
    const struct pxl_box to = fitted(args->image, place->subregion, args->preserve_aspect_ratio);
    if (fabs(to.width - width) < 1e-3 && fabs(to.height - height) < 1e-3)
        return pxl_fe_moved(b, layer, (struct pxl_xy){nearest(to.x), nearest(to.y)});

    const struct pxl_rect covered = {nearest(to.x), nearest(to.y), nearest(to.x + to.width),
                                     nearest(to.y + to.height)};
    const struct pxl_rect shown = pxl_rect_intersect(covered, place->area);
    if (pxl_rect_empty(shown) || !pxl_fe_check_extent(b, place, shown))
        return PXL_TRANSPARENT;
    const struct pxl_size size = {pxl_rect_width(shown), pxl_rect_height(shown)};
    /* An image thinner than a pixel is averaged over that pixel. */
    const double across = width / fmax(to.width, 1), down = height / fmax(to.height, 1);
    const struct pxl_span span = {(shown.x0 - to.x) * across, (shown.y0 - to.y) * down,
                                  size.width * across, size.height * down};
    layer.picture = pxl_resize_span(b, *args->image, span, size, PXL_FILTER_MITCHELL);
    return pxl_fe_moved(b, pxl_layer_of(b, layer.picture), (struct pxl_xy){shown.x0, shown.y0});
}

static void convert_fit(struct pxl_builder *b, const struct pxl_param *param, const pixcl_arg *arg,
                        void *field)
{
    (void)param;
    const char *text = pxl_arg_text(b, arg);
    if (text && !pxl_fe_read_fit(text, field))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "'%.80s' is not like 'xMidYMid meet', or 'none'", text);
}

static const struct pxl_type fit_type = {"text", convert_fit};

static const struct pxl_param image_params[] = {
    {"image", &pxl_image, offsetof(struct pxl_fe_image_args, image),
     .help = "The image to show; without one the result is transparent"},
    {"preserve_aspect_ratio", &fit_type, offsetof(struct pxl_fe_image_args, preserve_aspect_ratio),
     .initial = "xMidYMid meet",
     .help = "none to stretch it, or an alignment from xMinYMin to xMaxYMax and meet or slice"},
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(image, struct pxl_fe_image_args, 0, NULL,
              "Fit another image into the subregion, as SVG's feImage");
