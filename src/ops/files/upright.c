#include "ops/files/upright.h"

#include "ops/core/op.h"
#include "ops/files/metadata.h"
#include "ops/files/reopen.h"
#include "ops/geometry/orient.h"

static pxl_picture with_orientation(struct pxl_builder *b, pxl_picture in,
                                    enum pxl_orientation orientation)
{
    struct pxl_tags *tags = pxl_tags_to_edit(b, &in);
    if (!tags)
        return in;
    pxl_tags_orient(tags, orientation);
    return pxl_tagged(b, in, tags);
}

static pxl_picture lower_auto_orient(struct pxl_builder *b, pxl_picture in, const void *given)
{
    (void)given;
    const enum pxl_orientation orientation = pxl_tags_orientation(pxl_tags_of(&in));
    if (orientation <= PXL_UPRIGHT)
        return in;
    /* As if it had been loaded upright, so that a thumbnail can still start in the decoder. */
    const struct pxl_file *file = pxl_file_behind(&in);
    struct pxl_file *copy =
        file && file->orientation == PXL_UPRIGHT ? pxl_file_copy(b, file) : NULL;
    if (copy)
        copy->orientation = orientation;
    return with_orientation(b, copy ? pxl_reopened(b, in, copy) : pxl_orient(b, in, orientation),
                            PXL_UPRIGHT);
}

const struct pxl_op pxl_op_auto_orient = {
    .name = "auto_orient",
    .help = "Put a picture upright that was left as it is stored",
    .departures = "pixcl's own commands put every picture upright as it is loaded.",
    .lower = lower_auto_orient,
    PXL_STEP("-auto-orient", .example = "-orient RightTop -auto-orient"),
};

struct orient_args {
    enum pxl_orientation orientation;
};

static pxl_picture lower_orient(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct orient_args *args = given;
    return with_orientation(b, in, args->orientation);
}

const struct pxl_keyword pxl_orientation_names[] = {{"Undefined", 0},
                                                    {"TopLeft", PXL_UPRIGHT},
                                                    {"TopRight", PXL_FLOP},
                                                    {"BottomRight", PXL_TURN_180},
                                                    {"BottomLeft", PXL_FLIP},
                                                    {"LeftTop", PXL_TRANSPOSE},
                                                    {"RightTop", PXL_TURN_90},
                                                    {"RightBottom", PXL_TRANSVERSE},
                                                    {"LeftBottom", PXL_TURN_270},
                                                    {0}};

static const struct pxl_param orient_params[] = {
    {"orientation", &pxl_choice, offsetof(struct orient_args, orientation),
     .keywords = pxl_orientation_names, .required = true,
     .help = "Where a viewer is to put the first row, and the first column"},
};

const struct pxl_op pxl_op_orient = {
    .name = "orient",
    .help = "Set the orientation that is written with the picture, and move no pixel",
    .departures = "A picture without EXIF is given some, to hold it.",
    PXL_PARAMS(struct orient_args, orient_params),
    .lower = lower_orient,
    PXL_STEP("-orient", "ORIENTATION", .gives = {"orientation"}, .example = "-orient TopLeft"),
};
