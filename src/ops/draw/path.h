/* Paths: curves in a user's coordinates, kept as straight lines in a picture's. */
#ifndef PXL_OPS_DRAW_PATH_H
#define PXL_OPS_DRAW_PATH_H

#include "graph/builder.h"

/* Of one path, and of all that one operation draws. */
enum { PXL_MAX_VERTICES = 1 << 22 };

/* In a picture, whole numbers are the centres of pixels. */
struct pxl_spot {
    double x, y;
};

/* Takes (x, y) to (xx x + xy y + x0, yx x + yy y + y0). */
struct pxl_placing {
    double xx, yx, xy, yy, x0, y0;
};

#define PXL_IN_PLACE ((struct pxl_placing){.xx = 1, .yy = 1})

struct pxl_spot pxl_placed_spot(const struct pxl_placing *placing, struct pxl_spot spot);

/* `inner`, and then `outer`. */
struct pxl_placing pxl_placing_within(const struct pxl_placing *outer, struct pxl_placing inner);

/* Turns the x axis and the y axis clockwise, each by its own degrees. */
struct pxl_placing pxl_placing_turned(double x_degrees, double y_degrees);

/* The mean factor by which it changes lengths. */
double pxl_placing_scale(const struct pxl_placing *placing);

struct pxl_vertex {
    struct pxl_spot at;
    bool starts; /* a subpath */
    bool closes; /* it is the last of a subpath, and lies on the first */
};

/* Starts with `b` and `placing` set, and the rest zero. Failures go to the builder. */
struct pxl_path {
    struct pxl_builder *b;
    struct pxl_placing placing;
    struct pxl_spot pen, start; /* in the user's coordinates */
    struct pxl_vertex *vertices;
    int count;
};

void pxl_path_free(struct pxl_path *path);

void pxl_path_move(struct pxl_path *path, struct pxl_spot to);

/* On an empty path, it only moves. */
void pxl_path_line(struct pxl_path *path, struct pxl_spot to);
void pxl_path_close(struct pxl_path *path);

enum { PXL_MAX_CONTROLS = 128 };

/* One Bézier curve from the pen, of any degree. The last of the controls is its end. */
void pxl_path_curve(struct pxl_path *path, const struct pxl_spot *controls, int count);

/* Angles are in radians, clockwise from the ellipse's own x axis, which `tilt` turns. */
struct pxl_arc {
    struct pxl_spot center, radii;
    double from, sweep, tilt;
};

/* A line to the arc's start, and then the arc. */
void pxl_path_arc(struct pxl_path *path, struct pxl_arc arc);

/* A closed subpath, from its top left corner to its bottom right. */
void pxl_path_rectangle(struct pxl_path *path, struct pxl_spot low, struct pxl_spot high);

/* The index after the last vertex of the subpath that starts at `first`. */
int pxl_subpath_end(const struct pxl_vertex *vertices, int count, int first);

#endif
