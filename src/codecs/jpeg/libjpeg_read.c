#include "codecs/jpeg/libjpeg_read.h"

#include <math.h>
#include <stdlib.h>

#include "codecs/jpeg/markers.h"

#include <jerror.h>

/* Each scan of a progressive file costs a pass over the picture. Real files have about ten. */
enum { MOST_SCANS = 500, ROWS_AT_ONCE = 16 };

static void no_source_action(j_decompress_ptr jpeg)
{
    (void)jpeg;
}

static boolean fill_source(j_decompress_ptr jpeg)
{
    struct pxl_libjpeg_reader *d = jpeg->client_data;
    if (d->cursor.offset >= pxl_input_size(d->cursor.input) && jpeg->input_scan_number &&
        !jpeg->arith_code && !d->ran_out) {
        /* Perhaps only the end marker is missing. If pixels are too, libjpeg will warn. */
        static const JOCTET end[] = {0xff, JPEG_EOI};
        d->ran_out = true;
        d->source.next_input_byte = end;
        d->source.bytes_in_buffer = sizeof end;
        return TRUE;
    }
    pxl_jpeg_jump_if(pxl_cursor_fill(&d->cursor, &d->trap.error), &d->trap);
    d->source.next_input_byte = d->cursor.next;
    d->source.bytes_in_buffer = d->cursor.available;
    pxl_cursor_skip(&d->cursor, d->cursor.available);
    return TRUE;
}

static void skip_source(j_decompress_ptr jpeg, long count)
{
    struct pxl_libjpeg_reader *d = jpeg->client_data;
    const size_t size = (size_t)PXL_MAX(count, 0);
    const size_t buffered = PXL_MIN(size, d->source.bytes_in_buffer);
    d->source.next_input_byte += buffered;
    d->source.bytes_in_buffer -= buffered;
    pxl_cursor_skip(&d->cursor, size - buffered);
}

static void limit_scans(j_common_ptr jpeg)
{
    struct pxl_libjpeg_reader *d = jpeg->client_data;
    if (d->jpeg.input_scan_number > MOST_SCANS)
        pxl_jpeg_jump_if(pxl_fail(&d->trap.error, PIXCL_ERR_LIMIT,
                                  "the JPEG is past the limit of %d scans", MOST_SCANS),
                         &d->trap);
}

uint64_t pxl_libjpeg_position(const struct pxl_libjpeg_reader *d)
{
    return d->cursor.offset - (d->ran_out ? 0 : d->source.bytes_in_buffer);
}

static void on_message(j_common_ptr jpeg, int level)
{
    struct pxl_libjpeg_reader *d = jpeg->client_data;
    const int code = jpeg->err->msg_code;
    const int *values = jpeg->err->msg_parm.i; /* of stray bytes: how many, and the next marker */
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL ||
        code == JWRN_ADOBE_XFORM)
        return;
    if (code != JWRN_EXTRANEOUS_DATA ||
        (d->jpeg.input_scan_number && !pxl_jpeg_are_spare(d->cursor.input, pxl_libjpeg_position(d),
                                                          (size_t)values[0], values[1])))
        jpeg->err->error_exit(jpeg);
}

/* libjpeg would read on to the end marker, and through any trailer if that is missing. */
static void check_scan_end(struct pxl_libjpeg_reader *d)
{
    const uint64_t start = pxl_libjpeg_position(d);
    for (JOCTET previous = 0; !d->jpeg.unread_marker;) {
        if (d->source.bytes_in_buffer == 0)
            fill_source(&d->jpeg);
        const JOCTET byte = *d->source.next_input_byte++;
        d->source.bytes_in_buffer--;
        if (byte != 0 && byte != 0xff && previous == 0xff)
            break;
        previous = byte;
    }
    const uint64_t end =
        d->jpeg.unread_marker ? start : pxl_libjpeg_position(d) - (d->ran_out ? 0 : 2);
    if (end > start && !pxl_jpeg_are_spare(d->cursor.input, end, end - start, JPEG_EOI))
        pxl_jpeg_jump_if(pxl_fail(&d->trap.error, PIXCL_ERR_FORMAT,
                                  "bad JPEG: data is left over after the last pixel"),
                         &d->trap);
}

/* Whether the scans so far have given every bit of every coefficient. */
static bool has_all_scans(const struct jpeg_decompress_struct *jpeg)
{
    bool all = true;
    for (int c = 0; c < jpeg->num_components; c++) {
        all &= jpeg->comp_info[c].quant_table != NULL;
        for (int k = 0; jpeg->progressive_mode && k < DCTSIZE2; k++)
            all &= jpeg->coef_bits[c][k] == 0;
    }
    return all;
}

