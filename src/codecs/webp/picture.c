#include "codecs/webp/picture.h"

#include "base/cancel.h"

enum { DEFAULT_QUALITY = 75, PASSES_AT_A_TARGET = 6 };

#define other_version(err) \
    pxl_fail(err, PIXCL_ERR_FORMAT, "libwebp is not the version that pixcl was built for")

static void copy_settings(const struct pxl_webp_settings *settings, WebPConfig *config)
{
    config->method = settings->method;
    config->near_lossless = settings->near_lossless;
    config->image_hint = (WebPImageHint)settings->image_hint;
    config->target_size = settings->target_size;
    config->target_PSNR = (float)settings->target_psnr;
    config->alpha_quality = settings->alpha_quality;
    config->alpha_compression = settings->alpha_compression;
    config->alpha_filtering = settings->alpha_filtering;
    config->use_sharp_yuv = settings->use_sharp_yuv;
    config->autofilter = settings->auto_filter;
    config->filter_strength = settings->filter_strength;
    config->filter_sharpness = settings->filter_sharpness;
    config->filter_type = settings->filter_type;
    config->sns_strength = settings->sns_strength;
    config->segments = settings->segments;
    config->preprocessing = settings->preprocessing;
    config->partitions = settings->partitions;
    config->partition_limit = settings->partition_limit;
    config->emulate_jpeg_size = settings->emulate_jpeg_size;
    config->low_memory = settings->low_memory;
    config->thread_level = settings->thread_level;
}

pixcl_status pxl_webp_configure(const struct pxl_encoding *encoding, WebPConfig *config,
                                pixcl_error *err)
{
    const struct pxl_webp_settings *settings = encoding->settings;
    if (!WebPConfigInit(config))
        return other_version(err);
    copy_settings(settings, config);
    const bool has_target = settings->target_size || settings->target_psnr > 0;
    const bool keeps_all =
        has_target && !settings->quality
            ? settings->compress == PXL_COMPRESS_LOSSLESS
            : pxl_wants_lossless(encoding, settings->quality, settings->compress);
    config->lossless = settings->lossless ? settings->lossless == PXL_ON : keeps_all;
    config->exact = settings->exact ? settings->exact == PXL_ON : keeps_all && !settings->lossless;
    config->pass = settings->pass ? settings->pass : has_target ? PASSES_AT_A_TARGET : 1;
    /* Without loss, libwebp's quality is an effort, of which the highest gains little. */
    const bool is_usual = !settings->quality || (config->lossless && settings->quality == 100);
    config->quality = (float)(is_usual ? DEFAULT_QUALITY : settings->quality);
    return PIXCL_OK;
}

static int goes_on(int percent, const WebPPicture *picture)
{
    (void)percent, (void)picture;
    return !pxl_is_cancelled();
}

pixcl_status pxl_webp_allocate(struct pxl_webp_picture *picture, int width, int height,
                               pixcl_error *err)
{
    WebPPicture *pixels = &picture->pixels;
    if (!WebPPictureInit(pixels))
        return other_version(err);
    pixels->use_argb = 1;
    pixels->width = width;
    pixels->height = height;
    pixels->progress_hook = goes_on;
    pixels->writer = WebPMemoryWrite;
    pixels->custom_ptr = &picture->file;
    return WebPPictureAlloc(pixels) ? PIXCL_OK : pxl_out_of_memory(err);
}

void pxl_webp_compress(struct pxl_webp_picture *picture, const WebPConfig *config)
{
    if (!WebPEncode(config, &picture->pixels))
        WebPMemoryWriterClear(&picture->file);
}

pixcl_status pxl_webp_check(const struct pxl_webp_picture *picture, pixcl_error *err)
{
    if (picture->file.size)
        return PIXCL_OK;
    TRY(pxl_check_cancelled(err));
    const WebPEncodingError code = picture->pixels.error_code;
    if (code == VP8_ENC_ERROR_PARTITION0_OVERFLOW || code == VP8_ENC_ERROR_PARTITION_OVERFLOW ||
        code == VP8_ENC_ERROR_FILE_TOO_BIG)
        return pxl_fail(err, PIXCL_ERR_LIMIT,
                        "the picture is past WebP's limits; lower its size or the quality");
    return pxl_out_of_memory(err);
}

void pxl_webp_free(struct pxl_webp_picture *picture)
{
    WebPMemoryWriterClear(&picture->file);
    WebPPictureFree(&picture->pixels);
}
