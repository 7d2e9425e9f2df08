/* The JPEG decoder. pixcl's own code takes the usual kinds of file, and libjpeg the rest. Both give
 * the same samples, so libjpeg can take over at any row, and does so at the first sign of damage.
 */
#include <math.h>
#include <stdlib.h>

#include "base/cancel.h"
#include "codecs/jpeg/device.h"
#include "codecs/jpeg/frame.h"
#include "codecs/jpeg/libjpeg_read.h"
#include "codecs/jpeg/rows.h"
#include "codecs/jpeg/window.h"

/* What decoding takes: on one core, for a byte of the scan and for a byte of pixels; and on a GPU.
 */
#define SECONDS_A_BYTE 4e-9
#define PROGRESSIVE_SECONDS_A_BYTE 3e-8
#define PIXEL_BYTES_A_SECOND 3e9
#define DEVICE_SECONDS 7e-4
#define DEVICE_SECONDS_A_BYTE 3e-10

struct decoder {
    struct pxl_reader reader;
    const struct pxl_input *input;
    const struct pxl_log *log;
    struct pxl_libjpeg_reader *library;
    struct pxl_jpeg_frame frame;
    struct pxl_jpeg_rows rows;
    int y;
    bool has_declined;

    /* For a file of one scan */
    struct pxl_jpeg_tables *tables;
    struct pxl_jpeg_window *window;

    /* For a progressive one */
    jvirt_barray_ptr *arrays;
    pthread_mutex_t lock; /* libjpeg lends one thread one row at a time */
};

typedef int16_t batch[PXL_JPEG_BATCH * PXL_JPEG_MOST_BLOCKS * PXL_JPEG_BLOCK + 1];

static int advance_window(void *state)
{
    return pxl_jpeg_window_advance(((struct decoder *)state)->window);
}

static void give_from_window(void *state, int first, int count, struct pxl_jpeg_rows *rows)
{
    const struct pxl_jpeg_window *window = ((struct decoder *)state)->window;
    struct pxl_jpeg_bookmark bookmark = pxl_jpeg_window_find(window, first);
    _Alignas(64) batch coefficients;
    for (const int end = first + count; first < end; first += count) {
        count = PXL_MIN(end - first, PXL_JPEG_BATCH);
        pxl_jpeg_window_read(window, &bookmark, count, coefficients);
        pxl_jpeg_transform(rows, first, count, coefficients);
    }
}

static int advance_arrays(void *state)
{
    const struct decoder *d = state;
    return d->arrays ? d->frame.columns * d->frame.rows : 0;
}

static void copy_from_arrays(struct decoder *d, int first, int count, int16_t *coefficients)
{
    const struct pxl_jpeg_frame *frame = &d->frame;
    j_common_ptr jpeg = (j_common_ptr)&d->library->jpeg;
    pthread_mutex_lock(&d->lock);
    for (int block = 0; block < frame->blocks; block++) {
        const int c = pxl_jpeg_component(frame->across * frame->down, block);
        const int across = c ? 1 : frame->across, row = first / frame->columns;
        const int y = c ? row : row * frame->down + block / across;
        JBLOCKROW blocks =
            *jpeg->mem->access_virt_barray(jpeg, d->arrays[c], (JDIMENSION)y, 1, FALSE) +
            first % frame->columns * across + block % across;
        for (int i = 0; i < count; i++)
            memcpy(coefficients + (i * frame->blocks + block) * PXL_JPEG_BLOCK, blocks[i * across],
                   sizeof *blocks);
    }
    pthread_mutex_unlock(&d->lock);
}

static void give_from_arrays(void *state, int first, int count, struct pxl_jpeg_rows *rows)
{
    _Alignas(64) batch coefficients;
    for (const int end = first + count; first < end; first += count) {
        count = PXL_MIN(end - first, PXL_JPEG_BATCH);
        copy_from_arrays(state, first, count, coefficients);
        pxl_jpeg_transform(rows, first, count, coefficients);
    }
}

static struct pxl_cursor start_of_scan(const struct decoder *d)
{
    return (struct pxl_cursor){d->input, pxl_libjpeg_position(d->library)};
}

static pixcl_status start(struct decoder *d, pixcl_error *err)
{
    if (d->tables) {
        d->rows.supply = (struct pxl_jpeg_supply){advance_window, give_from_window, d};
        d->window = pxl_jpeg_window_new(d->tables, start_of_scan(d), d->rows.cpu);
        if (!d->window)
            return pxl_out_of_memory(err);
    } else {
        d->rows.supply = (struct pxl_jpeg_supply){advance_arrays, give_from_arrays, d};
        TRY(pxl_libjpeg_read_scans(d->library, &d->arrays, err));
        if (!pxl_jpeg_frame_to_read(&d->library->jpeg, &d->frame))
            d->arrays = NULL;
    }
    return pxl_jpeg_rows_start(&d->rows) ? PIXCL_OK : pxl_out_of_memory(err);
}

