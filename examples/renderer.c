/* Filters as a renderer uses them: on its own premultiplied buffer, frame after frame.
 *
 * The shadow is SVG text that is read once. The outline is the same kind of graph, built from
 * operations by name with no XML. The program prints the alpha of each result as text. */
#include <pixcl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 40, HEIGHT = 16, SIDE = 6 };

#define FORMAT (PIXCL_BGRA | PIXCL_U8 | PIXCL_PREMULTIPLIED)

static const char shadow_svg[] = "<filter x='-1' y='-1' width='3' height='3'>"
                                 "  <feDropShadow dx='3' dy='2' stdDeviation='1'/>"
                                 "</filter>";

static pixcl_error error;

static void check(pixcl_status status)
{
    if (status != PIXCL_OK) {
        fprintf(stderr, "renderer: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

/* Stands in for drawing an element: an opaque square, in a layer that pixcl then borrows. */
static pixcl_image *draw_square(pixcl_context *context, uint8_t layer[HEIGHT][WIDTH][4], int left,
                                int top)
{
    memset(layer, 0, HEIGHT * sizeof *layer);
    for (int y = top; y < top + SIDE; y++)
        memset(layer[y][left], 255, SIDE * sizeof **layer);
    pixcl_image *image;
    check(pixcl_image_wrap(context, layer, WIDTH, HEIGHT, 0, FORMAT, NULL, NULL, &image, &error));
    return image;
}

static void show(pixcl_image *image)
{
    uint8_t frame[HEIGHT][WIDTH][4];
    check(pixcl_image_read(image, frame, 0, FORMAT, &error));
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++)
            putchar(" .:+#"[(frame[y][x][3] * 4 + 127) / 255]);
        putchar('\n');
    }
}

static void show_shadow(const pixcl_filter *shadow, pixcl_image *square, int left, int top)
{
    const double bbox[] = {left, top, SIDE, SIDE};
    const pixcl_arg args[] = {PIXCL_NUMBERS("bbox", bbox, 4), PIXCL_NUMBER("scale", 1)};
    pixcl_image *shadowed;
    check(pixcl_filter_apply(shadow, square, args, 2, NULL, &shadowed, &error));
    show(shadowed);
    pixcl_image_release(shadowed);
}

static void show_outline(pixcl_image *square)
{
    pixcl_image *fat, *outline;
    const pixcl_arg dilate[] = {PIXCL_TEXT("operator", "dilate"), PIXCL_NUMBER("radius", 2)};
    check(pixcl_apply(square, "fe_morphology", dilate, 2, &fat, &error));
    const pixcl_arg cut[] = {PIXCL_TEXT("operator", "out"), PIXCL_IMAGE("in2", square)};
    check(pixcl_apply(fat, "fe_composite", cut, 2, &outline, &error));
    show(outline);
    pixcl_image_release(outline);
    pixcl_image_release(fat);
}

int main(void)
{
    pixcl_context *context;
    pixcl_filter *shadow;
    check(pixcl_context_new(NULL, 0, &context, &error));
    check(pixcl_filter_parse_svg(context, shadow_svg, strlen(shadow_svg), NULL, &shadow, &error));

    uint8_t layer[HEIGHT][WIDTH][4];
    for (int frame = 0; frame < 3; frame++) {
        const int left = 4 + 10 * frame, top = 3;
        pixcl_image *square = draw_square(context, layer, left, top);
        if (frame < 2)
            show_shadow(shadow, square, left, top);
        else
            show_outline(square);
        pixcl_image_release(square);
    }
    pixcl_filter_release(shadow);
    pixcl_context_release(context);
    return EXIT_SUCCESS;
}