static void decode_rows(struct pxl_libjpeg_reader *d, uint8_t *rows, size_t stride, int count)
{
    if (d->jpeg.output_scanline == 0) {
        if (d->jpeg.buffered_image)
            jpeg_start_output(&d->jpeg, d->jpeg.input_scan_number);
        else
            jpeg_start_decompress(&d->jpeg);
        if (d->ran_out && !has_all_scans(&d->jpeg))
            pxl_jpeg_jump_if(pxl_truncated(&d->trap.error), &d->trap);
    }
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
    struct pxl_libjpeg_reader *d = (struct pxl_libjpeg_reader *)reader;
    if (setjmp(d->trap.jump))
        return d->ran_out ? pxl_truncated(err) : pxl_error_copy(err, &d->trap.error);
    decode_rows(d, rows, stride, count);
    return PIXCL_OK;
}

/* Whether a table was redefined after a scan had used it. */
static bool has_stale_steps(const struct jpeg_decompress_struct *jpeg)
{
    bool stale = false;
    for (const jpeg_component_info *c = jpeg->comp_info; c < jpeg->comp_info + jpeg->num_components;
         c++)
        stale |= memcmp(c->quant_table->quantval, jpeg->quant_tbl_ptrs[c->quant_tbl_no]->quantval,
                        sizeof c->quant_table->quantval) != 0;
    return stale;
}

pixcl_status pxl_libjpeg_read_scans(struct pxl_libjpeg_reader *d, jvirt_barray_ptr **arrays,
                                    pixcl_error *err)
{
    if (setjmp(d->trap.jump))
        return d->ran_out ? pxl_truncated(err) : pxl_error_copy(err, &d->trap.error);
    d->jpeg.buffered_image = TRUE;
    jpeg_start_decompress(&d->jpeg);
    while (jpeg_consume_input(&d->jpeg) != JPEG_REACHED_EOI)
        limit_scans((j_common_ptr)&d->jpeg);
    *arrays = jpeg_read_coefficients(&d->jpeg);
    if (!has_all_scans(&d->jpeg) || has_stale_steps(&d->jpeg))
        *arrays = NULL;
    return PIXCL_OK;
}

static void close_decoder(struct pxl_reader *reader)
{
    struct pxl_libjpeg_reader *d = (struct pxl_libjpeg_reader *)reader;
    jpeg_destroy_decompress(&d->jpeg);
    pxl_cursor_close(&d->cursor);
    free(d);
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

static void read_coding(const struct jpeg_decompress_struct *jpeg, struct pxl_tags *tags)
{
    pxl_tags_set_density(tags, jpeg->X_density, jpeg->Y_density, jpeg->density_unit + 1);
    tags->interlaced = jpeg->progressive_mode;
    tags->jpeg_quality = estimate_quality(jpeg->quant_tbl_ptrs[0]);
    if (jpeg->num_components >= 3) {
        tags->chroma_x = jpeg->max_h_samp_factor / jpeg->comp_info[1].h_samp_factor;
        tags->chroma_y = jpeg->max_v_samp_factor / jpeg->comp_info[1].v_samp_factor;
    }
}

static pixcl_status read_header(struct pxl_libjpeg_reader *d, int shrink, struct pxl_header *header,
                                pixcl_error *err)
{
    struct jpeg_decompress_struct *jpeg = &d->jpeg;
    if (setjmp(d->trap.jump))
        return pxl_error_copy(err, &d->trap.error);
    jpeg_create_decompress(jpeg);
    jpeg->src = &d->source;
    jpeg->progress = &d->progress;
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
    return PIXCL_OK;
}

pixcl_status pxl_libjpeg_open(const struct pxl_decoding *decoding, struct pxl_header *header,
                              struct pxl_libjpeg_reader **reader, pixcl_error *err)
{
    const uint64_t start = decoding->page ? decoding->page->offset : 0;
    struct pxl_libjpeg_reader *d = malloc(sizeof *d);
    if (!d)
        return pxl_out_of_memory(err);
    *d = (struct pxl_libjpeg_reader){
        .reader = {read_rows, close_decoder},
        .jpeg = {.client_data = d},
        .source = {.init_source = no_source_action,
                   .fill_input_buffer = fill_source,
                   .skip_input_data = skip_source,
                   .resync_to_restart = jpeg_resync_to_restart,
                   .term_source = no_source_action},
        .progress = {limit_scans},
        .cursor = {decoding->input, start},
    };
    d->jpeg.err = pxl_jpeg_trap_init(&d->trap);
    d->jpeg.err->emit_message = on_message;
    *reader = d;
    TRY(read_header(d, decoding->shrink, header, err));
    if (!decoding->only_header)
        return pxl_jpeg_check_end(decoding->input, pxl_libjpeg_position(d), err);
    read_coding(&d->jpeg, &header->tags);
    return pxl_jpeg_read_tags(decoding->input, start, header, err);
}