/* libjpeg starts from the top, and writes what has been delivered over the one `row`. */
static pixcl_status decline(struct decoder *d, uint8_t *row, pixcl_error *err)
{
    TRY(pxl_check_cancelled(err));
    d->has_declined = true;
    pxl_log(d->log, PIXCL_LOG_EXPLAIN, "libjpeg takes over at row %d", d->y);
    return d->y ? d->library->reader.read(&d->library->reader, row, 0, d->y, err) : PIXCL_OK;
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct decoder *d = (struct decoder *)reader;
    if (!d->rows.samples)
        TRY(start(d, err));
    while (count && !d->has_declined) {
        TRY(pxl_check_cancelled(err));
        const int part = PXL_MIN(count, reader->rows_at_once);
        if (!pxl_jpeg_rows_read(&d->rows, d->y, part, rows, stride)) {
            TRY(decline(d, rows, err));
            break;
        }
        d->y += part;
        rows += (size_t)part * stride;
        count -= part;
    }
    return count ? d->library->reader.read(&d->library->reader, rows, stride, count, err)
                 : PIXCL_OK;
}

bool pxl_jpeg_scan_of(const struct pxl_reader *reader, struct pxl_jpeg_device_scan *scan)
{
    const struct decoder *d = (const struct decoder *)reader;
    if (reader->read_on_device)
        *scan = (struct pxl_jpeg_device_scan){&d->frame, d->tables, d->rows.cpu.kernels,
                                              start_of_scan(d)};
    return reader->read_on_device != NULL;
}

static pixcl_status read_on_device(struct pxl_reader *reader, struct pxl_run *run,
                                   struct pxl_pixels *pixels, pixcl_error *err)
{
    struct pxl_jpeg_device_scan scan;
    return pxl_jpeg_scan_of(reader, &scan) ? pxl_jpeg_decode_on_device(run, &scan, pixels, err)
                                           : PIXCL_OK;
}

static void close_decoder(struct pxl_reader *reader)
{
    struct decoder *d = (struct decoder *)reader;
    if (d->library)
        d->library->reader.close(&d->library->reader);
    pxl_jpeg_window_free(d->window);
    free(d->rows.samples);
    free(d->tables);
    free(d);
}

/* Puts pixcl's own decoder in the place of libjpeg's reader, unless it declines the tables. */
static pixcl_status take_over(const struct pxl_decoding *decoding,
                              const struct pxl_jpeg_frame *frame, struct pxl_reader **reader,
                              pixcl_error *err)
{
    struct pxl_libjpeg_reader *library = (struct pxl_libjpeg_reader *)*reader;
    struct decoder *d = malloc(sizeof *d);
    if (!d)
        return pxl_out_of_memory(err);
    const struct pxl_port_request *request = decoding->request;
    *d = (struct decoder){
        .reader = {read_rows, close_decoder, pxl_jpeg_rows_at_once(frame, request->threads)},
        .input = decoding->input,
        .log = request->log,
        .library = library,
        .frame = *frame,
        .rows = {&d->frame,
                 {pxl_jpeg_kernels_for(request->isa), request->pool, request->threads},
                 .wanted = request->wanted},
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    *reader = &d->reader;
    if (library->jpeg.progressive_mode)
        return PIXCL_OK;
    if (!(d->tables = malloc(sizeof *d->tables)))
        return pxl_out_of_memory(err);
    if (pxl_jpeg_read_tables(&library->jpeg, frame, d->tables)) {
        d->reader.read_on_device = read_on_device;
        return PIXCL_OK;
    }
    d->library = NULL;
    close_decoder(&d->reader);
    *reader = &library->reader;
    return PIXCL_OK;
}

/* `size` is the rest of the file. What is past the most that a scan is likely to take is a trailer.
 */
static struct pxl_coding coding_of(const struct pxl_jpeg_frame *frame, bool is_one_scan,
                                   uint64_t size)
{
    const double bytes =
        fmin((double)size, (double)frame->columns * frame->rows * frame->blocks * PXL_JPEG_BLOCK);
    if (!is_one_scan)
        return (struct pxl_coding){PIXEL_BYTES_A_SECOND, bytes * PROGRESSIVE_SECONDS_A_BYTE};
    const double device_seconds = DEVICE_SECONDS + (double)size * DEVICE_SECONDS_A_BYTE;
    return (struct pxl_coding){PIXEL_BYTES_A_SECOND, bytes * SECONDS_A_BYTE, .is_parallel = true,
                               .device_seconds =
                                   pxl_jpeg_suits_devices(frame, size) ? device_seconds : 0};
}

pixcl_status pxl_decode_jpeg(const struct pxl_decoding *decoding, struct pxl_header *header,
                             struct pxl_reader **reader, pixcl_error *err)
{
    struct pxl_libjpeg_reader *library = NULL;
    const pixcl_status status = pxl_libjpeg_open(decoding, header, &library, err);
    *reader = (struct pxl_reader *)library;
    TRY(status);
    struct pxl_jpeg_frame frame;
    const bool is_one_scan = pxl_jpeg_is_one_scan(&library->jpeg);
    if (!(is_one_scan || library->jpeg.progressive_mode) ||
        !pxl_jpeg_frame_to_read(&library->jpeg, &frame))
        return PIXCL_OK;
    header->coding = coding_of(&frame, is_one_scan,
                               pxl_input_size(decoding->input) - pxl_libjpeg_position(library));
    return decoding->request ? take_over(decoding, &frame, reader, err) : PIXCL_OK;
}
