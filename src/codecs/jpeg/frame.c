#include "codecs/jpeg/frame.h"

const uint8_t pxl_jpeg_zigzag[PXL_JPEG_BLOCK] = PXL_JPEG_ZIGZAG;

/* Grey, or luma with up to twice the samples of chroma each way. */
static bool take_sampling(struct pxl_jpeg_frame *frame, J_COLOR_SPACE space,
                          const jpeg_component_info *components)
{
    const bool is_gray = space == JCS_GRAYSCALE;
    if (!is_gray && space != JCS_YCbCr)
        return false;
    frame->channels = is_gray ? 1 : 3;
    frame->across = is_gray ? 1 : components->h_samp_factor;
    frame->down = is_gray ? 1 : components->v_samp_factor;
    frame->blocks = frame->across * frame->down + frame->channels - 1;
    for (int c = 1; c < frame->channels; c++)
        if (components[c].h_samp_factor != 1 || components[c].v_samp_factor != 1)
            return false;
    return frame->across <= 2 && frame->down <= 2;
}

static void take_size(struct pxl_jpeg_frame *frame, int width, int height, int shrink)
{
    frame->width = pxl_ceil_div(width, shrink);
    frame->height = pxl_ceil_div(height, shrink);
    frame->columns = pxl_ceil_div(width, 8 * frame->across);
    frame->rows = pxl_ceil_div(height, 8 * frame->down);
    frame->luma_side = 8 / shrink;

    /* Chroma that is halved both ways is shrunk by less, and then needs no enlarging. */
    const bool shrinks_less = shrink > 1 && frame->across == 2 && frame->down == 2;
    frame->chroma_side = frame->luma_side << shrinks_less;
    frame->halved_x = frame->across == 2 && !shrinks_less;
    frame->halved_y = frame->down == 2 && !shrinks_less;
    frame->chroma_width = pxl_ceil_div(frame->width, 1 << frame->halved_x);
    frame->chroma_height = pxl_ceil_div(frame->height, 1 << frame->halved_y);
    frame->smooth = frame->luma_side > 1 && (!frame->halved_x || frame->chroma_width > 2);
}

static bool take_steps(struct pxl_jpeg_frame *frame, const jpeg_component_info *components,
                       JQUANT_TBL *const tables[NUM_QUANT_TBLS])
{
    for (int c = 0; c < frame->channels; c++) {
        const unsigned number = (unsigned)components[c].quant_tbl_no;
        const JQUANT_TBL *table = number < NUM_QUANT_TBLS ? tables[number] : NULL;
        if (!table)
            return false;
        for (int i = 0; i < PXL_JPEG_BLOCK; i++)
            frame->steps[c][i] = table->quantval[i];
    }
    return true;
}

bool pxl_jpeg_frame_to_read(const struct jpeg_decompress_struct *jpeg, struct pxl_jpeg_frame *frame)
{
    *frame = (struct pxl_jpeg_frame){0};
    if (jpeg->data_precision != 8 || !take_sampling(frame, jpeg->jpeg_color_space, jpeg->comp_info))
        return false;
    take_size(frame, (int)jpeg->image_width, (int)jpeg->image_height, (int)jpeg->scale_denom);
    return take_steps(frame, jpeg->comp_info, jpeg->quant_tbl_ptrs);
}

bool pxl_jpeg_frame_to_write(const struct jpeg_compress_struct *jpeg, struct pxl_jpeg_frame *frame)
{
    *frame = (struct pxl_jpeg_frame){0};
    if (jpeg->scan_info || jpeg->arith_code || jpeg->restart_interval ||
        !take_sampling(frame, jpeg->jpeg_color_space, jpeg->comp_info))
        return false;
    take_size(frame, (int)jpeg->image_width, (int)jpeg->image_height, 1);
    return take_steps(frame, jpeg->comp_info, jpeg->quant_tbl_ptrs);
}

struct pxl_rect pxl_jpeg_mcus_for(const struct pxl_jpeg_frame *frame, struct pxl_rect pixels)
{
    if (pxl_rect_empty(pixels))
        return (struct pxl_rect){0};
    const int width = frame->across * frame->luma_side, height = frame->down * frame->luma_side;
    pixels =
        pxl_rect_grow(pixels, frame->halved_x & frame->smooth, frame->halved_y & frame->smooth);
    return (struct pxl_rect){PXL_MAX(pixels.x0, 0) / width, PXL_MAX(pixels.y0, 0) / height,
                             PXL_MIN(pxl_ceil_div(pixels.x1, width), frame->columns),
                             PXL_MIN(pxl_ceil_div(pixels.y1, height), frame->rows)};
}

void pxl_jpeg_invert_steps(const struct pxl_jpeg_frame *frame, float inverses[2][PXL_JPEG_BLOCK])
{
    for (int c = 0; c < PXL_MIN(frame->channels, 2); c++)
        for (int i = 0; i < PXL_JPEG_BLOCK; i++)
            inverses[c][i] = (1 + 0x1p-18f) / (float)(8 * frame->steps[c][i]);
}
