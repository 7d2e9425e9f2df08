/* A picture's part in an animation. */
#include "graph/tags.h"
#include "ops/core/op.h"

enum { UNCHANGED = -1 };

static const struct pxl_keyword disposals[] = {{"Unchanged", UNCHANGED},
                                               {"None", PXL_LEAVE},
                                               {"Background", PXL_CLEAR},
                                               {"Previous", PXL_RESTORE},
                                               {NULL}};
static const struct pxl_keyword storings[] = {
    {"Unchanged", UNCHANGED}, {"Changes", false}, {"Whole", true}, {NULL}};

struct timing_args {
    double delay;
    int loop, dispose, store;
};

static pxl_picture lower_timing(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct timing_args *args = given;
    struct pxl_tags tags = *pxl_tags_of(&in);
    struct pxl_timing *timing = &tags.timing;
    timing->delay = args->delay < 0 ? timing->delay : args->delay;
    timing->plays = args->loop < 0 ? timing->plays : args->loop;
    if (args->dispose != UNCHANGED)
        timing->disposal = (enum pxl_disposal)args->dispose;
    if (args->store != UNCHANGED) {
        timing->is_unoptimized = args->store;
        timing->may_borrow_colors = !args->store;
    }
    if (args->dispose != UNCHANGED || args->store != UNCHANGED)
        timing->stored = (struct pxl_rect){0};
    return pxl_tagged(b, in, &tags);
}

static const struct pxl_param timing_params[] = {
    {"delay", &pxl_number, offsetof(struct timing_args, delay), .min = -1, .max = 655,
     .initial = "-1", .help = "The seconds for which it is shown; -1 leaves that as it is"},
    {"loop", &pxl_integer, offsetof(struct timing_args, loop), .min = -1, .max = 65535,
     .initial = "-1",
     .help = "How often the animation that it starts is played; 0 is for ever, and -1 leaves that "
             "as it is"},
    {"dispose", &pxl_choice, offsetof(struct timing_args, dispose), .keywords = disposals,
     .initial = "Unchanged",
     .help =
         "What the next picture is drawn over: this one, a cleared rectangle, or what this one "
         "was. A picture that fills the animation, or was read from one, is drawn over nothing"},
    {"store", &pxl_choice, offsetof(struct timing_args, store), .keywords = storings,
     .initial = "Unchanged",
     .help =
         "Whether a file holds only what differs from the frame before, as it does by default. "
         "Asking for Changes also lets a GIF's frame borrow close colours from the file's palette"},
};

const struct pxl_op pxl_op_timing = {
    .name = "timing",
    .help = "Say how a picture is shown as a frame of an animation",
    PXL_PARAMS(struct timing_args, timing_params),
    .lower = lower_timing,
};
