/* The JPEG encoder. libjpeg writes the header, and pixcl's own code the scan, with libjpeg's bytes.
 */
#include <stdlib.h>

#include "codecs/jpeg/device.h"
#include "codecs/jpeg/frame.h"
#include "codecs/jpeg/libjpeg_write.h"
#include "codecs/jpeg/strips.h"

/* What encoding takes, on one core and on a GPU. */
#define PIXEL_BYTES_A_SECOND 1.4e9
#define DEVICE_SECONDS 3e-4
#define DEVICE_SECONDS_A_PIXEL 8e-11

enum { PIECE_BYTES = 1 << 18, PIECES_AT_ONCE = 64 };

/* To optimise the tables of a picture that is left to it, libjpeg holds it whole. */
enum { MOST_HELD_PIXELS = 1 << 23 };

struct encoder {
    struct pxl_encoder base;
    const struct pxl_encoding *encoding;
    struct pxl_libjpeg_writer *library;
    struct pxl_jpeg_frame frame;
    bool optimizes;
    uint32_t codes[PXL_JPEG_SYMBOLS];

    struct pxl_jpeg_strips *strips;
    int y;               /* the rows above it have gone to the strips */
    uint8_t *short_rows; /* those after it, while they are too few for an MCU */
    int short_count;
};

static void choose_codes(struct encoder *e, const uint64_t *counts)
{
    if (e->optimizes)
        pxl_jpeg_optimize_tables(&e->library->jpeg, counts);
    pxl_jpeg_list_codes(&e->library->jpeg, e->codes);
}

/* `count` is whole MCUs, or all that are left. */
static pixcl_status encode_rows(struct encoder *e, const uint8_t *rows, size_t stride, int count,
                                pixcl_error *err)
{
    const int height = 8 * e->frame.down;
    for (const int end = e->y + count; e->y < end;) {
        int taken;
        TRY(pxl_jpeg_strips_add(e->strips, rows, stride, pxl_ceil_div(end - e->y, height), &taken,
                                err));
        const bool is_first = e->y == 0;
        taken = PXL_MIN(taken * height, end - e->y);
        rows += (size_t)taken * stride;
        e->y += taken;
        if (e->optimizes && e->y < e->frame.height)
            continue;
        if (e->optimizes || is_first) {
            uint64_t counts[PXL_JPEG_SYMBOLS];
            pxl_jpeg_strips_count(e->strips, counts);
            choose_codes(e, counts);
            TRY(pxl_libjpeg_write_header(e->library, err));
        }
        TRY(pxl_jpeg_strips_write(e->strips, e->codes, e->encoding->output, err));
    }
    return PIXCL_OK;
}

static pixcl_status add_short_row(struct encoder *e, const uint8_t *row, pixcl_error *err)
{
    const size_t size = (size_t)e->frame.width * (size_t)e->frame.channels;
    const int height = 8 * e->frame.down;
    if (!e->short_rows && !(e->short_rows = malloc((size_t)height * size)))
        return pxl_out_of_memory(err);
    memcpy(e->short_rows + (size_t)e->short_count++ * size, row, size);
    const int count = e->short_count;
    if (count < PXL_MIN(height, e->frame.height - e->y))
        return PIXCL_OK;
    e->short_count = 0;
    return encode_rows(e, e->short_rows, size, count, err);
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    const struct pxl_jpeg_cpu cpu = {pxl_jpeg_kernels_for(e->encoding->isa), e->encoding->pool,
                                     e->encoding->threads};
    if (!e->strips)
        TRY(pxl_jpeg_strips_new(&e->frame, cpu, e->optimizes, &e->strips, err));
    while (count) {
        const int whole = e->short_count                    ? 0
                          : e->y + count == e->frame.height ? count
                                                            : count - count % (8 * e->frame.down);
        TRY(whole ? encode_rows(e, rows, stride, whole, err) : add_short_row(e, rows, err));
        rows += (size_t)PXL_MAX(whole, 1) * stride;
        count -= PXL_MAX(whole, 1);
    }
    return PIXCL_OK;
}

