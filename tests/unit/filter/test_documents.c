/* Reading SVG and CSS filters: each is checked against a plainer way to say the same. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/filters.h"

#define SVG "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink'>"
#define WIDE "<filter x='-9' y='-9' width='19' height='19' color-interpolation-filters='sRGB'>"
#define NOTHING "<feFlood flood-opacity='0'/>"
#define UNCHANGED "<feOffset/>"

static void expect_all_same(const char *const pairs[][2], int count)
{
    for (int i = 0; i < count; i++)
        expect_same_filter(plain_filter("%s", pairs[i][0]), plain_filter("%s", pairs[i][1]));
}

static void expect_pixel(const struct picture *picture, int x, int y, const double want[4])
{
    for (int c = 0; c < 4; c++)
        assert_float_equal(pixel_at(picture, x, y)[c], want[c], 1e-5);
}

static void bad_attributes_take_their_defaults(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"<feOffset dx='20%' dy='3px'/>", UNCHANGED},
        {"<feDropShadow stdDeviation='1 2 3' dx=''/>", "<feDropShadow/>"},
        {"<feFlood flood-opacity='half' x='left'/>", "<feFlood/>"},
        {"<feBlend mode='Multiply'/>", "<feBlend/>"},
        {"<feColorMatrix values='1 2 3'/>", UNCHANGED},
        {"<feGaussianBlur stdDeviation='-1 3'/>", UNCHANGED},
        {"<feMorphology radius='2 -1'/>", UNCHANGED},
        {"<feComponentTransfer><feFuncR type='table'/></feComponentTransfer>", UNCHANGED},
        {"<feTurbulence baseFrequency='-1 .1'/>", NOTHING},
        {"<feConvolveMatrix order='-1' kernelMatrix='1'/>", NOTHING},
        {"<feConvolveMatrix order='1' kernelMatrix='1' targetY='1'/>", NOTHING},
        {"<feDiffuseLighting azimuth='3'/>", NOTHING},
        {"<feImage/>", NOTHING},
        {"<feMerge/>", NOTHING},
        {"<desc/>", NOTHING},
    };
    expect_all_same(pairs, COUNT(pairs));
}

static void inputs_and_subregions_are_wired(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"<feOffset dx='1' result='a'/><feOffset dx='2' result='a'/><feFlood/><feOffset in='a'/>",
         "<feOffset dx='3'/>"},
        {"<feOffset dx='1'/><feOffset in='later' dx='1' result='later'/>", "<feOffset dx='2'/>"},
        {"<feOffset in='BackgroundImage'/>", NOTHING},
        {"<feFlood x='2' width='3' result='a'/><feFlood x='9' width='1'/>"
         "<feComposite in2='a' operator='arithmetic' k4='1'/>",
         "<feFlood flood-color='white' x='2' width='8'/>"},
        {"<feFlood x='.125in' y='10%' width='1em' height='2.5'/>",
         "<feFlood x='12' y='3' width='16' height='3'/>"},
        {"<feDropShadow dx='3' dy='-2' stdDeviation='2.2' flood-color='teal' flood-opacity='.6'/>",
         "<feDropShadow dx='3' dy='-2' stdDeviation='2.2' style='flood-color:#00808099'/>"},
    };
    expect_all_same(pairs, COUNT(pairs));
    expect_same_filter(
        WIDE "<feDropShadow dx='3' stdDeviation='2.2' flood-color='teal'/></filter>",
        WIDE "<feGaussianBlur in='SourceAlpha' stdDeviation='2.2'/>"
             "<feOffset dx='3' dy='2' result='blur'/><feFlood flood-color='teal'/>"
             "<feComposite in2='blur' operator='in'/>"
             "<feMerge><feMergeNode/><feMergeNode in='SourceGraphic'/></feMerge></filter>");
}

static void primitives_work_in_linear_light_by_default(void **state)
{
    (void)state;
    const struct picture in = filter_source();
    const char *format = "<g%s><filter><feFlood flood-color='#fff'/><feComponentTransfer>"
                         "<feFuncR type='linear' slope='.5'/></feComponentTransfer></filter></g>";
    for (int linear = 0; linear < 2; linear++) {
        char document[256];
        snprintf(document, sizeof document, format,
                 linear ? "" : " style='color-interpolation-filters:sRGB'");
        const struct picture got = filter_on_cpu(&in, document);
        expect_pixel(&got, 0, 0, (double[]){linear ? 0.735357 : 0.5, 1, 1, 1});
    }
}

static void filters_inherit_through_links(void **state)
{
    (void)state;
    expect_same_filter(SVG "<filter xlink:href='#b' width='.5'/><filter id='b' href='#c' x='.25'/>"
                           "<filter id='c' href='#b' x='0' primitiveUnits='objectBoundingBox'>"
                           "<feOffset dx='.1'/></filter></svg>",
                       "<filter x='.25' width='.5'><feOffset dx='4'/></filter>");
    expect_same_filter(
        SVG "<filter href='#b'><feFlood/></filter><filter id='b'><feTile/></filter></svg>",
        "<filter href='#dangling'><feFlood/></filter>");
}

static void results_beyond_the_edge_are_pulled_in(void **state)
{
    (void)state;
    expect_same_filter(WIDE "<feOffset dx='-200' dy='90'/><feOffset dx='200' dy='-90'/></filter>",
                       plain_filter(UNCHANGED));
    expect_same_filter(
        "<filter x='-1e30' y='-1e9' width='1e40' height='2e9'><feFlood flood-color='tan'/>"
        "<feGaussianBlur stdDeviation='3'/><feOffset dx='1e6'/></filter>",
        plain_filter("<feFlood flood-color='tan'/>"));
}

static void the_source_is_clipped_to_the_region(void **state)
{
    (void)state;
    expect_same_filter("<filter x='.5' y='0' width='.5' height='1'><feOffset dx='5'/></filter>",
                       plain_filter("<feOffset x='20' width='20'/><feOffset x='20' dx='5'/>"));
}

static void regions_round_outwards_but_not_by_an_error(void **state)
{
    (void)state;
    const struct picture in = new_picture(200, 2, true);
    const struct picture got = APPLY_ON_CPU(
        &in, "svg_filter", {{"text", "<filter><feFlood/></filter>"}, {"bbox", "20,0,160,1"}});
    for (int x = 0; x < in.width; x++)
        assert_true(pixel_at(&got, x, 1)[3] == (x >= 4 && x < 196));
}

static void the_scale_applies_to_every_length(void **state)
{
    (void)state;
    const struct picture in = filter_source();
    const char *primitives = "<feTurbulence baseFrequency='%g' x='%d'/><feDropShadow dx='%d' "
                             "dy='0' stdDeviation='%d'/><feMorphology radius='%d'/>";
    char small[256];
    snprintf(small, sizeof small, primitives, 0.2, 3, 2, 1, 1);
    const struct picture got =
        APPLY_ON_CPU(&in, "svg_filter", {{"text", plain_filter("%s", small)}, {"scale", "2"}});
    const struct picture want = filter_on_cpu(&in, plain_filter(primitives, 0.1, 6, 4, 2, 2));
    expect_close(&got, &want, 0, "a scale of 2");
}

/* Only what reaches the output is built, so a larger canvas takes other routes to each pixel. */
static void random_filters_do_not_depend_on_the_canvas(void **state)
{
    (void)state;
    static const char *const primitives[] = {
        "feOffset dx='-13' dy='7.5'",
        "feGaussianBlur stdDeviation='3 1'",
        "feGaussianBlur stdDeviation='2' edgeMode='duplicate'",
        "feMorphology operator='dilate' radius='9 2'",
        "feMorphology radius='1 5'",
        "feConvolveMatrix order='2' kernelMatrix='1 2 3 4' edgeMode='wrap' kernelUnitLength='30'",
        "feTile",
        "feFlood flood-color='#8ac8'",
        "feTurbulence baseFrequency='.1'",
        "feDropShadow dx='17'",
        "feComposite in2='SourceGraphic' operator='xor'",
        "feComposite in2='r' operator='out'",
        "feBlend in2='r' mode='screen'",
        "feDisplacementMap in2='SourceAlpha' scale='33'",
        "feDiffuseLighting",
    };
    static const char *const extras[] = {"", "", "result='r'", "x='-15' width='40'",
                                         "y='20' height='22'"};
    const struct picture in = filter_source(), cropped = filter_source();
    uint64_t seed = 5;
    for (int round = 0; round < 150; round++) {
        char document[1024];
        char *end = stpcpy(document, "<filter x='-.5' y='-1' width='2' height='3'>");
        for (int i = 0; i < 4; i++) {
            const char *primitive = primitives[(int)(next_random(&seed) * COUNT(primitives))];
            end += sprintf(end, "<%s %s><fePointLight z='30'/></%.*s>", primitive,
                           extras[(int)(next_random(&seed) * COUNT(extras))],
                           (int)strcspn(primitive, " "), primitive);
        }
        stpcpy(end, "</filter>");
        const struct picture whole =
            APPLY_ON_CPU(&in, "svg_filter", {{"text", document}, {"canvas", "region"}});
        assert_true(whole.width == 80 && whole.height == 90);
        for (int i = 0; i < in.width * in.height; i++)
            memcpy(cropped.pixels[i], pixel_at(&whole, 20 + i % in.width, 30 + i / in.width),
                   sizeof *cropped.pixels);
        const struct picture got = filter_on_cpu(&in, document);
        expect_close(&got, &cropped, 1e-4, document);
    }
}

