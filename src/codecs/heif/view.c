#include "codecs/heif/view.h"

#include <math.h>

#include "codecs/heif/items.h"

enum { X, Y };

void pxl_heif_turn(struct pxl_heif_view *view, unsigned quarters)
{
    for (unsigned i = 0; i < quarters % 4; i++) /* anticlockwise */
        *view = (struct pxl_heif_view){
            view->rect, !view->is_transposed, {view->is_reversed[Y], !view->is_reversed[X]}};
}

void pxl_heif_mirror(struct pxl_heif_view *view, unsigned axis)
{
    view->is_reversed[axis & 1 ? X : Y] ^= true;
}

/* The fields are fractions: the width, the height, and the centre's shift along x and y. */
pixcl_status pxl_heif_crop(struct pxl_heif_view *view, const uint32_t fields[8], pixcl_error *err)
{
    for (size_t axis = X; axis <= Y; axis++) {
        const uint32_t *size = fields + 2 * axis, *shift = size + 4;
        const bool is_stored_x = axis == view->is_transposed;
        int *low = is_stored_x ? &view->rect.x0 : &view->rect.y0;
        int *high = is_stored_x ? &view->rect.x1 : &view->rect.y1;
        const double kept = size[1] ? round((double)size[0] / size[1]) : 0;
        const double spare = *high - *low - kept;
        if (kept < 1 || spare < 0 || !shift[1])
            return pxl_bad_heif(err, "its crop is empty, or larger than the picture");
        const double wanted = floor((double)(int32_t)shift[0] / shift[1] + spare / 2);
        const double start = PXL_CLAMP(wanted, 0, spare);
        *low += (int)(view->is_reversed[axis] ? spare - start : start);
        *high = *low + (int)kept;
    }
    return PIXCL_OK;
}

static enum pxl_orientation orientation_of(const struct pxl_heif_view *view)
{
    static const enum pxl_orientation orientations[2][2][2] = {
        {{PXL_UPRIGHT, PXL_FLIP}, {PXL_FLOP, PXL_TURN_180}},
        {{PXL_TRANSPOSE, PXL_TURN_270}, {PXL_TURN_90, PXL_TRANSVERSE}}};
    return orientations[view->is_transposed][view->is_reversed[X]][view->is_reversed[Y]];
}

pixcl_status pxl_heif_describe(const struct pxl_heif_view *view, double decoded_pixels,
                               struct pxl_header *header, pixcl_error *err)
{
    enum { MOST_HIDDEN_PIXELS = 1 << 24 };
    header->width = pxl_rect_width(view->rect);
    header->height = pxl_rect_height(view->rect);
    header->orientation = (int)orientation_of(view);
    if (decoded_pixels > 4 * (double)pxl_rect_area(view->rect) + MOST_HIDDEN_PIXELS)
        return pxl_fail(err, PIXCL_ERR_LIMIT,
                        "it shows %lldx%lld of %.0f pixels, which is past the limit on hidden ones",
                        (long long)header->width, (long long)header->height, decoded_pixels);
    return PIXCL_OK;
}

struct pxl_heif_turn pxl_heif_turn_for(enum pxl_orientation orientation)
{
    static const struct pxl_heif_turn turns[] = {
        [PXL_FLOP] = {0, true},      [PXL_TURN_180] = {2}, [PXL_FLIP] = {2, true},
        [PXL_TRANSPOSE] = {3, true}, [PXL_TURN_90] = {3},  [PXL_TRANSVERSE] = {1, true},
        [PXL_TURN_270] = {1}};
    return turns[orientation];
}
