/* Expressions, at one pixel and as stages. Run it with -dict=fuzz/fx.dict. */
#include <string.h>

#include "engine/image.h"
#include "filters.h"
#include "ops/fx/fx.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    pixcl_image *in = small_image(PIXCL_RGBA), *out = NULL, *clamped = NULL;

    struct pxl_builder b = pxl_context_builder(small_context());
    const pxl_picture pictures[] = {in->picture, in->picture};
    pxl_fx_number(&b, text, (struct pxl_fx_scene){pictures, COUNT(pictures), 1});
    pxl_builder_finish(&b, NULL);

    const pixcl_arg args[] = {PIXCL_TEXT("expression", text), PIXCL_IMAGE("images", in)};
    if (pixcl_apply(in, "fx", args, COUNT(args), &out, NULL) == PIXCL_OK &&
        pixcl_apply(out, "clamp", NULL, 0, &clamped, NULL) == PIXCL_OK)
        check_pixels(clamped);
    pixcl_image_release(clamped);
    pixcl_image_release(out);
    pixcl_image_release(in);
    free(text);
    return 0;
}
