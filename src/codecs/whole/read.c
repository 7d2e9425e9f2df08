#include "codecs/whole/read.h"

#include <stdlib.h>

#include "base/cancel.h"

struct opened {
    const struct pxl_whole_decoder *decoder;
    struct pxl_header header;
    max_align_t file[];
};

struct reader {
    struct pxl_reader base;
    const struct pxl_whole_decoder *decoder;
    struct pxl_decoding decoding;
    struct pxl_pages *sequence; /* or NULL */
    void *own;                  /* a struct opened, unless the sequence holds it */
    struct pxl_whole_job job;
    int next_row;
};

static void close_file(void *state)
{
    struct opened *opened = state;
    if (!opened)
        return;
    opened->decoder->close(opened->file);
    pxl_tags_free(&opened->header.tags);
    free(opened);
}

static pixcl_status open_file(const struct reader *r, void **state, pixcl_error *err)
{
    struct opened *opened = *state = calloc(1, sizeof *opened + r->decoder->size);
    if (!opened)
        return pxl_out_of_memory(err);
    opened->decoder = r->decoder;
    return r->decoder->open(opened->file, &r->decoding, &opened->header, err);
}

static pixcl_status copy_header(const struct opened *opened, bool with_tags,
                                struct pxl_header *header, pixcl_error *err)
{
    const struct pxl_blob *blobs = opened->header.tags.blobs;
    *header = opened->header;
    memset(header->tags.blobs, 0, sizeof header->tags.blobs);
    for (int i = 0; with_tags && i < PXL_TAG_BLOBS; i++)
        TRY(pxl_blob_set(&header->tags.blobs[i], blobs[i].bytes, blobs[i].size, err));
    return PIXCL_OK;
}

/* Gives the header, or without one decodes the pixels. A file that has failed is not used again. */
static pixcl_status use_file(struct reader *r, struct pxl_header *header, pixcl_error *err)
{
    void **state = r->sequence ? &r->sequence->state : &r->own;
    if (r->sequence) {
        pthread_mutex_lock(&r->sequence->lock);
        r->sequence->release_state = close_file;
    }
    pixcl_status status = *state ? PIXCL_OK : open_file(r, state, err);
    struct opened *opened = *state;
    if (status == PIXCL_OK && header)
        status = copy_header(opened, r->decoding.only_header, header, err);
    else if (status == PIXCL_OK)
        status = pxl_rect_width(r->job.pixels.rect) == opened->header.width &&
                         pxl_rect_height(r->job.pixels.rect) == opened->header.height &&
                         pxl_layout_format(r->job.pixels.layout) ==
                             pxl_layout_format(opened->header.layout)
                     ? r->decoder->decode(opened->file, &r->job, err)
                     : pxl_overwritten(err);
    if (status != PIXCL_OK || (!header && !r->sequence)) {
        close_file(opened);
        *state = NULL;
    }
    if (r->sequence)
        pthread_mutex_unlock(&r->sequence->lock);
    return pxl_is_cancelled() ? pxl_cancelled(err) : status;
}

static pixcl_status read_rows(struct pxl_reader *base, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct reader *r = (struct reader *)base;
    struct pxl_pixels *pixels = &r->job.pixels;
    if (!pixels->data) {
        *pixels = pxl_pixels_alloc(pixels->layout, pixels->rect, 0);
        TRY(pixels->data ? use_file(r, NULL, err) : pxl_out_of_memory(err));
    }
    for (int y = 0; y < count; y++, rows += stride)
        memcpy(rows, pxl_pixel_at(pixels, 0, r->next_row++), pixels->stride);
    return PIXCL_OK;
}

static void close_reader(struct pxl_reader *base)
{
    struct reader *r = (struct reader *)base;
    close_file(r->own);
    pxl_pixels_free(&r->job.pixels);
    free(r);
}

pixcl_status pxl_decode_whole(const struct pxl_whole_decoder *decoder,
                              const struct pxl_decoding *decoding, struct pxl_header *header,
                              struct pxl_reader **reader, pixcl_error *err)
{
    struct reader *r = malloc(sizeof *r);
    if (!r)
        return pxl_out_of_memory(err);
    *r = (struct reader){{read_rows, close_reader}, decoder, *decoding, .job.threads = 1};
    *reader = &r->base;
    r->decoding.request = NULL;
    if (decoding->request) {
        r->job.pool = decoding->request->pool;
        r->job.threads = PXL_MAX(decoding->request->threads, 1);
    }
    if (decoding->pages && decoding->pages->is_sequence) {
        r->sequence = decoding->pages;
        r->job.frame = decoding->page ? (int)decoding->page->offset : 0;
    }
    TRY(use_file(r, header, err));
    r->job.pixels.layout = header->layout;
    r->job.pixels.rect = pxl_rect_sized((int)header->width, (int)header->height);
    return PIXCL_OK;
}