static void choose_for_device(void *user, const uint32_t *counts, uint32_t *codes)
{
    struct encoder *e = user;
    uint64_t wide[PXL_JPEG_SYMBOLS];
    for (int i = 0; i < PXL_JPEG_SYMBOLS; i++)
        wide[i] = counts[i];
    choose_codes(e, wide);
    memcpy(codes, e->codes, sizeof e->codes);
}

static pixcl_status write_scan(struct encoder *e, uint8_t *bytes, uint64_t bits, pixcl_error *err)
{
    TRY(pxl_libjpeg_write_header(e->library, err));
    for (struct pxl_blob left = {bytes, bits / 8}; left.size;) {
        struct pxl_blob pieces[PIECES_AT_ONCE];
        int count = 0;
        for (; count < PIECES_AT_ONCE && left.size; left = pxl_blob_after(left, PIECE_BYTES))
            pieces[count++] = (struct pxl_blob){left.bytes, PXL_MIN(left.size, PIECE_BYTES)};
        TRY(pxl_jpeg_write_stuffed(e->encoding->output, pieces, count, e->encoding->pool, err));
    }
    return pxl_jpeg_write_end(e->encoding->output, bytes[bits / 8], (int)(bits % 8), err);
}

static pixcl_status write_for_device(void *user, uint8_t *bytes, uint64_t bits, pixcl_error *err)
{
    struct encoder *e = user;
    const pixcl_status status = write_scan(e, bytes, bits, err);
    e->base.writer.has_failed = status != PIXCL_OK;
    return status;
}

static pixcl_status fits_device(struct pxl_writer *writer, struct pxl_run *run, bool *fits,
                                pixcl_error *err)
{
    return pxl_jpeg_fits_device(run, &((struct encoder *)writer)->frame, fits, err);
}

static pixcl_status write_from_device(struct pxl_writer *writer, struct pxl_run *run,
                                      const struct pxl_pixels *pixels, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    return pxl_jpeg_encode_on_device(
        run, &e->frame, pixels,
        (struct pxl_jpeg_scan_writer){choose_for_device, write_for_device, e}, err);
}

static void close_encoder(struct pxl_encoder *encoder)
{
    struct encoder *e = (struct encoder *)encoder;
    e->library->base.close(&e->library->base);
    pxl_jpeg_strips_free(e->strips);
    free(e->short_rows);
    free(e);
}

pixcl_status pxl_encode_jpeg(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                             pixcl_error *err)
{
    struct pxl_libjpeg_writer *library = NULL;
    const pixcl_status status = pxl_libjpeg_create(encoding, &library, err);
    *encoder = (struct pxl_encoder *)library;
    TRY(status);
    struct pxl_jpeg_frame frame;
    if (!pxl_jpeg_frame_to_write(&library->jpeg, &frame)) {
        library->jpeg.optimize_coding &=
            (int64_t)encoding->width * encoding->height <= MOST_HELD_PIXELS;
        return PIXCL_OK;
    }
    struct encoder *e = malloc(sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    const double device_seconds =
        DEVICE_SECONDS + DEVICE_SECONDS_A_PIXEL * frame.width * frame.height;
    *e = (struct encoder){
        .base = {.writer = {.write = write_rows,
                            .coding = {.speed = PIXEL_BYTES_A_SECOND,
                                       .is_parallel = true,
                                       .device_seconds =
                                           pxl_jpeg_suits_devices(&frame, 0) ? device_seconds : 0},
                            .fits_device = fits_device,
                            .write_from_device = write_from_device},
                 .close = close_encoder},
        .encoding = encoding,
        .library = library,
        .frame = frame,
        .optimizes = library->jpeg.optimize_coding,
    };
    *encoder = &e->base;
    return PIXCL_OK;
}
