/* JPEG, through libjpeg-turbo. */
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "io/codec.h"

/* Each scan of a progressive file costs a pass over the picture. Real files have about ten. */
enum { MOST_SCANS = 500 };
/* Some cameras leave a few bytes after a scan. More mean that the decoder lost its place. */
enum { MOST_STRAY_BYTES = 15 };
enum { ROWS_AT_ONCE = 16, MARKER_BYTES = 65533, MOST_PROFILE_BYTES = 255 * 65519 };
enum { DEFAULT_QUALITY = 92, FULL_CHROMA_QUALITY = 90 };

static const char exif_label[] = "Exif\0";
static const char xmp_label[] = "http://ns.adobe.com/xap/1.0/";

/* libjpeg reports a failure by a long jump, back to the function that armed this. */
struct trap {
    struct jpeg_error_mgr manager;
    jmp_buf jump;
    pixcl_error error;
};

static void jump_if(pixcl_status status, struct trap *trap)
{
    if (status != PIXCL_OK)
        longjmp(trap->jump, 1);
}

static void on_error(j_common_ptr jpeg)
{
    struct trap *trap = (struct trap *)jpeg->err;
    char message[JMSG_LENGTH_MAX];
    trap->manager.format_message(jpeg, message);
    jump_if(trap->manager.msg_code == JERR_OUT_OF_MEMORY
                ? pxl_out_of_memory(&trap->error)
                : pxl_fail(&trap->error, PIXCL_ERR_FORMAT, "bad JPEG: %s", message),
            trap);
}

/* libjpeg only warns of damage, and goes on with made-up pixels. */
static void on_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    const int *values = jpeg->err->msg_parm.i; /* of stray bytes: how many, and the next marker */
    const bool in_header = !jpeg->is_decompressor || !((j_decompress_ptr)jpeg)->input_scan_number;
    const bool padding = values[0] <= MOST_STRAY_BYTES && (values[1] & ~7) != JPEG_RST0;
    const bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_BOGUS_ICC ||
                          code == JWRN_NOT_SEQUENTIAL || code == JWRN_ADOBE_XFORM ||
                          (code == JWRN_EXTRANEOUS_DATA && (in_header || padding));
    if (level < 0 && !harmless)
        on_error(jpeg);
}

static struct jpeg_error_mgr *set_up_trap(struct trap *trap)
{
    jpeg_std_error(&trap->manager);
    trap->manager.error_exit = on_error;
    trap->manager.emit_message = on_message;
    return &trap->manager;
}

/* Decoding */

struct decoder {
    struct pxl_reader reader;
    struct jpeg_decompress_struct jpeg;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr progress;
    struct trap trap;
    struct pxl_cursor cursor;
    bool ran_out;
};

static void no_source_action(j_decompress_ptr jpeg)
{
    (void)jpeg;
}

static boolean fill_source(j_decompress_ptr jpeg)
{
    struct decoder *d = jpeg->client_data;
    if (d->cursor.offset >= pxl_input_size(d->cursor.input) && jpeg->input_scan_number &&
        !jpeg->arith_code && !jpeg_has_multiple_scans(jpeg)) {
        /* Perhaps only the end marker is missing. If pixels are too, libjpeg will warn. */
        static const JOCTET end[] = {0xff, JPEG_EOI};
        d->ran_out = true;
        d->source.next_input_byte = end;
        d->source.bytes_in_buffer = sizeof end;
        return TRUE;
    }
    jump_if(pxl_cursor_fill(&d->cursor, &d->trap.error), &d->trap);
    d->source.next_input_byte = d->cursor.next;
    d->source.bytes_in_buffer = d->cursor.available;
    pxl_cursor_skip(&d->cursor, d->cursor.available);
    return TRUE;
}

