/* ImageMagick's percent escapes, and its descriptions of a picture, which programs parse. */
#ifndef PXL_STEPS_ESCAPES_H
#define PXL_STEPS_ESCAPES_H

#include "base/blob.h"
#include "base/text.h"

/* An image, and what the interpreter knows of it. All but `image` may be left as zero. */
struct pxl_subject {
    const pixcl_image *image;
    const char *path;   /* of its file, without a prefix or an index */
    const char *input;  /* the word that opened it, as in "png:a.png[0]"; by default the path */
    const char *format; /* of a picture that no codec read, as in "XC" */
    uint64_t file_size; /* by default, what its tags say */
    int file_width, file_height;    /* as it was read; by default, as it is */
    int scene;                      /* its number in its file */
    int index, count;               /* its place in the list, and the list's length */
    const pixcl_image *const *list; /* `count` images, for %[fx:] to name; or NULL */
    struct pxl_blob properties;     /* a list, from -set and -define; the last of a name counts.
                                     * "depth", "units" and "fuzz" stand for those settings. */
    bool is_pinged;                 /* only its header counts, as for identify's line */
    bool is_whole;                  /* a frame has its full size, however little of it is stored */
    int precision;                  /* significant digits; by default 6 */
};

/* Whether it expands to itself. Besides having escapes replaced, a text loses its leading spaces.
 */
bool pxl_is_plain_text(const char *text);

/* These add to `text`, which the caller frees even after a failure. If they succeed its `chars` are
 * not NULL. Pixels are computed only for what needs them. */

/* `format` with its escapes replaced. One that has no value gives nothing, and a warning. */
pixcl_status pxl_expand_escapes(const struct pxl_subject *subject, const char *format,
                                struct pxl_text *text, pixcl_error *err);

/* A file's name, in which only %[filename:...] is an escape. */
pixcl_status pxl_expand_file_name(const struct pxl_subject *subject, const char *name,
                                  struct pxl_text *text, pixcl_error *err);

/* What `identify` prints, and `identify -verbose`. */
pixcl_status pxl_identify(const struct pxl_subject *subject, struct pxl_text *text,
                          pixcl_error *err);
pixcl_status pxl_identify_verbosely(const struct pxl_subject *subject, struct pxl_text *text,
                                    pixcl_error *err);

/* The format "txt:", which has a line for each pixel. `depth` is from -depth, or 0. */
pixcl_status pxl_list_pixels(const struct pxl_subject *subject, int depth, struct pxl_text *text,
                             pixcl_error *err);

/* What "histogram:info:" prints, and %c of "histogram:": a line for each colour, with its count. */
pixcl_status pxl_list_colors(const struct pxl_subject *subject, int depth, struct pxl_text *text,
                             pixcl_error *err);

#endif
