/* Pictures that are drawn over each other, as the whole frames that a player shows. */
#ifndef PXL_OPS_FILES_FRAMES_H
#define PXL_OPS_FILES_FRAMES_H

#include "engine/image.h"

/* Starts as {0}, perhaps with a size. Otherwise the first picture gives that. */
struct pxl_screen {
    int width, height;
    bool keeps;    /* what is shown is computed at once, if later frames will be drawn over it */
    bool copies;   /* and always, unless it is a file's */
    bool replaces; /* a picture that fills it is shown alone, and not over those before it */
    pixcl_image *under; /* what the next frame is drawn over, or NULL for nothing */
    pixcl_image *first; /* whose profile they all take */
    int count;
};

/* Makes the screen large enough for a picture. */
void pxl_screen_fit(struct pxl_screen *screen, const pxl_picture *picture);

pixcl_status pxl_screen_show(struct pxl_screen *screen, pixcl_image *frame, pixcl_image **shown,
                             pixcl_error *err);
void pxl_screen_free(struct pxl_screen *screen);

#endif
