#include "steps/apply.h"

#include "color/color.h"
#include "engine/keep.h"
#include "ops/fx/fx.h"
#include "steps/findings.h"
#include "steps/grammar.h"

static bool is_settled(const struct pxl_entry *entry)
{
    return entry->page == PXL_NO_PAGE && !entry->deferred;
}

static const struct pxl_deferred *kept(struct pxl_script *s, struct pxl_deferred step)
{
    struct pxl_deferred *copy = PXL_SCRATCH(&s->b, struct pxl_deferred, 1);
    if (copy)
        *copy = step;
    return copy;
}

/* With room for `more`. */
static pixcl_arg *args_from(struct pxl_script *s, const pixcl_arg *given, int count, int more)
{
    pixcl_arg *args = PXL_SCRATCH(&s->b, pixcl_arg, count + more + 1);
    return args && count ? memcpy(args, given, (size_t)count * sizeof *args) : args;
}

void pxl_script_each(struct pxl_script *s, struct pxl_range range, const struct pxl_op *op,
                     const pixcl_arg *args, int count)
{
    struct pxl_deferred step = {NULL,  op,       args_from(s, args, count, 0),
                                count, s->words, s->word_count};
    const struct pxl_deferred *shared = NULL;
    for (int i = range.first; i < PXL_MIN(range.end, pxl_script_length(s)) && !pxl_failed(&s->b);
         i++) {
        struct pxl_entry *entry = &pxl_script_list(s)[i];
        if (!entry->image)
            continue;
        /* The first gets it at once, so that a mistake in it is found before anything is written.
         */
        const bool settles = i == range.first || is_settled(entry);
        if (!shared || shared->earlier != entry->deferred) {
            step.earlier = entry->deferred;
            shared = kept(s, step);
        }
        entry->deferred = shared;
        if (settles)
            pxl_entry_settle(s, entry);
    }
}

static void add_parts(struct pxl_script *s, const struct pxl_op *op,
                      const struct pxl_step_args *given, struct pxl_entry entry,
                      struct pxl_entries *made)
{
    pixcl_image *image = pxl_entry_image(s, &entry);
    const int count =
        image ? pxl_count_parts(&s->b, op, image, given->items, (size_t)given->count) : 0;
    /* Or each part would compute it again. Many pages are not all held, though. */
    pixcl_image *held = NULL;
    if (count > 2 && is_settled(&entry) && !pxl_failed(&s->b) &&
        pxl_keep(image, 0, &held, &s->b.error) == PIXCL_OK)
        entry.image = held;
    pxl_image_release(image);
    const struct pxl_deferred *earlier = entry.deferred;
    for (int part = 0; part < count && !pxl_failed(&s->b); part++) {
        pixcl_arg *args = args_from(s, given->items, given->count, 1);
        if (args)
            args[given->count] = (pixcl_arg)PIXCL_NUMBER("part", part);
        entry.deferred = kept(
            s, (struct pxl_deferred){earlier, op, args, given->count + 1, s->words, s->word_count});
        pxl_entries_add(&s->b, made, entry);
    }
    pxl_image_release(held);
    if (count == 1 && !earlier && entry.page == PXL_NO_PAGE && !pxl_failed(&s->b))
        pxl_entry_settle(s, &made->items[made->count - 1]);
}

static void spread(struct pxl_script *s, struct pxl_range range, const struct pxl_op *op,
                   const struct pxl_step_args *given)
{
    struct pxl_entries made = {0};
    for (int i = 0; i < pxl_script_length(s); i++) {
        const struct pxl_entry entry = pxl_script_list(s)[i];
        if (i >= range.first && i < range.end && entry.image)
            add_parts(s, op, given, entry, &made);
        else
            pxl_entries_add(&s->b, &made, entry);
    }
    pxl_script_replace_list(s, &made);
}

static bool are_pages_of_one(const struct pxl_entry *a, const struct pxl_entry *b)
{
    return a->name == b->name && a->scene != b->scene;
}

/* Replaces the current list by one image. */
static void combine(struct pxl_script *s, const struct pxl_op *op, const struct pxl_step *step,
                    const struct pxl_step_args *given)
{
    struct pxl_entry *list = pxl_script_list(s);
    const int length = pxl_script_length(s);
    const bool pair = step->takes == PXL_TAKES_PAIR,
               masks = pair && pxl_param_find(op->params, op->param_count, "mask");
    if (pair && length != 2 && !(masks && length == 3))
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "it needs %s images, and the list has %d",
                   masks ? "two or three" : "exactly two", length);
    else if (pair && length == 3 && !s->steps.as_magick &&
             (are_pages_of_one(list, list + 1) || are_pages_of_one(list + 1, list + 2)))
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT,
                   "a file has several pictures; name one, as in scan.tif[0], or cover each with "
                   "'null: logo.png -layers composite'");
    pixcl_arg *args = args_from(s, given->items, given->count, length);
    int count = given->count;
    for (int i = 0; i < length && pxl_entry_settle(s, &list[i]); i++)
        if (i > 0)
            args[count++] = (pixcl_arg)PIXCL_IMAGE(!pair    ? "images"
                                                   : i == 1 ? "source"
                                                            : "mask",
                                                   list[i].image);
    if (pxl_failed(&s->b))
        return;
    if (pair && list[1].geometry && pxl_param_find(op->params, op->param_count, "geometry"))
        args[count++] = (pixcl_arg)PIXCL_TEXT("geometry", list[1].geometry);
    list->deferred = kept(s, (struct pxl_deferred){NULL, op, args, count});
    pxl_entry_settle(s, list);
    pxl_entries_cut(&s->entries, s->levels[s->depth].start + 1);
}