static void css_functions_are_their_primitives(void **state)
{
    (void)state;
#define LINEAR(channel, slope, intercept) \
    "<feFunc" channel " type='linear' slope='" slope "' intercept='" intercept "'/>"
#define COLORS(slope, intercept)                                                        \
    "<feComponentTransfer>" LINEAR("R", slope, intercept) LINEAR("G", slope, intercept) \
        LINEAR("B", slope, intercept) "</feComponentTransfer>"
    static const char *const pairs[][2] = {
        {" NONE ", UNCHANGED},
        {"blur() hue-rotate()hue-rotate(0) /* */ opacity(250%) brightness()", UNCHANGED},
        {"Blur( 0.03125IN )", "<feGaussianBlur stdDeviation='3'/>"},
        {"brightness(300%) contrast(.5)", COLORS("3", "0") COLORS(".5", ".25")},
        {"invert(.25)", COLORS(".5", ".25")},
        {"opacity(.3)", "<feComponentTransfer>" LINEAR("A", ".3", "0") "</feComponentTransfer>"},
        {"saturate(4)", "<feColorMatrix type='saturate' values='4'/>"},
        {"hue-rotate(-100grad)", "<feColorMatrix type='hueRotate' values='270'/>"},
        {"sepia(7)", "<feColorMatrix values='.393 .769 .189 0 0 .349 .686 .168 0 0 "
                     ".272 .534 .131 0 0 0 0 0 1 0'/>"},
        {"grayscale(50%)", "<feColorMatrix values='.6063 .3576 .0361 0 0 .1063 .8576 .0361 0 0 "
                           ".1063 .3576 .5361 0 0 0 0 0 1 0'/>"},
        {"drop-shadow(rgb(255 0 0) 0 -3px) drop-shadow(1px 2px 3px #00f)",
         "<feDropShadow dx='0' dy='-3' stdDeviation='0' flood-color='red'/>"
         "<feDropShadow dx='1' dy='2' stdDeviation='3' flood-color='blue'/>"},
    };
    const struct picture in = filter_source();
    for (int i = 0; i < COUNT(pairs); i++) {
        char document[1024];
        snprintf(document, sizeof document, WIDE "%s</filter>", pairs[i][1]);
        const struct picture got = APPLY_ON_CPU(&in, "css_filter", {{"text", pairs[i][0]}});
        const struct picture want = filter_on_cpu(&in, document);
        expect_close(&got, &want, 1e-5, pairs[i][0]);
    }
    run_steps(&in, 1, "-css-filter 'drop-shadow(4px 4px 8px #0008) sepia(60%)'");
}

