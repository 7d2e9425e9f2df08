#include "codecs/gif/image.h"

#include <gif_lib.h>
#include <math.h>
#include <stdlib.h>

/* giflib writes whole files, of which only the frame is kept. */
struct stream {
    struct pxl_output *output; /* NULL before the frame and after it */
    pixcl_error error;
};

static int write_bytes(GifFileType *gif, const GifByteType *bytes, int size)
{
    struct stream *stream = gif->UserData;
    if (stream->output && stream->error.status == PIXCL_OK)
        pxl_output_write(stream->output, bytes, (size_t)size, &stream->error);
    return stream->error.status == PIXCL_OK ? size : 0;
}

static bool put_control(GifFileType *gif, const struct pxl_gif_image *image)
{
    static const int disposals[] = {[PXL_LEAVE] = DISPOSE_DO_NOT,
                                    [PXL_CLEAR] = DISPOSE_BACKGROUND,
                                    [PXL_RESTORE] = DISPOSE_PREVIOUS};
    const GraphicsControlBlock control = {
        .DisposalMode = disposals[image->disposal],
        .DelayTime = (int)lround(fmin(fmax(100 * image->delay, 0), UINT16_MAX)),
        .TransparentColor = image->clear};
    GifByteType bytes[4];
    const int size = (int)EGifGCBToExtension(&control, bytes);
    return EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, size, bytes) == GIF_OK;
}

static bool put_rows(GifFileType *gif, const struct pxl_gif_image *image, uint8_t *line)
{
    const int width = pxl_rect_width(image->rect), height = pxl_rect_height(image->rect);
    for (int i = 0; i < height; i++) {
        const int y = image->interlaced ? pxl_gif_interlaced_row(i, height) : i;
        const uint8_t *row = image->indexes + (size_t)y * (size_t)width;
        for (int x = 0; x < width; x++)
            line[x] = image->stored_as[row[x]];
        if (EGifPutLine(gif, line, width) != GIF_OK)
            return false;
    }
    return true;
}

/* The size of the screen's palette only tells giflib how short its codes may be. */
static bool put_image(GifFileType *gif, const struct pxl_gif_image *image,
                      struct pxl_output *output, uint8_t *line)
{
    GifColorType colors[PXL_MAX_COLORS] = {0};
    for (int i = 0; image->own && i < image->own->count; i++)
        memcpy(&colors[i], &image->own->colors[i], sizeof *colors);
    const ColorMapObject map = {1 << image->bits, image->bits, .Colors = colors};
    const struct pxl_rect rect = image->rect;
    if (EGifPutScreenDesc(gif, rect.x1, rect.y1, 8, 0, &map) != GIF_OK)
        return false;
    ((struct stream *)gif->UserData)->output = output;
    return put_control(gif, image) &&
           EGifPutImageDesc(gif, rect.x0, rect.y0, pxl_rect_width(rect), pxl_rect_height(rect),
                            image->interlaced, image->own ? &map : NULL) == GIF_OK &&
           put_rows(gif, image, line);
}

pixcl_status pxl_gif_write_image(const struct pxl_gif_image *image, struct pxl_output *output,
                                 pixcl_error *err)
{
    struct stream stream = {0};
    uint8_t *line = malloc((size_t)pxl_rect_width(image->rect));
    GifFileType *gif = line ? EGifOpen(&stream, write_bytes, NULL) : NULL;
    const bool is_written = gif && put_image(gif, image, output, line);
    stream.output = NULL;
    if (gif)
        EGifCloseFile(gif, NULL);
    free(line);
    TRY(pxl_error_copy(err, &stream.error));
    return is_written ? PIXCL_OK : pxl_out_of_memory(err);
}