static void skip_source(j_decompress_ptr jpeg, long count)
{
    struct decoder *d = jpeg->client_data;
    const size_t size = (size_t)PXL_MAX(count, 0);
    const size_t buffered = PXL_MIN(size, d->source.bytes_in_buffer);
    d->source.next_input_byte += buffered;
    d->source.bytes_in_buffer -= buffered;
    pxl_cursor_skip(&d->cursor, size - buffered);
}

static void limit_scans(j_common_ptr jpeg)
{
    struct decoder *d = jpeg->client_data;
    if (d->jpeg.input_scan_number > MOST_SCANS)
        jump_if(pxl_fail(&d->trap.error, PIXCL_ERR_LIMIT, "the JPEG is past the limit of %d scans",
                         MOST_SCANS),
                &d->trap);
}

/* Counts the bytes that are left before the next marker, but for padding with zeros. */
static void check_scan_end(struct decoder *d)
{
    int stray = 0;
    for (JOCTET previous = 0; !d->jpeg.unread_marker;) {
        if (d->source.bytes_in_buffer == 0)
            fill_source(&d->jpeg);
        const JOCTET byte = *d->source.next_input_byte++;
        d->source.bytes_in_buffer--;
        if (byte != 0 && byte != 0xff && previous == 0xff)
            return;
        if (byte != 0 && byte != 0xff && ++stray > MOST_STRAY_BYTES)
            jump_if(pxl_fail(&d->trap.error, PIXCL_ERR_FORMAT,
                             "bad JPEG: data is left over after the last pixel"),
                    &d->trap);
        previous = byte;
    }
}

static void decode_rows(struct decoder *d, uint8_t *rows, size_t stride, int count)
{
    if (d->jpeg.output_scanline == 0)
        jpeg_start_decompress(&d->jpeg);
    for (int y = 0; y < count;) {
        JSAMPROW pointers[ROWS_AT_ONCE];
        const int wanted = PXL_MIN(count - y, ROWS_AT_ONCE);
        for (int i = 0; i < wanted; i++)
            pointers[i] = rows + (size_t)(y + i) * stride;
        y += (int)jpeg_read_scanlines(&d->jpeg, pointers, (JDIMENSION)wanted);
    }
    if (d->jpeg.output_scanline == d->jpeg.output_height && !jpeg_input_complete(&d->jpeg))
        check_scan_end(d);
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct decoder *d = (struct decoder *)reader;
    if (setjmp(d->trap.jump))
        return d->ran_out ? pxl_truncated(err) : pxl_error_copy(err, &d->trap.error);
    decode_rows(d, rows, stride, count);
    return PIXCL_OK;
}

static void close_decoder(struct pxl_reader *reader)
{
    struct decoder *d = (struct decoder *)reader;
    jpeg_destroy_decompress(&d->jpeg);
    pxl_cursor_close(&d->cursor);
    free(d);
}

/* Copies what follows `label` in the first APP1 marker that starts with it. */
static pixcl_status read_marker(const struct decoder *d, const char *label, size_t label_size,
                                struct pxl_blob *blob, pixcl_error *err)
{
    for (jpeg_saved_marker_ptr m = d->jpeg.marker_list; m; m = m->next)
        if (m->marker == JPEG_APP0 + 1 && m->data_length > label_size &&
            memcmp(m->data, label, label_size) == 0)
            return pxl_blob_set(blob, m->data + label_size, m->data_length - label_size, err);
    return PIXCL_OK;
}

/* Inverts libjpeg's scaling of the standard luminance table. */
static int estimate_quality(const JQUANT_TBL *table)
{
    enum { STANDARD_SUM = 3688 };
    int sum = 0;
    for (int i = 0; table && i < DCTSIZE2; i++)
        sum += table->quantval[i];
    if (sum <= DCTSIZE2)
        return sum ? 100 : 0;
    const double percent = 100.0 * sum / STANDARD_SUM;
    return (int)lround(fmax(1, percent <= 100 ? 100 - percent / 2 : 5000 / percent));
}