static void malformed_css_is_refused_with_its_position(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "position 1: expected blur"},
        {"blur(2)", "position 6: expected a length"},
        {"blur(2em)", "position 6: expected a length"},
        {"blur(-2px)", "position 6: expected a blur that is not negative"},
        {"sepia(1) invert(-1)", "position 17: expected a number"},
        {"hue-rotate(45)", "position 12: expected an angle"},
        {"drop-shadow(var(--c) 0 0)", "position 13: expected a colour or a length at 'var(--c)"},
        {"drop-shadow(1px)", "position 16: expected a length"},
        {"drop-shadow(1px 1px -1px)", "position 21: expected a blur"},
        {"drop-shadow(red 1px 1px blue)", "position 25: expected ')'"},
        {"sepia(1), blur()", "position 9: expected blur"},
        {"sepia (1)", "position 6: expected '('"},
        {"sepia(1", "position 8: expected ')' at the end"},
        {"url(#a)", "position 1"},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        char steps[64];
        snprintf(steps, sizeof steps, "-css-filter '%s'", cases[i][0]);
        expect_refused(steps, cases[i][1]);
    }
}

static void operations_are_their_elements(void **state)
{
    (void)state;
    static const struct {
        struct applied applied;
        const char *element;
    } cases[] = {
        {{0, "fe_blend", {{"in2"}, {"mode", "color-burn"}}}, "<feBlend mode='color-burn'/>"},
        {{0, "fe_color_matrix", {{"type", "hueRotate"}, {"values", "40"}}},
         "<feColorMatrix type='hueRotate' values='40'/>"},
        {{0, "fe_component_transfer", {{"red", "table 1, 0"}, {"alpha", "gamma 1 2 0"}}},
         "<feComponentTransfer><feFuncR type='table' tableValues='1 0'/>"
         "<feFuncA type='gamma' exponent='2'/></feComponentTransfer>"},
        {{0, "fe_composite", {{"in2"}, {"operator", "xor"}}}, "<feComposite operator='xor'/>"},
        {{0, "fe_convolve_matrix", {{"order", "2 1"}, {"kernel_matrix", "1 3"}, {"target", "0 0"}}},
         "<feConvolveMatrix order='2 1' kernelMatrix='1 3' targetX='0'/>"},
        {{0, "fe_diffuse_lighting", {{"light", "point"}, {"light_z", "9"}}},
         "<feDiffuseLighting><fePointLight z='9'/></feDiffuseLighting>"},
        {{0, "fe_displacement_map", {{"in2"}, {"scale", "7"}}}, "<feDisplacementMap scale='7'/>"},
        {{0, "fe_drop_shadow", {{"flood_color", "red"}}}, "<feDropShadow flood-color='red'/>"},
        {{0, "fe_flood", {{"subregion", "1,2,3,4"}}},
         "<feFlood x='1' y='2' width='3' height='4'/>"},
        {{0, "fe_gaussian_blur", {{"std_deviation", "2"}, {"color_space", "sRGB"}}},
         "<feGaussianBlur stdDeviation='2' color-interpolation-filters='sRGB'/>"},
        {{0, "fe_image", {{"image"}, {"subregion", "3,0,40,30"}}}, "<feOffset dx='3'/>"},
        {{0, "fe_merge", {{"images"}}}, "<feMerge><feMergeNode/><feMergeNode/></feMerge>"},
        {{0, "fe_morphology", {{"radius", "1 2"}}}, "<feMorphology radius='1 2'/>"},
        {{0, "fe_offset", {{"dy", "1.5"}}}, "<feOffset dy='1.5'/>"},
        {{0, "fe_specular_lighting", {{"elevation", "50"}}},
         "<feSpecularLighting><feDistantLight elevation='50'/></feSpecularLighting>"},
        {{0, "fe_tile", {{"tile", "0,0,7,30"}}}, "<feOffset width='7'/><feTile/>"},
        {{0, "fe_turbulence", {{"base_frequency", ".1"}}}, "<feTurbulence baseFrequency='.1'/>"},
    };
    const struct picture in = filter_source();
    for (int i = 0; i < COUNT(cases); i++) {
        struct applied applied = cases[i].applied;
        applied.in = applied.in2 = &in;
        char document[512];
        snprintf(document, sizeof document, "<filter x='0' y='0' width='1' height='1'>%s</filter>",
                 cases[i].element);
        const struct picture got = compute_in(0, apply_operation, &applied);
        const struct picture want = filter_on_cpu(&in, document);
        expect_close(&got, &want, 1e-5, applied.operation);
    }
}

