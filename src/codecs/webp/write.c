/* Writing a still WebP. */
#include <stdlib.h>
#include <webp/mux.h>

#include "base/bytes.h"
#include "codecs/webp/picture.h"

struct encoder {
    struct pxl_encoder base;
    const struct pxl_encoding *encoding;
    WebPConfig config;
    struct pxl_webp_picture picture;
    WebPMux *mux;
    WebPData file;
    int next_row;
};

static bool assemble(struct encoder *e)
{
    e->mux = WebPMuxNew();
    const WebPData bare = {e->picture.file.mem, e->picture.file.size};
    bool done = e->mux && WebPMuxSetImage(e->mux, &bare, 0) == WEBP_MUX_OK;
    for (int i = 0; done && i < COUNT(pxl_webp_tags); i++) {
        const struct pxl_blob blob = pxl_webp_tag(e->encoding->tags, i);
        done = !blob.size || WebPMuxSetChunk(e->mux, pxl_webp_tags[i].name,
                                             &(WebPData){blob.bytes, blob.size}, 0) == WEBP_MUX_OK;
    }
    return done && WebPMuxAssemble(e->mux, &e->file) == WEBP_MUX_OK;
}

static pixcl_status finish(struct encoder *e, pixcl_error *err)
{
    pxl_webp_compress(&e->picture, &e->config);
    TRY(pxl_webp_check(&e->picture, err));
    return assemble(e) ? pxl_output_write(e->encoding->output, e->file.bytes, e->file.size, err)
                       : pxl_out_of_memory(err);
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    const WebPPicture *picture = &e->picture.pixels;
    const int channels = e->encoding->layout.channels;
    for (int y = 0; y < count; y++, rows += stride) {
        uint32_t *argb = picture->argb + (size_t)e->next_row++ * (size_t)picture->argb_stride;
        const uint8_t *pixel = rows;
        for (int x = 0; x < picture->width; x++, pixel += channels)
            argb[x] = (uint32_t)(channels == 4 ? pixel[3] : UINT8_MAX) << 24 |
                      pxl_get_number(pixel, 3, true);
    }
    return e->next_row == picture->height ? finish(e, err) : PIXCL_OK;
}

static void close_encoder(struct pxl_encoder *encoder)
{
    struct encoder *e = (struct encoder *)encoder;
    WebPDataClear(&e->file);
    WebPMuxDelete(e->mux);
    pxl_webp_free(&e->picture);
    free(e);
}

pixcl_status pxl_encode_webp(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                             pixcl_error *err)
{
    struct encoder *e = malloc(sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    *e = (struct encoder){{{write_rows}, close_encoder}, encoding};
    *encoder = &e->base;
    TRY(pxl_webp_configure(encoding, &e->config, err));
    return pxl_webp_allocate(&e->picture, encoding->width, encoding->height, err);
}