static pixcl_status read_tags(struct decoder *d, struct pxl_tags *tags, pixcl_error *err)
{
    unsigned icc_size;
    if (jpeg_read_icc_profile(&d->jpeg, &tags->icc.bytes, &icc_size))
        tags->icc.size = icc_size;
    pxl_tags_set_density(tags, d->jpeg.X_density, d->jpeg.Y_density, d->jpeg.density_unit + 1);
    tags->jpeg_quality = estimate_quality(d->jpeg.quant_tbl_ptrs[0]);
    tags->jpeg_halves_chroma = d->jpeg.max_h_samp_factor == 2 && d->jpeg.max_v_samp_factor == 2;
    TRY(read_marker(d, exif_label, sizeof exif_label, &tags->exif, err));
    return read_marker(d, xmp_label, sizeof xmp_label, &tags->xmp, err);
}

static pixcl_status read_header(struct decoder *d, int shrink, struct pxl_header *header,
                                pixcl_error *err)
{
    struct jpeg_decompress_struct *jpeg = &d->jpeg;
    if (setjmp(d->trap.jump))
        return pxl_error_copy(err, &d->trap.error);
    jpeg_create_decompress(jpeg);
    jpeg->src = &d->source;
    jpeg->progress = &d->progress;
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_save_markers(jpeg, JPEG_APP0 + 2, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "a JPEG with %d components is not supported",
                        jpeg->num_components);
    jpeg->scale_denom = (unsigned)shrink;
    jpeg_calc_output_dimensions(jpeg);
    header->width = jpeg->output_width;
    header->height = jpeg->output_height;
    header->layout = (struct pxl_layout){PXL_U8, jpeg->output_components};
    header->inks = jpeg->out_color_space == JCS_CMYK ? PXL_INVERTED_CMYK : PXL_NO_INKS;
    return read_tags(d, &header->tags, err);
}

pixcl_status pxl_decode_jpeg(const struct pxl_decoding *decoding, struct pxl_header *header,
                             struct pxl_reader **reader, pixcl_error *err)
{
    struct decoder *d = malloc(sizeof *d);
    if (!d)
        return pxl_out_of_memory(err);
    *d = (struct decoder){
        .reader = {read_rows, close_decoder},
        .jpeg = {.client_data = d},
        .source = {.init_source = no_source_action,
                   .fill_input_buffer = fill_source,
                   .skip_input_data = skip_source,
                   .resync_to_restart = jpeg_resync_to_restart,
                   .term_source = no_source_action},
        .progress = {limit_scans},
        .cursor = {decoding->input},
    };
    d->jpeg.err = set_up_trap(&d->trap);
    *reader = &d->reader;
    return read_header(d, decoding->shrink, header, err);
}

/* Encoding */

struct encoder {
    struct pxl_encoder base;
    struct jpeg_compress_struct jpeg;
    struct jpeg_destination_mgr destination;
    struct trap trap;
    struct pxl_output *output;
    JOCTET buffer[1 << 15];
};

static void start_buffer(j_compress_ptr jpeg)
{
    struct encoder *e = jpeg->client_data;
    e->destination.next_output_byte = e->buffer;
    e->destination.free_in_buffer = sizeof e->buffer;
}

static void write_used_buffer(j_compress_ptr jpeg)
{
    struct encoder *e = jpeg->client_data;
    const size_t size = sizeof e->buffer - e->destination.free_in_buffer;
    jump_if(pxl_output_write(e->output, e->buffer, size, &e->trap.error), &e->trap);
}

static boolean write_full_buffer(j_compress_ptr jpeg)
{
    jpeg->dest->free_in_buffer = 0;
    write_used_buffer(jpeg);
    start_buffer(jpeg);
    return TRUE;
}