static void images_are_fitted_by_their_aspect_ratio(void **state)
{
    (void)state;
    static const struct {
        const char *fit;
        int first, last; /* the columns that the image covers */
        double red;      /* in the top row */
    } cases[] = {{"xMidYMid", 5, 34, 1},
                 {"xMaxYMin meet", 10, 39, 1},
                 {"none", 0, 39, 1},
                 {"xMinYMax slice", 0, 39, 0}};
    const struct picture in = filter_source(), image = new_picture(20, 20, false);
    for (int i = 0; i < 2 * image.width; i++)
        image.pixels[i][0] = 1; /* two red rows above black */
    for (int i = 0; i < COUNT(cases); i++) {
        const struct picture got = APPLY_ON_CPU(
            &in, "fe_image", {{"image"}, {"preserve_aspect_ratio", cases[i].fit}}, &image);
        for (int x = 0; x < in.width; x++) {
            const bool covered = x >= cases[i].first && x <= cases[i].last;
            assert_float_equal(pixel_at(&got, x, 0)[3], covered, 1e-5);
            assert_float_equal(pixel_at(&got, x, 0)[0], covered * cases[i].red, 0.03);
        }
    }
}

static void limits_are_refused(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {plain_filter("\n<feTurbulence numOctaves='33'/>"), "line 2: numOctaves is 33"},
        {plain_filter("<feConvolveMatrix order='3 65'/>"), "limit of 64"},
        {plain_filter("<feConvolveMatrix kernelUnitLength='65'/>"), "limit of 64 pixels"},
        {plain_filter("<feGaussianBlur stdDeviation='10001'/>"), "limit of 10000"},
        {repeated("<filter>", "<feTile/>", 1001, "</filter>"), "1000 primitives"},
        {repeated("<filter><feMerge>", "<feMergeNode/>", 1001, "</feMerge></filter>"), "1000 feM"},
        {repeated("", "<g>", 1025, ""), "1024 nested"},
        {"<filter x='-1e4' y='-1e4' width='2e4' height='2e4'><feTurbulence/>"
         "<feGaussianBlur stdDeviation='9000'/></filter>",
         "pixels of the region"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        expect_filter_refused(cases[i][0], PIXCL_ERR_LIMIT, cases[i][1]);
    expect_same_filter(repeated("<filter>", "<feOffset/>", 1000, "</filter>"),
                       plain_filter(UNCHANGED));
    expect_filter_refused("<svg>\n<filter></svg>", PIXCL_ERR_FORMAT, "line 2, column 11");
    expect_filter_refused("<svg/>", PIXCL_ERR_FORMAT, "no <filter>");
}

static void a_parsed_filter_serves_premultiplied_buffers(void **state)
{
    (void)state;
    const pixcl_format format = PIXCL_BGRA | PIXCL_U8 | PIXCL_PREMULTIPLIED;
    const uint8_t pixel[4] = {10, 20, 30, 100};
    pixcl_filter *filter;
    pixcl_image *in, *out[2];
    expect_ok(pixcl_filter_parse_css(test_context(0), "drop-shadow(-1px 0 red)", &filter, &err));
    expect_ok(pixcl_image_wrap(test_context(0), pixel, 1, 1, 0, format, NULL, NULL, &in, &err));
    for (int i = 0; i < COUNT(out); i++) {
        const pixcl_arg args[] = {PIXCL_TEXT("canvas", "region"), PIXCL_NUMBER("scale", i + 1)};
        int origin[2];
        expect_ok(pixcl_filter_apply(filter, in, args, COUNT(args), origin, &out[i], &err));
        assert_true(origin[0] == -1 - i && origin[1] == 0);
        assert_int_equal(pixcl_image_width(out[i]), 2 + i);
    }
    pixcl_filter_release(filter);

    uint8_t got[3][4];
    expect_ok(pixcl_image_read(out[1], got, 0, format, &err));
    assert_memory_equal(got, ((uint8_t[3][4]){{0, 0, 100, 100}, {0}, {10, 20, 30, 100}}), 12);
    pixcl_image_release(out[0]);
    pixcl_image_release(out[1]);
    pixcl_image_release(in);
}

static void an_opaque_picture_gains_alpha_only_where_it_needs_it(void **state)
{
    (void)state;
    const struct picture in = random_picture(9, 7, false, 2);
    assert_false(run_steps_on_cpu(&in, 1, "-css-filter sepia(1)").has_alpha);
    assert_true(run_steps_on_cpu(&in, 1, "-css-filter blur(1px)").has_alpha);
}

static void a_list_may_end_in_a_comma(void **state)
{
    (void)state;
    expect_same_filter(plain_filter("<feGaussianBlur stdDeviation='3, 1, '/>"),
                       plain_filter("<feGaussianBlur stdDeviation='3 1'/>"));
}

static void what_pixcl_cannot_draw_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"<filter>\n<feBlend in2='FillPaint'/></filter>", "line 2: FillPaint is a shape's paint"},
        {"<filter><feMerge><feMergeNode in='StrokePaint'/></feMerge></filter>", "StrokePaint"},
        {"<filter><feImage href='#shape'/></filter>", "'#shape': pixcl draws no elements"},
        {"<filter><feImage href='data:image/svg+xml,%3Csvg/>'/></filter>", "the feImage of 'data:"},
        {"<filter href='other.svg#f'/>", "'other.svg#f' is in another document"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        expect_filter_refused(cases[i][0], PIXCL_ERR_FORMAT, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_attributes_take_their_defaults),
        cmocka_unit_test(inputs_and_subregions_are_wired),
        cmocka_unit_test(primitives_work_in_linear_light_by_default),
        cmocka_unit_test(filters_inherit_through_links),
        cmocka_unit_test(results_beyond_the_edge_are_pulled_in),
        cmocka_unit_test(the_source_is_clipped_to_the_region),
        cmocka_unit_test(regions_round_outwards_but_not_by_an_error),
        cmocka_unit_test(the_scale_applies_to_every_length),
        cmocka_unit_test(random_filters_do_not_depend_on_the_canvas),
        cmocka_unit_test(css_functions_are_their_primitives),
        cmocka_unit_test(malformed_css_is_refused_with_its_position),
        cmocka_unit_test(operations_are_their_elements),
        cmocka_unit_test(images_are_fitted_by_their_aspect_ratio),
        cmocka_unit_test(limits_are_refused),
        cmocka_unit_test(a_parsed_filter_serves_premultiplied_buffers),
        cmocka_unit_test(an_opaque_picture_gains_alpha_only_where_it_needs_it),
        cmocka_unit_test(a_list_may_end_in_a_comma),
        cmocka_unit_test(what_pixcl_cannot_draw_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
