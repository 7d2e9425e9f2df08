#include "params/geometry.h"

#include <math.h>

/* Far beyond any picture, yet the sum of a few fits an int. */
enum { FARTHEST = PXL_FAR / 4 };

const struct pxl_keyword pxl_gravities[] = {
    {"NorthWest", PXL_NORTH_WEST},
    {"North", PXL_NORTH},
    {"NorthEast", PXL_NORTH_EAST},
    {"West", PXL_WEST},
    {"Center", PXL_CENTER},
    {"East", PXL_EAST},
    {"SouthWest", PXL_SOUTH_WEST},
    {"South", PXL_SOUTH},
    {"SouthEast", PXL_SOUTH_EAST},
    {"None", PXL_NORTH_WEST},
    {0},
};

/* Flags may stand before, between or after the numbers. */
static const char *skip_flags(const char *text)
{
    return text + strspn(text, "%!^@<># \t");
}

/* Reads a number without a sign, if there is one. */
static bool scan_side(const char **cursor, double *side)
{
    const bool found = **cursor != '+' && **cursor != '-' && pxl_scan_number(cursor, side);
    *cursor = skip_flags(*cursor);
    return found;
}

static int nearest_offset(double offset)
{
    return (int)PXL_CLAMP(ceil(offset - 0.5), -FARTHEST, FARTHEST);
}

/* Scripts write "+$x" whatever the sign of x, so signs may repeat. */
static bool scan_offset(const char **cursor, int *offset)
{
    const char *at = *cursor;
    double sign = 1, distance;
    for (; *at == '+' || *at == '-'; at = pxl_skip_spaces(at + 1))
        sign = *at == '-' ? -sign : sign;
    if (at == *cursor || !scan_side(&at, &distance))
        return false;
    *offset = nearest_offset(sign * distance);
    *cursor = at;
    return true;
}

bool pxl_geometry_parse(const char *text, struct pxl_geometry *geometry)
{
    struct pxl_geometry g = {
        .pad = strchr(text, '#'),
        .percent = strchr(text, '%'),
        .exact = strchr(text, '!'),
        .cover = strchr(text, '^'),
        .area = strchr(text, '@'),
        .only_shrink = strchr(text, '>'),
        .only_enlarge = strchr(text, '<'),
    };
    const char *cursor = skip_flags(text);
    g.has_size = scan_side(&cursor, &g.width);
    g.has_zero = g.has_size && g.width == 0;
    g.ratio = *cursor == ':';
    g.is_single = !g.ratio && *cursor != 'x' && *cursor != 'X' && *cursor != ',';
    if (!g.is_single) {
        cursor = skip_flags(cursor + 1);
        const bool has_height = scan_side(&cursor, &g.height);
        g.has_size |= has_height;
        g.has_zero |= has_height && g.height == 0;
    }
    g.has_offset = scan_offset(&cursor, &g.x);
    g.has_y = g.has_offset && scan_offset(&cursor, &g.y);
    *geometry = g;
    if (g.ratio ? !(g.width > 0 && g.height > 0) || g.percent || g.area : g.pad)
        return false;
    return !*cursor && (g.has_size || g.has_offset);
}

static double whole(double side)
{
    return fmax(floor(side + 0.5), 1);
}

static double or_else(double side, double fallback)
{
    return side > 0 ? side : fallback;
}

static struct pxl_size by_percent(const struct pxl_geometry *g, int width, int height)
{
    const double across = or_else(g->width, 100), down = or_else(g->height, across);
    return (struct pxl_size){whole(across * width / 100), whole(down * height / 100)};
}

/* The largest size of that shape within the picture, or with # the smallest around it. */
static struct pxl_size by_ratio(const struct pxl_geometry *g, int width, int height)
{
    const double ratio = g->width / g->height;
    if ((ratio * height >= width) != g->pad)
        return (struct pxl_size){width, whole(width / ratio)};
    return (struct pxl_size){whole(height * ratio), height};
}

static double common_scale(const struct pxl_geometry *g, int width, int height)
{
    if (g->area)
        return sqrt(or_else(g->width, g->height) / ((double)width * height));
    const double across = whole(or_else(g->width, g->height)) / width;
    const double down = whole(or_else(g->height, g->width)) / height;
    if (g->cover)
        return fmax(across, down);
    return g->height == 0 ? across : g->width == 0 ? down : fmin(across, down);
}