static void encode_rows(struct encoder *e, const uint8_t *rows, size_t stride, int count)
{
    for (int y = 0; y < count; y++)
        jpeg_write_scanlines(&e->jpeg, &(JSAMPROW){(JSAMPROW)rows + (size_t)y * stride}, 1);
    if (e->jpeg.next_scanline == e->jpeg.image_height)
        jpeg_finish_compress(&e->jpeg);
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    if (setjmp(e->trap.jump))
        return pxl_error_copy(err, &e->trap.error);
    encode_rows(e, rows, stride, count);
    return PIXCL_OK;
}

static void close_encoder(struct pxl_encoder *encoder)
{
    jpeg_destroy_compress(&((struct encoder *)encoder)->jpeg);
    free(encoder);
}

static bool fits(const struct pxl_encoding *encoding, const char *kind, size_t size, size_t room)
{
    if (size > room)
        pxl_log(encoding->log, PIXCL_LOG_WARNING,
                "%zu bytes of %s do not fit a JPEG, and are left out", size, kind);
    return size > 0 && size <= room;
}

static void write_marker(j_compress_ptr jpeg, const char *label, size_t label_size,
                         struct pxl_blob blob)
{
    jpeg_write_m_header(jpeg, JPEG_APP0 + 1, (unsigned)(label_size + blob.size));
    for (size_t i = 0; i < label_size + blob.size; i++)
        jpeg_write_m_byte(jpeg, i < label_size ? label[i] : blob.bytes[i - label_size]);
}

static void write_header(struct jpeg_compress_struct *jpeg, const struct pxl_encoding *encoding)
{
    const struct pxl_tags *tags = encoding->tags;
    jpeg->image_width = (JDIMENSION)encoding->width;
    jpeg->image_height = (JDIMENSION)encoding->height;
    jpeg->input_components = encoding->layout.channels;
    jpeg->in_color_space = encoding->layout.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);

    const int usual = tags->jpeg_quality ? tags->jpeg_quality : DEFAULT_QUALITY;
    const int quality = encoding->quality ? encoding->quality : usual;
    jpeg_set_quality(jpeg, quality, TRUE);
    if (jpeg->num_components == 1 || (quality >= FULL_CHROMA_QUALITY && !tags->jpeg_halves_chroma))
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    if (fmin(tags->x_dpi, tags->y_dpi) >= 1 && fmax(tags->x_dpi, tags->y_dpi) <= UINT16_MAX) {
        jpeg->density_unit = 1;
        jpeg->X_density = (UINT16)lround(tags->x_dpi);
        jpeg->Y_density = (UINT16)lround(tags->y_dpi);
    }

    jpeg_start_compress(jpeg, TRUE);
    if (fits(encoding, "EXIF", tags->exif.size, MARKER_BYTES - sizeof exif_label))
        write_marker(jpeg, exif_label, sizeof exif_label, tags->exif);
    if (fits(encoding, "XMP", tags->xmp.size, MARKER_BYTES - sizeof xmp_label))
        write_marker(jpeg, xmp_label, sizeof xmp_label, tags->xmp);
    if (fits(encoding, "colour profile", tags->icc.size, MOST_PROFILE_BYTES))
        jpeg_write_icc_profile(jpeg, tags->icc.bytes, (unsigned)tags->icc.size);
}

pixcl_status pxl_encode_jpeg(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                             pixcl_error *err)
{
    struct encoder *const e = calloc(1, sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    e->base = (struct pxl_encoder){{write_rows}, close_encoder};
    e->destination = (struct jpeg_destination_mgr){.init_destination = start_buffer,
                                                   .empty_output_buffer = write_full_buffer,
                                                   .term_destination = write_used_buffer};
    e->output = encoding->output;
    e->jpeg.client_data = e;
    e->jpeg.err = set_up_trap(&e->trap);
    *encoder = &e->base;
    if (setjmp(e->trap.jump))
        return pxl_error_copy(err, &e->trap.error);
    jpeg_create_compress(&e->jpeg);
    e->jpeg.dest = &e->destination;
    write_header(&e->jpeg, encoding);
    return PIXCL_OK;
}
