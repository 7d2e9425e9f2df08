/* An effect: an SVG <filter> or a CSS filter list, once it is read. It knows no picture yet, and
 * lasts as long as the builder that read it. */
#ifndef PXL_SVG_EFFECT_H
#define PXL_SVG_EFFECT_H

#include "ops/fe/kinds.h"

enum { PXL_MAX_PRIMITIVES = 1000 };

/* What a primitive can read. The result of primitive i is PXL_FIRST_RESULT + i. */
enum { PXL_SOURCE_GRAPHIC, PXL_SOURCE_ALPHA, PXL_NO_SOURCE, PXL_FIRST_RESULT };

struct pxl_length {
    enum { PXL_UNSET, PXL_UNITS, PXL_PERCENT } kind;
    double value;
};

/* x, y, width and height. */
struct pxl_frame {
    struct pxl_length lengths[4];
};

struct pxl_primitive {
    const struct pxl_fe *kind;
    void *args;
    int *inputs;
    int input_count;
    struct pxl_frame subregion;
    bool linear;
};

struct pxl_effect {
    struct pxl_primitive *primitives;
    int count;
    struct pxl_frame region;
    bool region_in_bbox, primitives_in_bbox; /* objectBoundingBox, and not userSpaceOnUse */
    bool is_css;                             /* it has no region, and may have no primitive */
};

/* Adds a primitive that reads the result before it, with the default arguments of its kind.
 * Returns NULL after a failure. */
struct pxl_primitive *pxl_effect_add(struct pxl_builder *b, struct pxl_effect *effect,
                                     const struct pxl_fe *kind, int input_count);

/* The filter `id` of an SVG document, or the first if that is NULL. feImage reads files at or below
 * `folder`, and none if that is NULL. */
struct pxl_effect pxl_effect_from_svg(struct pxl_builder *b, const char *bytes, size_t size,
                                      const char *id, const char *folder);

struct pxl_effect pxl_effect_from_css(struct pxl_builder *b, const char *text);

/* Where an effect is applied. */
struct pxl_placement {
    struct pxl_box bbox; /* in user units; zero for the whole picture */
    double scale;
    enum { PXL_CANVAS_INPUT, PXL_CANVAS_REGION } canvas;
};

/* `*canvas` receives the place of the result among the input's pixels. */
pxl_picture pxl_effect_apply(struct pxl_builder *b, const struct pxl_effect *effect, pxl_picture in,
                             const struct pxl_placement *placement, struct pxl_rect *canvas);

/* filter.c: reads the arguments of pixcl_filter_apply(). */
struct pxl_placement pxl_placement_read(struct pxl_builder *b, const pixcl_arg *args, size_t count);

#endif
