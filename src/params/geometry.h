/* ImageMagick's geometry, such as "640x480>" or "50%+10+20": a size, and where to place it. */
#ifndef PXL_PARAMS_GEOMETRY_H
#define PXL_PARAMS_GEOMETRY_H

#include "params/param.h"

/* {0} is the empty geometry, which changes nothing. */
struct pxl_geometry {
    double width, height; /* 0 if left out */
    int x, y;
    bool has_size, has_offset, has_y;
    bool has_zero;     /* a side was written as 0 */
    bool is_single;    /* its size is one number, with no x */
    bool ratio;        /* : between the sides */
    bool pad;          /* # */
    bool percent;      /* % */
    bool exact;        /* ! */
    bool cover;        /* ^ */
    bool area;         /* @ */
    bool only_shrink;  /* > */
    bool only_enlarge; /* < */
};

/* Whole numbers, but not yet checked against the limits. */
struct pxl_size {
    double width, height;
};

/* Returns false if the text is empty or no geometry. */
bool pxl_geometry_parse(const char *text, struct pxl_geometry *geometry);

/* The size that -resize gives a picture. */
struct pxl_size pxl_geometry_fit(const struct pxl_geometry *geometry, int width, int height);

/* The size of a region of a picture, as for -crop. It refuses an area. */
struct pxl_size pxl_geometry_region(struct pxl_builder *b, const struct pxl_geometry *geometry,
                                    int width, int height);

/* The lengths across and down, as of a border, where 0 means none and one number serves both. */
struct pxl_size pxl_geometry_lengths(const struct pxl_geometry *geometry, int width, int height);

/* Each is 3 * row + column. */
enum pxl_gravity {
    PXL_NORTH_WEST,
    PXL_NORTH,
    PXL_NORTH_EAST,
    PXL_WEST,
    PXL_CENTER,
    PXL_EAST,
    PXL_SOUTH_WEST,
    PXL_SOUTH,
    PXL_SOUTH_EAST
};

/* Where `size` lies in a picture, by gravity and the geometry's offset. */
struct pxl_rect pxl_geometry_place(const struct pxl_geometry *geometry, enum pxl_gravity gravity,
                                   struct pxl_size size, int width, int height);

/* The parameter type of a struct pxl_geometry: text, or the numbers width, height[, x, y], which
 * mean exactly that size. Empty text is the empty geometry, unless the parameter is required. */
extern const struct pxl_type pxl_geometry;

extern const struct pxl_keyword pxl_gravities[];

/* The parameter of the steps that obey -gravity, for a field `enum pxl_gravity gravity`. */
#define PXL_GRAVITY_PARAM(type)                                                       \
    {                                                                                 \
        "gravity", &pxl_choice, offsetof(type, gravity),                              \
            .keywords = pxl_gravities, .initial = "NorthWest", .setting = "-gravity", \
            .help = "The side or corner that offsets count from"                      \
    }

/* The parameter of the steps that take a region, for a field `struct pxl_geometry geometry`. */
#define PXL_REGION_PARAM(type)                                                                \
    {                                                                                         \
        "geometry", &pxl_geometry, offsetof(type, geometry),                                  \
            .required = true,                                                                 \
            .help = "A size in pixels, in percent or as a ratio, and an offset in pixels; a " \
                    "side that is missing or 0 is the whole"                                  \
    }

#endif
