/* Planar pixels, as sources and as sinks, against interleaved ones. */
#include "engine/image.h"
#include "engine/render.h"
#include "support/support.h"

enum { WIDTH = 67, HEIGHT = 41, PADDING = 8 };

static struct pxl_pixels new_pixels(struct pxl_layout layout, bool planar)
{
    const size_t stride = WIDTH * (planar ? layout.sample : pxl_pixel_size(layout)) + PADDING;
    return (struct pxl_pixels){test_memory((size_t)layout.channels * HEIGHT, stride), stride,
                               layout, pxl_rect_sized(WIDTH, HEIGHT),
                               .plane_stride = planar ? HEIGHT * stride : 0};
}

static uint8_t *sample_at(const struct pxl_pixels *pixels, int index)
{
    const size_t channels = (size_t)pixels->layout.channels, size = pixels->layout.sample;
    const size_t c = index % channels, x = index / channels % WIDTH, y = index / channels / WIDTH;
    return pixels->data + y * pixels->stride +
           (pixels->plane_stride ? c * pixels->plane_stride + x * size : (x * channels + c) * size);
}

static pixcl_status render(pixcl_context *context, const char *step, const struct pxl_pixels *from,
                           const struct pxl_pixels *to)
{
    const pixcl_format format = pxl_layout_format(from->layout);
    struct pxl_builder b = pxl_context_builder(context);
    struct pxl_source *source = pxl_source_wrap(*from);
    pixcl_image *in, *out;
    expect_ok(pxl_image_finish(context, &b, pxl_picture_of(&b, source, format), &in, &err));
    expect_ok(pixcl_apply(in, step, NULL, 0, &out, &err));
    b = pxl_context_builder(context);
    const struct pxl_goal goal = pxl_picture_goal(&b, out->picture, format);
    const pixcl_status status = pxl_render_into(context, &goal, to, NULL, NULL);
    pxl_builder_finish(&b, NULL);
    pixcl_image_release(out);
    pixcl_image_release(in);
    pxl_source_release(source);
    return status;
}

static void check(struct pxl_layout layout, const char *step)
{
    const int count = WIDTH * HEIGHT * layout.channels;
    const struct pxl_pixels from[] = {new_pixels(layout, false), new_pixels(layout, true)};
    uint64_t seed = 1;
    for (int i = 0; i < count; i++)
        for (size_t byte = 0; byte < layout.sample; byte++)
            sample_at(&from[0], i)[byte] = sample_at(&from[1], i)[byte] =
                (uint8_t)(next_random(&seed) * (byte == 3 ? 63 : 256));
    const struct pxl_pixels want = new_pixels(layout, false);
    assert_int_equal(render(test_context(0), step, &from[0], &want), PIXCL_OK);
    for (int context = 0; context < test_context_count(); context++) {
        const struct pxl_pixels got = new_pixels(layout, true);
        assert_int_equal(render(test_context(context), step, &from[1], &got), PIXCL_OK);
        for (int i = 0; i < count; i++)
            assert_memory_equal(sample_at(&got, i), sample_at(&want, i), layout.sample);
    }
}

static void planes_give_the_same_samples(void **state)
{
    (void)state;
    check((struct pxl_layout){PXL_U8, 4}, "blur");
    check((struct pxl_layout){PXL_U8, 3}, "flop");
    check((struct pxl_layout){PXL_U16, 2}, "negate");
    check((struct pxl_layout){PXL_F32, 3}, "blur");
}

static void any_two_planes_may_overlap(void **state)
{
    (void)state;
    const struct pxl_pixels all = new_pixels((struct pxl_layout){PXL_U8, 4}, true);
    struct pxl_pixels from = all, to = all;
    from.layout.channels = to.layout.channels = 2;
    to.data += all.plane_stride;
    assert_int_equal(render(test_context(0), "negate", &from, &to), PIXCL_ERR_ARGUMENT);
    to.data += all.plane_stride;
    assert_int_equal(render(test_context(0), "negate", &from, &to), PIXCL_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(planes_give_the_same_samples),
                                       cmocka_unit_test(any_two_planes_may_overlap)};
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
