/* pixcl's own JPEG coders against libjpeg. */
#include <stdlib.h>

#include "codecs/jpeg/device.h"
#include "codecs/jpeg/libjpeg_write.h"
#include "codecs/source.h"
#include "engine/render.h"
#include "ops/files/load.h"
#include "selftest/selftest.h"

/* Ragged, and with more spans and blocks than one work-group has. */
enum { WIDTH = 549, HEIGHT = 197 };

static const struct sample {
    const char *name;
    int channels, across, down, quality, shrink;
    unsigned interval; /* between the restart markers of the file to decode */
} samples[] = {
    {"JPEG, 4:2:0", 3, 2, 2, 90, 1, 0},
    {"JPEG, 4:2:0 at a quarter", 3, 2, 2, 40, 4, 7},
    {"JPEG, 4:2:2", 3, 2, 1, 15, 1, 1},
    {"JPEG, 4:4:0 at a half", 3, 1, 2, 75, 2, 0},
    {"JPEG, 4:4:4 at an eighth", 3, 1, 1, 100, 8, 69},
    {"JPEG, grey", 1, 1, 1, 85, 1, 0},
};

struct test {
    pixcl_context *context;
    const struct sample *sample;
    struct pxl_builder b;
    pxl_picture picture;
    struct pxl_jpeg_settings settings;
    struct pxl_tags tags;
    const char *fault;
};

static struct pxl_encoding encoding_to(struct test *test, struct pxl_output *output)
{
    const struct pxl_cpu *cpu = &test->context->cpu;
    return (struct pxl_encoding){output,
                                 WIDTH,
                                 HEIGHT,
                                 {PXL_U8, test->sample->channels},
                                 .tags = &test->tags,
                                 .settings = &test->settings,
                                 cpu->pool,
                                 pxl_context_share(test->context),
                                 cpu->isa};
}

static pixcl_status encode_by_library(struct test *test, unsigned interval,
                                      struct pxl_output *output)
{
    const struct pxl_encoding encoding = encoding_to(test, output);
    const struct pxl_pixels *pixels = &test->picture.ch[PXL_R].node->source->pixels;
    struct pxl_libjpeg_writer *library = NULL;
    if (pxl_libjpeg_create(&encoding, &library, &test->b.error) == PIXCL_OK) {
        library->jpeg.restart_interval = interval;
        library->base.writer.write(&library->base.writer, pixels->data, pixels->stride, HEIGHT,
                                   &test->b.error);
    }
    if (library)
        library->base.close(&library->base);
    return test->b.error.status;
}

static void check_encoding(struct test *test)
{
    struct pxl_output got = PXL_OUTPUT_TO_MEMORY, wanted = PXL_OUTPUT_TO_MEMORY;
    const struct pxl_encoding encoding = encoding_to(test, &got);
    const struct pxl_goal goal =
        pxl_picture_goal(&test->b, test->picture, pxl_layout_format(encoding.layout));
    struct pxl_encoder *encoder = NULL;
    if (!pxl_failed(&test->b) && encode_by_library(test, 0, &wanted) == PIXCL_OK &&
        pxl_encode_jpeg(&encoding, &encoder, &test->b.error) == PIXCL_OK) {
        struct pxl_sink sink = pxl_writer_sink(&encoder->writer);
        if (pxl_render(test->context, &goal, &sink, &test->b.error) == PIXCL_OK &&
            (got.length != wanted.length || memcmp(got.bytes, wanted.bytes, got.length) != 0))
            test->fault = "the encoded bytes are not libjpeg's";
    }
    if (encoder)
        encoder->close(encoder);
    pxl_output_close(&got);
    pxl_output_close(&wanted);
}

static void compare_samples(struct test *test, struct pxl_file *file)
{
    struct pxl_builder *b = &test->b;
    struct pxl_pixels got = file->source.pixels;
    got.stride = (size_t)got.rect.x1 * (size_t)got.layout.channels;
    const size_t size = got.stride * (size_t)got.rect.y1;
    got.data = PXL_SCRATCH(b, uint8_t, 2 * size);
    const struct pxl_goal goal =
        pxl_picture_goal(b, pxl_file_picture(b, file), pxl_layout_format(got.layout));
    /* With no job's request, a file's rows come from libjpeg. */
    struct pxl_reader *library;
    if (pxl_failed(b) || pxl_file_read(file, NULL, &library, &b->error) != PIXCL_OK)
        return;
    if (library->read(library, got.data + size, got.stride, got.rect.y1, &b->error) == PIXCL_OK &&
        pxl_render_into(test->context, &goal, &got, NULL, &b->error) == PIXCL_OK &&
        memcmp(got.data, got.data + size, size) != 0)
        test->fault = "the decoded samples are not libjpeg's";
    library->close(library);
}

static void check_decoding(struct test *test)
{
    struct pxl_output bytes = PXL_OUTPUT_TO_MEMORY;
    if (!pxl_failed(&test->b) &&
        encode_by_library(test, test->sample->interval, &bytes) == PIXCL_OK) {
        const pxl_picture loaded = pxl_load_bytes(&test->b, bytes.bytes, bytes.length);
        struct pxl_file *file =
            pxl_failed(&test->b)
                ? NULL
                : pxl_file_shrunk(&test->b, pxl_file_behind(&loaded), test->sample->shrink);
        if (file)
            compare_samples(test, file);
        if (!test->fault && test->sample == samples && test->context->accelerator.session &&
            !pxl_loads_as_cpu(&test->b, test->context,
                              (struct pxl_blob){bytes.bytes, bytes.length}))
            test->fault = "a batch is not the CPU's";
    }
    pxl_output_close(&bytes);
}

/* The host would then give the right samples, and hide the fault. */
static void hear_doubt(void *user, pixcl_topic topic, const char *message, double seconds)
{
    (void)topic, (void)seconds;
    if (strcmp(message, PXL_JPEG_DOUBTED) == 0)
        ((struct test *)user)->fault = "a sound file looks damaged to it";
}

pixcl_status pxl_check_jpeg(pixcl_context *context, struct pxl_reporter reporter,
                            struct pxl_verdict *verdict, pixcl_error *err)
{
    for (const struct sample *s = samples; s < samples + COUNT(samples); s++) {
        /* Chroma that is not halved stays so only at the file's own quality. */
        struct test test = {
            context,
            s,
            {.max_pixels = WIDTH * HEIGHT},
            .settings = {0, true},
            {.jpeg_quality = s->quality, .chroma_x = s->across, .chroma_y = s->down}};
        test.picture =
            pxl_test_picture(&test.b, WIDTH, HEIGHT, (struct pxl_layout){PXL_U8, s->channels});
        context->callbacks.log = (struct pxl_log){PIXCL_LOG_EXPLAIN, hear_doubt, &test};
        check_encoding(&test);
        check_decoding(&test);
        context->callbacks.log = (struct pxl_log){0};
        TRY(pxl_builder_finish(&test.b, err));
        if (test.fault)
            pxl_verdict_add(verdict, PXL_PRIMITIVE_CODEC, s->name, test.fault);
        if (reporter.report)
            reporter.report(reporter.user, s->name, test.fault);
    }
    return PIXCL_OK;
}
