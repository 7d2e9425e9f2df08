/* One round of questions about an image, which computes its pixels no more often than it must. */
#ifndef PXL_STEPS_ESCAPES_INQUIRY_H
#define PXL_STEPS_ESCAPES_INQUIRY_H

#include "codecs/source.h"
#include "color/model.h"
#include "steps/escapes.h"
#include "steps/escapes_census.h"

/* What ImageMagick calls a format. */
struct pxl_format_names {
    const char *extension, *name, *description, *mime_type, *compression;
};

struct pxl_inquiry {
    struct pxl_builder b;
    struct pxl_text *text;      /* of the answer */
    struct pxl_subject subject; /* with its defaults filled in */
    const pxl_picture *picture;
    const struct pxl_tags *tags;
    const struct pxl_file *file; /* if the pixels are still a file's; else NULL */
    struct pxl_format_names format;

    int width, height;    /* of a frame, those of the part that its file redraws */
    struct pxl_rect page; /* in the coordinates of that part */
    int channels, depth;
    bool is_gray, has_alpha, is_cmyk;
    int palette_size; /* or 0 */

    pixcl_statistics *statistics; /* of each channel, once they are needed */
    bool has_census;
    struct pxl_census census;
};

void pxl_inquiry_start(struct pxl_inquiry *q, const struct pxl_subject *subject,
                       struct pxl_text *text);
pixcl_status pxl_inquiry_finish(struct pxl_inquiry *q, pixcl_error *err);

#define pxl_say(q, ...) pxl_text_printf((q)->text, __VA_ARGS__)

static inline void pxl_say_number(struct pxl_inquiry *q, double number)
{
    pxl_say(q, "%.*g", q->subject.precision, number + 0.0); /* which is never -0 */
}

static inline bool pxl_is_format(const struct pxl_inquiry *q, const char *name)
{
    return strcmp(q->format.name, name) == 0;
}

/* What ImageMagick calls the picture's colour space: in %[colorspace], and before a colour's
 * numbers. */
struct pxl_space_names {
    const char *name, *function;
};

struct pxl_space_names pxl_inquiry_space(const struct pxl_inquiry *q);

/* NULL after a failure. */
const pixcl_statistics *pxl_inquiry_statistics(struct pxl_inquiry *q);

/* It has at least what `wants` names. After a failure it is all zeros. */
const struct pxl_census *pxl_inquiry_census(struct pxl_inquiry *q, unsigned wants);

/* Up to `most` bytes of the first such chunk, if the picture is still a PNG file's. Returns how
 * many. */
size_t pxl_inquiry_chunk(const struct pxl_inquiry *q, const char *type, uint8_t *bytes,
                         size_t most);

#endif
