#include "codecs/source.h"

#include <stdlib.h>
#include <string.h>

#include "codecs/animation.h"
#include "codecs/datatype.h"
#include "color/cmyk.h"
#include "color/lab.h"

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

bool pxl_same_pixels(const struct pxl_header *a, const struct pxl_header *b)
{
    return a->width == b->width && a->height == b->height && a->inks == b->inks &&
           pxl_layout_format(a->layout) == pxl_layout_format(b->layout) &&
           a->datatype.bytes == b->datatype.bytes;
}

struct inverter {
    struct pxl_converter base;
    size_t size;
};

static void invert(const void *converter, uint8_t *from, uint8_t *to)
{
    for (size_t i = 0, size = ((const struct inverter *)converter)->size; i < size; i++)
        to[i] = (uint8_t)~from[i];
}

static pixcl_status invert_rows(const struct pxl_header *header, struct pxl_reader **reader,
                                pixcl_error *err)
{
    struct inverter inverter = {{.convert = invert},
                                (size_t)header->width * pxl_pixel_size(header->layout)};
    return pxl_convert_rows(reader, &inverter.base, sizeof inverter, inverter.size, err);
}

static pixcl_status open_decoder(const struct pxl_file *file,
                                 const struct pxl_port_request *request,
                                 struct pxl_reader **decoder, pixcl_error *err)
{
    pxl_decode_fn *decode = file->codec->decode;
    if (pxl_file_is_played(file))
        return pxl_open_frame(decode, file->input, file->pages, file->page, file->source.pixels,
                              decoder, err);
    struct pxl_header header = {0};
    const struct pxl_page *page = file->pages->animated ? NULL : &file->pages->items[file->page];
    TRY(decode(&(struct pxl_decoding){file->input, page, file->shrink, .request = request,
                                      file->pages, file->density},
               &header, decoder, err));
    if (!pxl_same_pixels(&header, &file->header))
        return pxl_overwritten(err);
    if (file->as_stored)
        return PIXCL_OK;
    if (file->gives_inks)
        return header.inks == PXL_INVERTED_CMYK ? invert_rows(&header, decoder, err) : PIXCL_OK;
    if (header.lab)
        return pxl_lab_to_rgb(header.layout, (size_t)header.width, decoder, err);
    if (header.datatype.bytes)
        return pxl_datatype_to_floats(&header, decoder, err);
    return header.inks
               ? pxl_cmyk_to_rgb(header.layout, (size_t)header.width,
                                 header.inks == PXL_INVERTED_CMYK, file->cmyk_profile, decoder, err)
               : PIXCL_OK;
}

pixcl_status pxl_file_read(const struct pxl_file *file, const struct pxl_port_request *request,
                           struct pxl_reader **out, pixcl_error *err)
{
    struct file_reader *reader = malloc(sizeof *reader);
    if (!reader)
        return pxl_out_of_memory(err);
    *reader = (struct file_reader){
        {read_rows, close_reader}, file, .rows_left = file->source.pixels.rect.y1};
    pixcl_status status = pxl_input_check(file->input, &reader->seen, err);
    if (status == PIXCL_OK)
        status = open_decoder(file, request, &reader->decoder, err);
    if (status == PIXCL_OK) {
        reader->reader.rows_at_once = reader->decoder->rows_at_once;
        *out = &reader->reader;
    } else {
        close_reader(&reader->reader);
    }
    return named(file, status, err);
}

static pixcl_status open_port(struct pxl_source *source, const struct pxl_port_request *request,
                              struct pxl_port **port, pixcl_error *err)
{
    struct pxl_reader *reader;
    TRY(pxl_file_read((struct pxl_file *)source, request, &reader, err));
    return pxl_open_pipe(source, reader, request, port, err);
}

