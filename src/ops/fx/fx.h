/* ImageMagick's expressions, as -fx and the escapes %[fx:] and %[pixel:] take them. */
#ifndef PXL_OPS_FX_FX_H
#define PXL_OPS_FX_FX_H

#include "params/param.h"

/* The list that an expression sees: `u` is its first picture, `v` its second, and `s`, which is
 * meant where none is named, the one at `current`. */
struct pxl_fx_scene {
    const pxl_picture *pictures;
    int count, current;
};

/* Both evaluate `text` in double at the top left pixel, and give zeros after refusing it. They
 * compute pixels, in the builder's context, only if it names some or their statistics. */

/* As %[fx:]: a pixel or a colour stands for its red, and a statistic is of all the channels. */
double pxl_fx_number(struct pxl_builder *b, const char *text, struct pxl_fx_scene scene);

/* As %[pixel:]: once for each of red, green, blue and alpha. */
void pxl_fx_color(struct pxl_builder *b, const char *text, struct pxl_fx_scene scene,
                  double rgba[4]);

/* Whether the expression reads any picture but the first and the current one, or counts them. */
bool pxl_fx_reads_list(struct pxl_builder *b, const char *text);

#endif
