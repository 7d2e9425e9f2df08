#include "io/file_source.h"

#include <stdlib.h>
#include <string.h>

#include "io/cmyk.h"
#include "io/lab.h"

/* A codec's reader, with the file's name put into its errors. */
struct file_reader {
    struct pxl_reader reader;
    const struct pxl_file *file;
    struct pxl_reader *decoder;
    int rows_left;
    struct stat seen;
};

static pixcl_status named(const struct pxl_file *file, pixcl_status status, pixcl_error *err)
{
    if (status != PIXCL_OK && *file->name)
        pxl_error_prefix(err, "%s", file->name);
    return status;
}

static pixcl_status read_rows(struct pxl_reader *base, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct file_reader *reader = (struct file_reader *)base;
    const pixcl_status status = reader->decoder->read(reader->decoder, rows, stride, count, err);
    reader->rows_left -= count;
    /* Rows of two versions of the file may fit together, or may only look like damage. */
    if (status != PIXCL_OK || reader->rows_left == 0)
        TRY(named(reader->file, pxl_input_check(reader->file->input, &reader->seen, err), err));
    return named(reader->file, status, err);
}

static void close_reader(struct pxl_reader *base)
{
    struct file_reader *reader = (struct file_reader *)base;
    if (reader->decoder)
        reader->decoder->close(reader->decoder);
    free(reader);
}

static pixcl_status open_decoder(const struct pxl_file *file, struct pxl_reader **decoder,
                                 pixcl_error *err)
{
    struct pxl_header header = {0};
    const pixcl_status status = file->codec->decode(
        &(struct pxl_decoding){file->input, file->shrink}, &header, decoder, err);
    pxl_tags_free(&header.tags);
    TRY(status);
    const struct pxl_pixels *pixels = &file->source.pixels;
    if (header.width != pixels->rect.x1 || header.height != pixels->rect.y1 ||
        pxl_layout_format(pxl_delivered_layout(&header)) != pxl_layout_format(pixels->layout))
        return pxl_overwritten(err);
    if (header.lab)
        return pxl_lab_to_rgb(&header, decoder, err);
    return header.inks ? pxl_cmyk_to_rgb(&header, file->cmyk_profile, decoder, err) : PIXCL_OK;
}

static pixcl_status open_reader(struct pxl_source *source, struct pxl_reader **out,
                                pixcl_error *err)
{
    const struct pxl_file *file = (struct pxl_file *)source;
    struct file_reader *reader = malloc(sizeof *reader);
    if (!reader)
        return pxl_out_of_memory(err);
    *reader =
        (struct file_reader){{read_rows, close_reader}, file, .rows_left = source->pixels.rect.y1};
    pixcl_status status = pxl_input_check(file->input, &reader->seen, err);
    if (status == PIXCL_OK)
        status = open_decoder(file, &reader->decoder, err);
    if (status == PIXCL_OK)
        *out = &reader->reader;
    else
        close_reader(&reader->reader);
    return named(file, status, err);
}

static void destroy(struct pxl_source *source)
{
    struct pxl_file *file = (struct pxl_file *)source;
    pxl_input_release(file->input);
    pxl_blob_clear(&file->cmyk_profile);
    free(file);
}

static void release(void *source)
{
    pxl_source_release(source);
}

struct pxl_file *pxl_file_new(struct pxl_builder *b, struct pxl_input *input, const char *name)
{
    struct pxl_file *file = pxl_failed(b) ? NULL : malloc(sizeof *file + strlen(name) + 1);
    if (!file) {
        pxl_refuse(b, PIXCL_ERR_MEMORY, "out of memory");
        return NULL;
    }
    *file = (struct pxl_file){
        .source = {.references = 1, .destroy = destroy, .open = open_reader},
        .input = pxl_input_retain(input),
        .shrink = 1,
    };
    memcpy(file->name, name, strlen(name) + 1);
    return pxl_hold(b, release, file) ? file : NULL;
}

struct pxl_file *pxl_file_shrunk(struct pxl_builder *b, const struct pxl_file *file, int shrink)
{
    struct pxl_file *small = pxl_file_new(b, file->input, file->name);
    if (!small || pxl_blob_set(&small->cmyk_profile, file->cmyk_profile.bytes,
                               file->cmyk_profile.size, &b->error) != PIXCL_OK)
        return NULL;
    const struct pxl_pixels *whole = &file->source.pixels;
    small->codec = file->codec;
    small->shrink = shrink;
    small->premultiplied = file->premultiplied;
    small->source.pixels.layout = whole->layout;
    small->source.pixels.rect =
        pxl_rect_sized(pxl_ceil_div(whole->rect.x1, shrink), pxl_ceil_div(whole->rect.y1, shrink));
    return small;
}

pxl_picture pxl_file_picture(struct pxl_builder *b, struct pxl_file *file)
{
    const pixcl_format format = pxl_layout_format(file->source.pixels.layout);
    return pxl_picture_of(b, &file->source,
                          format | (file->premultiplied ? PIXCL_PREMULTIPLIED : 0));
}

const struct pxl_file *pxl_file_behind(const pxl_picture *picture)
{
    const struct pxl_node *node = picture->ch[PXL_R].node;
    while (node && (node->kind == PXL_NODE_GATHER || node->kind == PXL_NODE_VIEW))
        node = node->inputs[0].node;
    if (!node || node->kind != PXL_NODE_SOURCE || node->source->open != open_reader)
        return NULL;
    const struct pxl_file *file = (const struct pxl_file *)node->source;
    const pxl_picture *loaded = &file->loaded;
    bool same = picture->width == loaded->width && picture->height == loaded->height &&
                picture->has_alpha == loaded->has_alpha && picture->linear == loaded->linear &&
                picture->premultiplied == loaded->premultiplied;
    for (int c = PXL_R; c <= PXL_A; c++)
        same &= pxl_same_value(picture->ch[c], loaded->ch[c]);
    return same ? file : NULL;
}
