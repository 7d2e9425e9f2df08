#include "steps/timing.h"

#include <math.h>

#include "graph/tags.h"
#include "ops/files/frames.h"
#include "steps/apply.h"
#include "steps/tween.h"

extern const struct pxl_op pxl_op_timing;

void pxl_script_time(struct pxl_script *s, struct pxl_range range, const char *setting,
                     const char *text)
{
    static const char *const disposals[] = {"None", "None", "Background", "Previous"};
    pixcl_arg arg = PIXCL_TEXT(setting + 1, text);
    if (pxl_same_keyword(setting, "-delay")) {
        double numbers[2]; /* ticks, and how many there are in a second */
        if (!pxl_step_scan(&(struct pxl_step_args){&s->b}, text, numbers, 2, NULL))
            return;
        if (!(numbers[0] >= 0) || numbers[1] <= 0)
            pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "'%.80s' is not a delay, such as 10 or 1x24",
                       text);
        arg = (pixcl_arg)PIXCL_NUMBER("delay", numbers[0] / (isnan(numbers[1]) ? 100 : numbers[1]));
    } else if (pxl_same_keyword(setting, "-dispose")) {
        const bool is_number = *text >= '0' && *text <= '3' && !text[1];
        arg.pointer = is_number                             ? disposals[*text - '0']
                      : pxl_same_keyword(text, "Undefined") ? "None"
                                                            : text;
    }
    pxl_script_each(s, range, &pxl_op_timing, &arg, 1);
}

/* Whether the entries are frames of one file, which are whole already, and all got the same steps.
 */
static bool is_one_animation(struct pxl_script *s)
{
    const struct pxl_entry *list = pxl_script_list(s);
    const int length = pxl_script_length(s);
    for (int i = 1; i < length; i++)
        if (list[i].page == PXL_NO_PAGE || list[i].image != list[1].image ||
            list[i].deferred != list[1].deferred)
            return false;
    pixcl_image *first = pxl_entry_image(s, list), *last = pxl_entry_image(s, &list[length - 1]);
    const bool is = first && last && pxl_tags_of(&first->picture)->timing.is_whole &&
                    pxl_tags_of(&last->picture)->timing.is_whole &&
                    !first->picture.page_is_stored &&
                    pxl_rect_equal(first->picture.page, pxl_bounds(&last->picture));
    pxl_image_release(first);
    pxl_image_release(last);
    return is;
}

static void make_whole(struct pxl_script *s, const char *store)
{
    if (!pxl_script_has_images(s))
        return;
    struct pxl_entry *list = pxl_script_list(s);
    const int length = is_one_animation(s) ? 0 : pxl_script_length(s);
    /* A long chain of frames that are drawn over each other is computed, so that it takes linear
     * time. */
    struct pxl_screen screen = {.keeps = length > 8};
    for (int i = 0; i < length && pxl_entry_settle(s, &list[i]); i++) {
        list[i].image = pxl_script_on_page(s, list[i].image);
        if (list[i].image)
            pxl_screen_fit(&screen, &list[i].image->picture);
    }
    for (int i = 0; i < length && !pxl_failed(&s->b); i++) {
        pixcl_image *frame = list[i].image;
        pxl_screen_show(&screen, frame, &list[i].image, &s->b.error);
        pxl_image_release(frame);
    }
    pxl_screen_free(&screen);
    pxl_script_each(s, PXL_WHOLE_LIST, &pxl_op_timing, &(pixcl_arg)PIXCL_TEXT("store", store), 1);
}

void pxl_script_coalesce(struct pxl_script *s, const char *const *words)
{
    (void)words;
    make_whole(s, "Whole");
}

/* Puts each of the images after "null:" on one of those before it. A lone image serves for all. */
static void composite_lists(struct pxl_script *s)
{
    const int start = s->levels[s->depth].start, length = pxl_script_length(s);
    int under = 0;
    while (under < length && pxl_script_list(s)[under].image)
        under++;
    const int over = length - under - 1;
    if (under == 0 || over < 1 || s->depth == PXL_DEEPEST_NESTING)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "it needs two lists, with null: between them");
    struct pxl_entries made = {0};
    for (int i = 0; i < (under == 1 ? over : under) && !pxl_failed(&s->b); i++) {
        s->levels[++s->depth].start = s->entries.count;
        pxl_entries_add(&s->b, &s->entries, s->entries.items[start + (under == 1 ? 0 : i)]);
        if (over == 1 || i < over) {
            struct pxl_entry source = s->entries.items[start + under + 1 + (over == 1 ? 0 : i)];
            pxl_entries_add(&s->b, &s->entries, source);
            pxl_script_named(s, PXL_WHOLE_LIST, "-composite", NULL);
        }
        if (!pxl_failed(&s->b))
            pxl_entries_add(&s->b, &made, *pxl_script_list(s));
        pxl_entries_cut(&s->entries, s->levels[s->depth--].start);
    }
    pxl_script_replace_list(s, &made);
}

void pxl_script_layers(struct pxl_script *s, const char *const *words)
{
    enum { COALESCE, OPTIMIZE, COMPOSITE, REMOVE_REPEATS, MERGE, FLATTEN, MOSAIC };
    static const struct pxl_keyword methods[] = {{"Coalesce", COALESCE},
                                                 {"Optimize", OPTIMIZE},
                                                 {"OptimizeFrame", OPTIMIZE},
                                                 {"OptimizeImage", OPTIMIZE},
                                                 {"OptimizePlus", OPTIMIZE},
                                                 {"OptimizeTransparency", OPTIMIZE},
                                                 {"OptimizeTrans", OPTIMIZE},
                                                 {"CompareAny", OPTIMIZE},
                                                 {"CompareClear", OPTIMIZE},
                                                 {"CompareOverlay", OPTIMIZE},
                                                 {"Composite", COMPOSITE},
                                                 {"RemoveDups", REMOVE_REPEATS},
                                                 {"Merge", MERGE},
                                                 {"Flatten", FLATTEN},
                                                 {"Mosaic", MOSAIC},
                                                 {NULL}};
    int method = 0;
    pxl_choice.convert(&s->b, &(struct pxl_param){.keywords = methods},
                       &(pixcl_arg)PIXCL_TEXT("", *words), &method);
    if (pxl_failed(&s->b))
        return;
    if (method <= OPTIMIZE)
        make_whole(s, method == COALESCE ? "Whole" : "Changes");
    else if (method == COMPOSITE)
        composite_lists(s);
    else if (method == REMOVE_REPEATS)
        pxl_script_remove_repeats(s);
    else
        pxl_script_named(s, PXL_WHOLE_LIST,
                         method == MERGE     ? "-merge"
                         : method == FLATTEN ? "-flatten"
                                             : "-mosaic",
                         NULL);
}
