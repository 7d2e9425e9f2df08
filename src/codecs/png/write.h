/* What the parts of the PNG encoder share. */
#ifndef PXL_CODECS_PNG_WRITE_H
#define PXL_CODECS_PNG_WRITE_H

#include "codecs/census.h"
#include "codecs/png/format.h"

/* form.c: how a file stores its pixels */

struct pxl_png_form {
    int channels, bits;
    const struct pxl_palette *palette; /* that the one channel indexes, or NULL */
    bool has_alpha;                    /* in a channel, in the palette, or else as `key` */
    uint32_t key;                      /* the colour that is clear */
    bool is_interlaced;
};

/* The form that asks nothing of the pixels: that of `storage`, or else of their layout. */
struct pxl_png_form pxl_png_plain_form(const struct pxl_encoding *encoding, int storage);

/* Makes that form smaller, as far as a whole picture's census allows. Nothing is lost, and pixcl
 * reads the same channels back. */
pixcl_status pxl_png_reduce_form(struct pxl_census *census, struct pxl_png_form *form,
                                 pixcl_error *err);

static inline size_t pxl_png_row_size(const struct pxl_png_form *form, int width)
{
    return ((size_t)width * (size_t)(form->channels * form->bits) + 7) / 8;
}

/* Stores every `step`th pixel, `count` times. With a palette, those of one channel are indexes. */
void pxl_png_pack(const struct pxl_png_form *form, uint8_t *to, const uint8_t *pixels,
                  struct pxl_layout layout, int step, int count);

/* file.c: the chunks */

struct pxl_png_file;

/* Writes all that comes before the pixels. Close the file even after a failure. */
pixcl_status pxl_png_file_open(const struct pxl_encoding *encoding, const struct pxl_png_form *form,
                               struct pxl_png_file **out, pixcl_error *err);
pixcl_status pxl_png_write_chunk(struct pxl_png_file *file, const char *type, const void *data,
                                 size_t size, pixcl_error *err);
void pxl_png_file_close(struct pxl_png_file *file);

/* pass.c: the compressed rows. Those of a picture are one pass, or up to seven if it is interlaced.
 */

struct pxl_png_stream {
    struct pxl_png_file *file;
    uint32_t *sequence; /* of an animation's next chunk, for a frame after the first; else NULL */
    struct pxl_pool *pool;
    int threads, level;
    enum pxl_png_filter filter;
    size_t pixel_size;
    bool is_indexed; /* or has several samples in a byte */

    bool has_started;
    uint32_t adler;
};

struct pxl_png_pass;

/* It has no file yet. */
struct pxl_png_stream pxl_png_stream_of(const struct pxl_encoding *encoding,
                                        const struct pxl_png_form *form);

/* Close the pass even after a failure. */
pixcl_status pxl_png_pass_open(struct pxl_png_stream *stream, size_t row_size, int height,
                               bool is_last, struct pxl_png_pass **pass, pixcl_error *err);
void pxl_png_pass_close(struct pxl_png_pass *pass);

/* For each row, fill in the first and call the second. */
uint8_t *pxl_png_pass_row(const struct pxl_png_pass *pass);
pixcl_status pxl_png_pass_advance(struct pxl_png_pass *pass, pixcl_error *err);

#endif