/* ImageMagick's -fx leaves one image of a list, and so would drop the pages that it never read. */
static bool is_fx_of_each_page(struct pxl_script *s, const struct pxl_op *op,
                               const char *const *words)
{
    const struct pxl_entry *list = pxl_script_list(s);
    if (strcmp(op->name, "fx") != 0)
        return false;
    for (int i = 1; i < pxl_script_length(s); i++)
        if (!are_pages_of_one(&list[i - 1], &list[i]))
            return false;
    return pxl_script_length(s) > 1 && !pxl_fx_reads_list(&s->b, *words);
}

static const char *upper_case(struct pxl_script *s, const char *text, size_t length)
{
    char *copy = PXL_SCRATCH(&s->b, char, length + 1);
    for (size_t i = 0; copy && i < length; i++)
        copy[i] = (char)(text[i] >= 'a' && text[i] <= 'z' ? text[i] - 'a' + 'A' : text[i]);
    return copy;
}

const char *pxl_script_meaning(const struct pxl_script *s, const struct pxl_param *param,
                               const char *text)
{
    if (!s->steps.as_magick || !text || !param || param->type != &pxl_color)
        return text;
    return pxl_same_keyword(text, "gray")   ? "#7e7e7e"
           : pxl_same_keyword(text, "grey") ? "#bebebe"
                                            : text;
}

void pxl_script_step(struct pxl_script *s, struct pxl_range range, const struct pxl_op *op,
                     const struct pxl_step *step, const char *const *words)
{
    struct pxl_step_args args = {.b = &s->b};
    for (int p = 0; p < op->param_count; p++)
        if (pxl_setting(s, op->params[p].setting))
            pxl_step_text(&args, op->params[p].name, pxl_setting(s, op->params[p].setting));
    if (pxl_setting(s, "+antialias") && pxl_param_find(op->params, op->param_count, "antialias"))
        pxl_step_number(&args, "antialias", 0);
    if (s->steps.as_magick && pxl_param_find(op->params, op->param_count, "store_page"))
        pxl_step_number(&args, "store_page", 1);
    if (pxl_setting(s, "-tile") && pxl_param_find(op->params, op->param_count, "texture"))
        args.items[args.count++] =
            (pixcl_arg)PIXCL_IMAGE("texture", s->textures.items[s->textures.count - 1].image);
    pxl_step_parse(&args, step, words);
    for (pixcl_arg *arg = args.items; arg < args.items + args.count; arg++)
        if (arg->type == PIXCL_ARG_TEXT)
            arg->pointer = pxl_script_meaning(
                s, pxl_param_find(op->params, op->param_count, arg->name), arg->pointer);
    pxl_script_note_findings(s, range, op, &args);
    if (pxl_step_is_input(step)) {
        pixcl_image *image = NULL;
        if (!pxl_failed(&s->b))
            pxl_apply_op(s->context, op, NULL, args.items, (size_t)args.count, &image, &s->b.error);
        pxl_entries_add(
            &s->b, &s->entries,
            (struct pxl_entry){image, PXL_NO_PAGE, .name = *words,
                               .kind = upper_case(s, step->name, strlen(step->name) - 1)});
        pxl_image_release(image);
    } else if (!pxl_script_has_images(s)) {
        return;
    } else if (step->takes != PXL_TAKES_EACH && !is_fx_of_each_page(s, op, words)) {
        combine(s, op, step, &args);
    } else if (op->count_parts) {
        spread(s, range, op, &args);
        if (strcmp(op->name, "separate") ==
            0) /* whose parts are grey, and have none of those channels */
            pxl_note_add(&s->b, &s->settings, "-channel", NULL);
    } else {
        pxl_script_each(s, range, op, args.items, args.count);
    }
}

void pxl_script_named(struct pxl_script *s, struct pxl_range range, const char *name,
                      const char *word)
{
    const struct pxl_op *op;
    const struct pxl_step *step = pxl_find_step(name, &op);
    if (step)
        pxl_script_step(s, range, op, step, &word);
    else
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "pixcl lacks %s", name);
}
