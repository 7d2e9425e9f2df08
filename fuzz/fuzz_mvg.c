/* The reader of -draw's primitives, and what they draw. Run it with -dict=fuzz/mvg.dict. */
#include <string.h>

#include "filters.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint8_t samples[WIDTH * HEIGHT * 4] = {200, 100, 50, 255};
    /* Without a slash, an image or a font names no file outside the current folder. */
    if (size && memchr(data, '/', size))
        return -1;
    char *text = strndup((const char *)data, size);
    pixcl_image *in, *out;
    if (pixcl_image_wrap(small_context(), samples, WIDTH, HEIGHT, 0,
                         (size % 2 ? PIXCL_RGBA : PIXCL_GRAY) | PIXCL_U8, NULL, NULL, &in,
                         NULL) != PIXCL_OK)
        abort();
    if (pixcl_apply(in, "draw", &(pixcl_arg)PIXCL_TEXT("primitives", text), 1, &out, NULL) ==
        PIXCL_OK)
        check_pixels(out);
    pixcl_image_release(out);
    pixcl_image_release(in);
    free(text);
    return 0;
}