static struct pxl_size as_written(const struct pxl_geometry *geometry, int width, int height)
{
    if (geometry->ratio)
        return by_ratio(geometry, width, height);
    if (geometry->percent)
        return by_percent(geometry, width, height);
    return (struct pxl_size){whole(or_else(geometry->width, width)),
                             whole(or_else(geometry->height, height))};
}

static struct pxl_size limited(const struct pxl_geometry *geometry, struct pxl_size size, int width,
                               int height)
{
    if (geometry->only_shrink && !geometry->percent)
        size = (struct pxl_size){fmin(size.width, width), fmin(size.height, height)};
    if (geometry->only_enlarge && !geometry->percent)
        size = (struct pxl_size){fmax(size.width, width), fmax(size.height, height)};
    return size;
}

struct pxl_size pxl_geometry_region(struct pxl_builder *b, const struct pxl_geometry *geometry,
                                    int width, int height)
{
    if (geometry->area)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "a region takes no @");
    return limited(geometry, as_written(geometry, width, height), width, height);
}

struct pxl_size pxl_geometry_fit(const struct pxl_geometry *geometry, int width, int height)
{
    struct pxl_size size = as_written(geometry, width, height);
    const bool keeps_shape =
        geometry->area || !(geometry->exact || geometry->percent || geometry->ratio);
    if (keeps_shape && geometry->has_size) {
        const double scale = common_scale(geometry, width, height);
        size = (struct pxl_size){whole(scale * width), whole(scale * height)};
    }
    return limited(geometry, size, width, height);
}

struct pxl_size pxl_geometry_lengths(const struct pxl_geometry *geometry, int width, int height)
{
    const double across = geometry->width, down = geometry->is_single ? across : geometry->height;
    return (struct pxl_size){
        fmin(floor((geometry->percent ? across * width / 100 : across) + 0.5), FARTHEST),
        fmin(floor((geometry->percent ? down * height / 100 : down) + 0.5), FARTHEST)};
}

/* `side` is 0 for the start of the axis, 1 for its middle and 2 for its end. */
static int place_on_axis(int side, int length, int room, int offset)
{
    return side == 0   ? offset
           : side == 1 ? (room - length + 2 * offset) / 2
                       : room - length - offset;
}

struct pxl_rect pxl_geometry_place(const struct pxl_geometry *geometry, enum pxl_gravity gravity,
                                   struct pxl_size size, int width, int height)
{
    const int across = (int)fmin(size.width, 2 * FARTHEST);
    const int down = (int)fmin(size.height, 2 * FARTHEST);
    const int x = place_on_axis((int)gravity % 3, across, width, geometry->x);
    const int y = place_on_axis((int)gravity / 3, down, height, geometry->y);
    return (struct pxl_rect){x, y, x + across, y + down};
}

static bool from_numbers(const double *v, size_t count, struct pxl_geometry *geometry)
{
    if (!v || (count != 2 && count != 4))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(v[i]) || (i < 2 && v[i] < 0))
            return false;
    *geometry = (struct pxl_geometry){v[0], v[1], .has_size = true, .exact = true};
    geometry->has_zero = v[0] == 0 || v[1] == 0;
    if (count == 4) {
        geometry->x = nearest_offset(v[2]);
        geometry->y = nearest_offset(v[3]);
        geometry->has_offset = geometry->has_y = true;
    }
    return true;
}

static void convert_geometry(struct pxl_builder *b, const struct pxl_param *param,
                             const pixcl_arg *arg, void *field)
{
    const char *text = arg->type == PIXCL_ARG_TEXT ? arg->pointer : NULL;
    if (text) {
        if (!pxl_geometry_parse(text, field) && (*text || param->required))
            pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                       "'%.80s' is not a geometry such as 640x480, 50%% or 100x80+10+20", text);
    } else if (arg->type != PIXCL_ARG_NUMBERS || !from_numbers(arg->pointer, arg->count, field)) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "expected text such as 640x480, or the numbers width, height[, x, y]");
    }
}

const struct pxl_type pxl_geometry = {"geometry", convert_geometry};
