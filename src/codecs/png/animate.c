/* Writing an animated PNG. Any frame may have colour and alpha, so all are stored as RGBA. */
#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "codecs/frames.h"
#include "codecs/png/write.h"

struct book {
    struct pxl_book book;
    struct pxl_frames frames;
    struct pxl_output *output;
    struct pxl_png_form form;
    struct pxl_png_stream stream;
    uint64_t control_offset; /* of acTL, which counts the frames */
    uint32_t plays, sequence;
    uint8_t *pixels; /* of a frame's rectangle */
};

static pixcl_status write_control(const struct book *b, pixcl_error *err)
{
    uint8_t chunk[PXL_PNG_HEAD_BYTES + 8 + PXL_PNG_CRC_BYTES] = "\0\0\0\10acTL";
    pxl_put_be32(chunk + 8, (uint32_t)b->frames.stored);
    pxl_put_be32(chunk + 12, b->plays);
    pxl_put_be32(chunk + 16, libdeflate_crc32(0, chunk + 4, 12));
    return pxl_output_write_at(b->output, b->control_offset, chunk, sizeof chunk, err);
}

/* As a fraction of two 16-bit numbers, of which the second is a usual one if that is exact. */
static void put_delay(uint8_t *bytes, double seconds)
{
    static const double rates[] = {100, 1000, 60, 24, 600};
    double rate = seconds * 1000 <= UINT16_MAX ? 1000 : 1;
    for (int i = COUNT(rates); i-- > 0;)
        if (seconds * rates[i] <= UINT16_MAX && fabs(remainder(seconds * rates[i], 1)) < 1e-6)
            rate = rates[i];
    pxl_put_number(bytes, 2, true, (uint64_t)lround(fmin(fmax(seconds * rate, 0), UINT16_MAX)));
    pxl_put_number(bytes + 2, 2, true, (uint64_t)rate);
}

static pixcl_status write_frame_control(struct book *b, bool blends, pixcl_error *err)
{
    const struct pxl_rect rect = b->frames.rect;
    const int fields[] = {(int)b->sequence++, pxl_rect_width(rect), pxl_rect_height(rect), rect.x0,
                          rect.y0};
    uint8_t data[PXL_PNG_FRAME_CONTROL_BYTES] = {[25] = blends};
    for (size_t i = 0; i < COUNT(fields); i++)
        pxl_put_be32(data + 4 * i, (uint32_t)fields[i]);
    put_delay(data + sizeof fields, b->frames.timing.delay);
    return pxl_png_write_chunk(b->stream.file, "fcTL", data, sizeof data, err);
}

static pixcl_status write_pixels(struct book *b, pixcl_error *err)
{
    const int width = pxl_rect_width(b->frames.rect), height = pxl_rect_height(b->frames.rect);
    const size_t row_size = pxl_png_row_size(&b->form, width);
    struct pxl_png_stream stream = b->stream;
    stream.sequence = b->frames.stored ? &b->sequence : NULL;
    struct pxl_png_pass *pass;
    pixcl_status status = pxl_png_pass_open(&stream, row_size, height, true, &pass, err);
    for (int y = 0; status == PIXCL_OK && y < height; y++) {
        pxl_png_pack(&b->form, pxl_png_pass_row(pass), b->pixels + (size_t)y * row_size,
                     b->frames.held.layout, 1, width);
        status = pxl_png_pass_advance(pass, err);
    }
    pxl_png_pass_close(pass);
    return status;
}

/* Short runs of clear pixels would cost the filters more than they save. */
static pixcl_status store(struct pxl_frames *frames, pixcl_error *err)
{
    enum { LEAST_RUN = 16 };
    struct book *b = (struct book *)((char *)frames - offsetof(struct book, frames));
    const int least_run = pxl_frames_cover(frames) ? LEAST_RUN : INT32_MAX;
    TRY(write_frame_control(b, pxl_frames_cut(frames, least_run, b->pixels) > 0, err));
    return write_pixels(b, err);
}

static pixcl_status start(struct book *b, const struct pxl_encoding *encoding, pixcl_error *err)
{
    b->form = (struct pxl_png_form){4, 8 * (int)encoding->layout.sample, .has_alpha = true};
    b->stream = pxl_png_stream_of(encoding, &b->form);
    b->plays = (uint32_t)encoding->tags->timing.plays;
    b->pixels = malloc(b->frames.under.stride * (size_t)encoding->height);
    if (!b->pixels)
        return pxl_out_of_memory(err);
    TRY(pxl_png_file_open(encoding, &b->form, &b->stream.file, err));
    b->control_offset = pxl_output_size(b->output);
    return write_control(b, err);
}

static pixcl_status add(struct pxl_book *book, const struct pxl_encoding *encoding,
                        struct pxl_encoder **encoder, pixcl_error *err)
{
    struct book *b = (struct book *)book;
    TRY(pxl_frames_add(&b->frames, encoding, encoder, err));
    return b->pixels ? PIXCL_OK : start(b, encoding, err);
}

static pixcl_status finish(struct pxl_book *book, pixcl_error *err)
{
    struct book *b = (struct book *)book;
    TRY(pxl_frames_finish(&b->frames, err));
    TRY(pxl_png_write_chunk(b->stream.file, "IEND", "", 0, err));
    return write_control(b, err);
}

static void close_book(struct pxl_book *book)
{
    struct book *b = (struct book *)book;
    pxl_frames_free(&b->frames);
    pxl_png_file_close(b->stream.file);
    free(b->pixels);
    free(b);
}

pixcl_status pxl_open_png_book(struct pxl_output *output, struct pxl_book **book, pixcl_error *err)
{
    struct book *b = malloc(sizeof *b);
    if (!b)
        return pxl_out_of_memory(err);
    *b = (struct book){{add, finish, close_book}, {store}, output};
    *book = &b->book;
    return PIXCL_OK;
}