static pixcl_status decode_on(struct pxl_source *source, struct pxl_run *run,
                              const struct pxl_port_request *request, struct pxl_pixels *pixels,
                              pixcl_error *err)
{
    const struct pxl_file *file = (struct pxl_file *)source;
    struct pxl_reader *base;
    /* Whatever is wrong with the file is left for the host's decoder to find and name. */
    if (pxl_file_read(file, request, &base, NULL) != PIXCL_OK)
        return PIXCL_OK;
    struct file_reader *reader = (struct file_reader *)base;
    struct pxl_reader *decoder = reader->decoder;
    *pixels = (struct pxl_pixels){.layout = source->pixels.layout, .rect = request->wanted};
    const pixcl_status status =
        decoder->read_on_device ? decoder->read_on_device(decoder, run, pixels, err) : PIXCL_OK;
    if (pxl_input_check(file->input, &reader->seen, NULL) != PIXCL_OK)
        pxl_pixels_leave_device(pixels);
    close_reader(base);
    return status;
}

static void destroy(struct pxl_source *source)
{
    struct pxl_file *file = (struct pxl_file *)source;
    pxl_input_release(file->input);
    pxl_pages_release(file->pages);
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
        pxl_refuse_memory(b);
        return NULL;
    }
    *file = (struct pxl_file){
        .source = {.references = 1,
                   .destroy = destroy,
                   .coding = {PXL_CODING_SPEED},
                   .open = open_port,
                   .decode_on = decode_on},
        .input = pxl_input_retain(input),
        .shrink = 1,
    };
    memcpy(file->name, name, strlen(name) + 1);
    return pxl_hold(b, release, file) ? file : NULL;
}

struct pxl_file *pxl_file_copy(struct pxl_builder *b, const struct pxl_file *file)
{
    struct pxl_file *copy = pxl_file_new(b, file->input, file->name);
    if (!copy || pxl_blob_set(&copy->cmyk_profile, file->cmyk_profile.bytes,
                              file->cmyk_profile.size, &b->error) != PIXCL_OK)
        return NULL;
    copy->source.pixels = file->source.pixels;
    copy->source.coding = file->source.coding;
    copy->codec = file->codec;
    copy->pages = pxl_pages_retain(file->pages);
    copy->page = file->page;
    copy->stays_turned = file->stays_turned;
    copy->density = file->density;
    copy->header = file->header;
    copy->orientation = file->orientation;
    return copy;
}

struct pxl_file *pxl_file_shrunk(struct pxl_builder *b, const struct pxl_file *file, int shrink)
{
    struct pxl_file *small = pxl_file_copy(b, file);
    if (!small)
        return NULL;
    struct pxl_rect *rect = &small->source.pixels.rect;
    small->shrink = shrink;
    small->header.width = rect->x1 = pxl_ceil_div(rect->x1, shrink);
    small->header.height = rect->y1 = pxl_ceil_div(rect->y1, shrink);
    return small;
}

struct pxl_file *pxl_file_with_inks(struct pxl_builder *b, const struct pxl_file *file)
{
    struct pxl_file *inked = pxl_file_copy(b, file);
    if (inked) {
        inked->gives_inks = true;
        inked->source.pixels.layout = file->header.layout;
    }
    return inked;
}

struct pxl_file *pxl_file_as_stored(struct pxl_builder *b, const struct pxl_file *file)
{
    struct pxl_file *stored = pxl_file_copy(b, file);
    if (!stored)
        return NULL;
    const int64_t row_size = file->header.width * file->header.layout.channels *
                             pxl_stored_datatype(&file->header).bytes;
    stored->as_stored = true;
    stored->source.pixels.layout = (struct pxl_layout){PXL_U16, 1};
    stored->source.pixels.rect.x1 = (int)((row_size + 1) / 2);
    return stored;
}

pxl_picture pxl_file_picture(struct pxl_builder *b, struct pxl_file *file)
{
    const pixcl_format format = pxl_layout_format(file->source.pixels.layout) |
                                (file->header.premultiplied ? PIXCL_PREMULTIPLIED : 0);
    return pxl_with_datatype(b, pxl_picture_of(b, &file->source, format), file->header.datatype);
}

const struct pxl_file *pxl_file_behind(const pxl_picture *picture)
{
    enum { MOST_STEPS_OF_LOADING = 3 };
    const struct pxl_node *node = picture->ch[PXL_R].node;
    for (int i = 0; i < MOST_STEPS_OF_LOADING && node && node->input_count; i++)
        node = node->inputs[0].node;
    if (!node || node->kind != PXL_NODE_SOURCE || node->source->open != open_port)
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
