/* A page of `montage`. It is pixels in memory, and each tile and label changes only its own part of
 * them, so the time does not grow with the square of their number.
 *
 * These borrow the script for its steps and its settings, so its list must be empty. They leave any
 * failure in it. */
#ifndef CLI_MAGICK_SHEET_H
#define CLI_MAGICK_SHEET_H

#include "params/geometry.h"
#include "steps/script.h"

/* The result of some steps on one or two images, which it releases; or NULL. Either may be NULL. */
pixcl_image *montage_run(struct pxl_script *s, pixcl_image *first, pixcl_image *second,
                         const char *const *words);

#define MONTAGE_RUN(s, first, second, ...) \
    montage_run(s, first, second, (const char *const[]){__VA_ARGS__, NULL})

/* Text that lasts as long as the script. */
const char *montage_word(struct pxl_script *s, const char *format, ...) PXL_PRINTF(2);

struct montage_sheet {
    struct pxl_script *script;
    struct pxl_rect bounds;
    pixcl_format format;
    size_t pixel_size;
    uint8_t *pixels; /* NULL after a failure */
};

/* `ground` is an input that fills -size, such as "xc:white". */
struct montage_sheet montage_new_sheet(struct pxl_script *s, struct pxl_size size,
                                       const char *ground, bool is_deep);

/* Puts an image there by -compose, and releases it. */
void montage_paint(const struct montage_sheet *sheet, pixcl_image *image, double x, double y);

/* Centres text on (x, y). It is drawn only within `reach` above and below. */
void montage_write(const struct montage_sheet *sheet, const char *text, double points, double x,
                   double y, double reach);

/* Hands the pixels over to an image; or gives NULL. */
pixcl_image *montage_finish(struct montage_sheet *sheet);

#endif
