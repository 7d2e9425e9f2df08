/* Reading JPEG XL's pixels. */
#include <lcms2.h>

#include "base/library.h"
#include "codecs/jxl/header.h"
#include "codecs/jxl/threads.h"
#include "codecs/whole/read.h"
#include "codecs/whole/samples.h"

#define FUNCTIONS(X)               \
    X(JxlDecoderSetParallelRunner) \
    X(JxlDecoderSkipFrames)        \
    X(JxlDecoderGetBasicInfo)      \
    X(JxlDecoderSetImageOutCallback)
PXL_LIBRARY(lib, PXL_FILE_JXL, PXL_JXL_PACKAGE, FUNCTIONS);

struct file {
    const struct pxl_input *input;
    const struct pxl_header *header;
    bool gives_linear;
    cmsHTRANSFORM transform; /* from that to the header's profile, or NULL */
    struct pxl_jxl_stream stream;
    struct pxl_jxl_threads threads;
    int next_frame;
    const struct pxl_pixels *pixels;
};

static pixcl_status open_file(void *file, const struct pxl_decoding *decoding,
                              struct pxl_header *header, pixcl_error *err)
{
    struct file *f = file;
    f->input = decoding->input;
    f->header = header;
    TRY(pxl_library_load(&lib_library, err));
    return pxl_jxl_read_header(f->input, header, &f->gives_linear, err);
}

static cmsUInt32Number floats_of(int channels)
{
    return channels < 3 ? TYPE_GRAY_FLT | EXTRA_SH(channels - 1u)
                        : TYPE_RGB_FLT | EXTRA_SH(channels - 3u);
}

/* libjxl has a profile for this too, but that one would clip what lies outside sRGB's gamut. */
static cmsHPROFILE linear_srgb(bool is_gray)
{
    static const cmsCIExyY d65 = {0.3127, 0.329, 1};
    static const cmsCIExyYTRIPLE primaries = {{0.64, 0.33, 1}, {0.3, 0.6, 1}, {0.15, 0.06, 1}};
    cmsToneCurve *line = cmsBuildGamma(NULL, 1);
    if (!line)
        return NULL;
    cmsHPROFILE profile =
        is_gray ? cmsCreateGrayProfile(&d65, line)
                : cmsCreateRGBProfile(&d65, &primaries, (cmsToneCurve *[]){line, line, line});
    cmsFreeToneCurve(line);
    return profile;
}

static pixcl_status make_transform(struct file *f, pixcl_error *err)
{
    const struct pxl_blob own = f->header->tags.icc;
    const struct pxl_layout layout = f->header->layout;
    cmsHPROFILE from = linear_srgb(layout.channels < 3);
    cmsHPROFILE to = cmsOpenProfileFromMem(own.bytes, (cmsUInt32Number)own.size);
    if (from && to)
        f->transform = cmsCreateTransform(from, floats_of(layout.channels), to,
                                          floats_of(layout.channels), INTENT_RELATIVE_COLORIMETRIC,
                                          cmsFLAGS_COPY_ALPHA | cmsFLAGS_NOCACHE);
    cmsCloseProfile(from);
    cmsCloseProfile(to);
    return f->transform ? PIXCL_OK
                        : pxl_fail(err, PIXCL_ERR_FORMAT, "its colour profile cannot be used");
}

/* Little CMS would clip before it converts, if it were to give integers. */
static void convert_run(const struct file *f, const float *from, uint8_t *to, int count)
{
    enum { PART = 256 };
    const struct pxl_layout layout = f->pixels->layout;
    for (int x = 0; x < count; x += PART) {
        float converted[4 * PART];
        const int pixels = PXL_MIN(count - x, PART), first = x * layout.channels;
        cmsDoTransform(f->transform, from + first, converted, (cmsUInt32Number)pixels);
        for (int i = 0; i < pixels * layout.channels; i++)
            pxl_put_share(to, first + i, layout.sample, converted[i]);
    }
}

static void take_run(void *file, size_t x, size_t y, size_t count, const void *pixels)
{
    const struct file *f = file;
    uint8_t *to = pxl_pixel_at(f->pixels, (int)x, (int)y);
    if (f->transform)
        convert_run(f, pixels, to, (int)count);
    else
        memcpy(to, pixels, count * pxl_pixel_size(f->pixels->layout));
}

static pixcl_status seek(struct file *f, int frame, pixcl_error *err)
{
    if (!f->stream.decoder || frame < f->next_frame) {
        TRY(pxl_jxl_start(&f->stream, f->input, JXL_DEC_FULL_IMAGE, err));
        lib.JxlDecoderSetParallelRunner(f->stream.decoder, pxl_jxl_run, &f->threads);
        f->next_frame = 0;
    }
    lib.JxlDecoderSkipFrames(f->stream.decoder, (size_t)(frame - f->next_frame));
    f->next_frame = frame + 1;
    return PIXCL_OK;
}

static pixcl_status decode(void *file, const struct pxl_whole_job *job, pixcl_error *err)
{
    struct file *f = file;
    f->threads = (struct pxl_jxl_threads){job->pool, job->threads};
    f->pixels = &job->pixels;
    TRY(f->gives_linear && !f->transform ? make_transform(f, err) : PIXCL_OK);
    TRY(seek(f, job->frame, err));
    JxlPixelFormat format = pxl_jxl_format(job->pixels.layout);
    if (f->transform)
        format.data_type = JXL_TYPE_FLOAT;
    JxlDecoderStatus event;
    TRY(pxl_jxl_next(&f->stream, &event, err));
    if (event != JXL_DEC_NEED_IMAGE_OUT_BUFFER)
        return pxl_bad_jxl(err);
    JxlBasicInfo info;
    if (lib.JxlDecoderGetBasicInfo(f->stream.decoder, &info) || info.xsize != f->header->width ||
        info.ysize != f->header->height)
        return pxl_overwritten(err);
    if (lib.JxlDecoderSetImageOutCallback(f->stream.decoder, &format, take_run, f))
        return pxl_bad_jxl(err);
    TRY(pxl_jxl_next(&f->stream, &event, err));
    return event == JXL_DEC_FULL_IMAGE ? PIXCL_OK : pxl_bad_jxl(err);
}

static void close_file(void *file)
{
    struct file *f = file;
    pxl_jxl_close(&f->stream);
    if (f->transform)
        cmsDeleteTransform(f->transform);
}

pixcl_status pxl_decode_jxl(const struct pxl_decoding *decoding, struct pxl_header *header,
                            struct pxl_reader **reader, pixcl_error *err)
{
    static const struct pxl_whole_decoder decoder = {sizeof(struct file), open_file, decode,
                                                     close_file};
    return pxl_decode_whole(&decoder, decoding, header, reader, err);
}
