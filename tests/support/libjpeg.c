#include "support/libjpeg.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

static void give_own_tables(struct jpeg_compress_struct *jpeg, uint32_t seed)
{
    for (int c = 0; c < jpeg->num_components; c++) {
        unsigned steps[DCTSIZE2];
        const unsigned most = 2u << seed % 9; /* past 255 they take 16 bits */
        for (int i = 0; i < DCTSIZE2; i++) {
            seed = seed * 1664525 + 1013904223;
            steps[i] = 1 + (seed >> 16) % most;
        }
        jpeg_add_quant_table(jpeg, c, steps, 100, FALSE);
        jpeg->comp_info[c].quant_tbl_no = c;
        jpeg->comp_info[c].dc_tbl_no = jpeg->comp_info[c].ac_tbl_no = 3 - c;
    }
    jpeg->optimize_coding = TRUE;
}

struct file libjpeg_encode(const struct raster *raster, const struct jpeg_recipe *recipe)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = (JDIMENSION)raster->width;
    jpeg.image_height = (JDIMENSION)raster->height;
    jpeg.input_components = raster->channels;
    jpeg.in_color_space = raster->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, recipe->quality, TRUE);
    jpeg.comp_info->h_samp_factor = recipe->across;
    jpeg.comp_info->v_samp_factor = recipe->down;
    jpeg.optimize_coding = recipe->optimize;
    jpeg.restart_interval = recipe->interval;
    if (recipe->table_seed)
        give_own_tables(&jpeg, recipe->table_seed);
    if (recipe->progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t y = 0; y < jpeg.image_height; y++)
        jpeg_write_scanlines(
            &jpeg, &(JSAMPROW){raster->bytes + y * jpeg.image_width * (size_t)raster->channels}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (struct file){bytes, size};
}

static void leave(j_common_ptr jpeg)
{
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

static void keep_quiet(j_common_ptr jpeg)
{
    (void)jpeg;
}

static bool decode(struct jpeg_decompress_struct *jpeg, struct file file, int shrink,
                   struct raster *raster)
{
    if (setjmp(*(jmp_buf *)jpeg->client_data))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file.bytes, file.size);
    jpeg_read_header(jpeg, TRUE);
    jpeg->scale_denom = (unsigned)shrink;
    jpeg_start_decompress(jpeg);
    *raster =
        (struct raster){(int)jpeg->output_width, (int)jpeg->output_height, jpeg->output_components};
    raster->bytes = malloc(raster_size(raster));
    for (size_t y = 0; y < jpeg->output_height; y++)
        jpeg_read_scanlines(
            jpeg, &(JSAMPROW){raster->bytes + y * jpeg->output_width * (size_t)raster->channels},
            1);
    return true;
}

struct raster libjpeg_decode(struct file file, int shrink, bool *warned)
{
    jmp_buf jump;
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &jump};
    errors.error_exit = leave;
    errors.output_message = keep_quiet;
    struct raster raster = {0};
    if (!decode(&jpeg, file, shrink, &raster)) {
        free(raster.bytes);
        raster.bytes = NULL;
    }
    *warned = errors.num_warnings > 0;
    jpeg_destroy_decompress(&jpeg);
    return raster;
}
