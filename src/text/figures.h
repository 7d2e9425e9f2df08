/* The figures of MVG, ImageMagick's language of drawing, from their numbers to a path. */
#ifndef PXL_TEXT_FIGURES_H
#define PXL_TEXT_FIGURES_H

#include "ops/draw/path.h"

/* The first character at or after `cursor` that is no space or comma. */
const char *pxl_skip_gap(const char *cursor);

/* Reads `count` numbers and moves past them. After a refusal, it gives zeros. */
void pxl_mvg_numbers(struct pxl_builder *b, const char **cursor, double *numbers, int count);

bool pxl_mvg_has_number(const char *cursor);

/* Reads the numbers of the figure called `name`. Returns false if there is no such figure. */
bool pxl_mvg_figure(struct pxl_path *path, const char *name, const char **cursor);

/* Adds what SVG's path data describes, as in "M 0,0 l 5,5 Z". */
void pxl_mvg_path_data(struct pxl_path *path, const char *data);

#endif
