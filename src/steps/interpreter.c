#include "steps/interpreter.h"

#include "engine/image.h"
#include "ops/files/load.h"
#include "ops/files/save.h"
#include "params/geometry.h"
#include "steps/grammar.h"

enum { MOST_WORDS = 20000, DEEPEST_NESTING = 256, MOST_SETTINGS = 32, LARGEST_FIELD = 512 };

struct item {
    pixcl_image *image;
    const char *geometry; /* from -geometry, for -composite */
};

struct setting {
    const char *name, *text;
};

struct interpreter {
    pixcl_context *context;
    struct pxl_builder b; /* for scratch memory and the first failure */
    const pixcl_arg *named;
    size_t named_count;

    /* The lists lie one after another, and the current one starts at starts[depth]. */
    struct item *items;
    int count;
    int starts[DEEPEST_NESTING + 1], depth;

    struct setting settings[MOST_SETTINGS];
    int setting_count;
};

static const char *setting_text(const struct interpreter *it, const char *name)
{
    for (int i = 0; name && i < it->setting_count; i++)
        if (strcmp(it->settings[i].name, name) == 0)
            return it->settings[i].text;
    return NULL;
}

/* Reports a mistake in text that is kept for later, even if no step comes to read it. */
static void check_text(struct interpreter *it, const struct pxl_param *param, const char *text)
{
    void *field = pxl_scratch(&it->b, 1, LARGEST_FIELD);
    if (field)
        param->type->convert(&it->b, param, &(pixcl_arg)PIXCL_TEXT(param->name, text), field);
}

/* `text` is NULL to restore the default. */
static void set(struct interpreter *it, const struct pxl_param *param, const char *text)
{
    if (text)
        check_text(it, param, text);
    int at = 0;
    while (at < it->setting_count && strcmp(it->settings[at].name, param->setting) != 0)
        at++;
    it->settings[at] = (struct setting){param->setting, text};
    it->setting_count = PXL_MAX(it->setting_count, at + 1);
}

static void add_settings(const struct interpreter *it, const struct pxl_op *op,
                         struct pxl_step_args *args)
{
    for (int p = 0; p < op->param_count; p++) {
        const char *text = setting_text(it, op->params[p].setting);
        if (text)
            pxl_step_text(args, op->params[p].name, text);
    }
}

static void replace(struct interpreter *it, struct item *item, const struct pxl_op *op,
                    const pixcl_arg *args, int count)
{
    pixcl_image *result;
    if (!pxl_failed(&it->b) && pxl_apply_op(it->context, op, item->image, args, (size_t)count,
                                            &result, &it->b.error) == PIXCL_OK) {
        pxl_image_release(item->image);
        item->image = result;
    }
}

static void truncate_list(struct interpreter *it, int count)
{
    while (it->count > count)
        pxl_image_release(it->items[--it->count].image);
}

/* Replaces the current list by one image. */
static void combine(struct interpreter *it, const struct pxl_op *op, const struct pxl_step *step,
                    const struct pxl_step_args *given)
{
    struct item *list = &it->items[it->starts[it->depth]];
    const int length = it->count - it->starts[it->depth];
    const bool pair = step->takes == PXL_TAKES_PAIR;
    if (pair && length != 2)
        pxl_refuse(&it->b, PIXCL_ERR_ARGUMENT, "it needs exactly two images, and the list has %d",
                   length);
    pixcl_arg *args = PXL_SCRATCH(&it->b, pixcl_arg, given->count + length);
    if (!args)
        return;
    int count = given->count;
    memcpy(args, given->items, (size_t)count * sizeof *args);
    for (int i = 1; i < length; i++)
        args[count++] = (pixcl_arg)PIXCL_IMAGE(pair ? "source" : "images", list[i].image);
    if (pair && list[1].geometry)
        args[count++] = (pixcl_arg)PIXCL_TEXT("geometry", list[1].geometry);
    replace(it, list, op, args, count);
    truncate_list(it, it->starts[it->depth] + 1);
}

static bool has_images(struct interpreter *it)
{
    if (it->count == it->starts[it->depth])
        pxl_refuse(&it->b, PIXCL_ERR_ARGUMENT, "there is no image yet; put an input before it");
    return !pxl_failed(&it->b);
}

static void run_step(struct interpreter *it, const struct pxl_op *op, const struct pxl_step *step,
                     const char *const *words)
{
    struct pxl_step_args args = {.b = &it->b};
    add_settings(it, op, &args);
    pxl_step_parse(&args, step, words);

    if (pxl_step_is_input(step)) {
        it->items[it->count++] = (struct item){0};
        replace(it, &it->items[it->count - 1], op, args.items, args.count);
    } else if (has_images(it) && step->takes != PXL_TAKES_EACH) {
        combine(it, op, step, &args);
    } else {
        for (int i = it->starts[it->depth]; i < it->count; i++)
            replace(it, &it->items[i], op, args.items, args.count);
    }
}

static void attach_geometry(struct interpreter *it, const char *geometry)
{
    if (!strpbrk(geometry, "+-")) {
        const struct pxl_op *resize;
        const struct pxl_step *step = pxl_find_step("-resize", &resize);
        run_step(it, resize, step, &geometry);
    } else if (has_images(it)) {
        check_text(it, &(struct pxl_param){"geometry", &pxl_geometry}, geometry);
        for (int i = it->starts[it->depth]; i < it->count; i++)
            it->items[i].geometry = geometry;
    }
}

static void run_list_word(struct interpreter *it, enum pxl_list_word word, const char *const *words)
{
    const int start = it->starts[it->depth];
    if (word == PXL_OPEN && it->depth == DEEPEST_NESTING) {
        pxl_refuse(&it->b, PIXCL_ERR_LIMIT, "past the limit of %d nested parentheses",
                   DEEPEST_NESTING);
    } else if (word == PXL_OPEN) {
        it->starts[++it->depth] = it->count;
    } else if (word == PXL_CLOSE && it->depth == 0) {
        pxl_refuse(&it->b, PIXCL_ERR_ARGUMENT, "no parenthesis is open");
    } else if (word == PXL_CLOSE) {
        it->depth--;
    } else if (word == PXL_GEOMETRY) {
        attach_geometry(it, words[0]);
    } else if (it->depth ? start == it->starts[it->depth - 1] : it->count == 0) {
        pxl_refuse(&it->b, PIXCL_ERR_ARGUMENT, "there is no image to copy");
    } else {
        const struct item original = it->items[(it->depth ? start : it->count) - 1];
        it->items[it->count++] = (struct item){pxl_image_retain(original.image), original.geometry};
    }
}

pixcl_status pxl_check_one_picture(const pixcl_image *image, const char *path, pixcl_error *err)
{
    const int count = pxl_page_count(&image->picture);
    return count == 1 ? PIXCL_OK
                      : pxl_fail(err, PIXCL_ERR_ARGUMENT,
                                 "%.300s: it holds %d pictures, and pixcl works on one at a time; "
                                 "name one, as in %.300s[0]",
                                 path, count, path);
}

static void add_input(struct interpreter *it, const char *name)
{
    pixcl_image *image = NULL;
    for (size_t i = 0; i < it->named_count && !image; i++)
        if (strcmp(it->named[i].name, name) == 0)
            image = pxl_image_retain((pixcl_image *)it->named[i].pointer);
    if (!image) {
        struct pxl_builder b = pxl_context_builder(it->context);
        if (pxl_image_finish(it->context, &b, pxl_load_path(&b, name), &image, &it->b.error) ==
            PIXCL_OK)
            pxl_check_one_picture(image, name, &it->b.error);
    }
    it->items[it->count++] = (struct item){image, NULL};
    if (image && image->context != it->context)
        pxl_refuse(&it->b, PIXCL_ERR_ARGUMENT, "%s: the image belongs to another context", name);
}

/* Puts the step and its words before the message, and its grammar after it. */
static void blame(struct interpreter *it, const char *const *words, int count,
                  const struct pxl_step *step)
{
    pixcl_error *error = &it->b.error;
    pxl_error_prefix(error, "%.60s%s%.100s%s%.100s", words[0], count > 1 ? " " : "",
                     count > 1 ? words[1] : "", count > 2 ? " " : "", count > 2 ? words[2] : "");
    const pixcl_error cause = *error;
    if (step && step->syntax && cause.status == PIXCL_ERR_ARGUMENT)
        pxl_error_set(error, cause.status, "%s (usage: %s%s%s)", cause.message, step->name,
                      pxl_step_is_input(step) ? "" : " ", step->syntax);
}

/* -define KEY=VALUE and +define KEY are the setting "-define KEY". */
static int run_define(struct interpreter *it, const char *const *words, int left)
{
    const size_t length = left > 1 ? strcspn(words[1], "=") : 0;
    char name[64];
    pxl_format(name, sizeof name, "-define %.*s", (int)PXL_MIN(length, sizeof name),
               length ? words[1] : "");
    const struct pxl_param *setting = pxl_find_setting(name);
    if (left == 1)
        pxl_refuse(&it->b, PIXCL_ERR_ARGUMENT, "its argument is missing");
    else if (!setting)
        pxl_refuse(&it->b, PIXCL_ERR_ARGUMENT,
                   "there is no such key; 'pixcl help' lists the settings");
    else
        set(it, setting, *words[0] == '+' ? NULL : words[1] + length + (words[1][length] == '='));
    if (pxl_failed(&it->b))
        blame(it, words, PXL_MIN(2, left), NULL);
    return 2;
}

/* Runs the first of `left` words, and returns how many it took. */
static int run_word(struct interpreter *it, const char *const *words, int left)
{
    const char *word = words[0];
    if ((*word == '-' || *word == '+') && pxl_starts_with(word + 1, "define") &&
        !word[strlen("-define")])
        return run_define(it, words, left);
    const struct pxl_op *op = NULL;
    const struct pxl_step *step = pxl_find_step(word, &op);
    for (int i = 0; i < PXL_LIST_WORD_COUNT; i++)
        if (strcmp(word, pxl_list_words[i].name) == 0)
            step = &pxl_list_words[i];
    const struct pxl_param *setting = step ? NULL : pxl_find_setting(word);
    if (!step && !setting) {
        if ((*word == '-' || *word == '+') && word[1] && word[1] != '[')
            pxl_refuse_step(&it->b, word);
        else
            add_input(it, word);
        return 1;
    }

    const bool input = op && pxl_step_is_input(step);
    const int taken = 1 + (setting ? *word == '-' : input ? 0 : pxl_step_words(step));
    if (taken > left)
        pxl_refuse(&it->b, PIXCL_ERR_ARGUMENT, "its argument is missing");
    else if (setting)
        set(it, setting, taken > 1 ? words[1] : NULL);
    else if (op)
        run_step(it, op, step, input ? (const char *[]){word + strlen(step->name)} : words + 1);
    else
        run_list_word(it, (enum pxl_list_word)(step - pxl_list_words), words + 1);
    if (pxl_failed(&it->b))
        blame(it, words, PXL_MIN(taken, left), step);
    return taken;
}

static void check_one_image_is_left(struct interpreter *it)
{
    if (it->depth > 0)
        pxl_refuse(&it->b, PIXCL_ERR_ARGUMENT, "a parenthesis is never closed");
    else if (it->count == 0)
        pxl_refuse(&it->b, PIXCL_ERR_ARGUMENT, "there is no input");
    else if (it->count > 1)
        pxl_refuse(&it->b, PIXCL_ERR_ARGUMENT,
                   "%d images are left; join them with -composite, -flatten or -evaluate-sequence",
                   it->count);
}

pixcl_status pxl_run_steps(pixcl_context *context, pixcl_image *in, struct pxl_steps steps,
                           pixcl_image **out, struct pxl_step_args *settings, pixcl_error *err)
{
    struct interpreter it = {context, pxl_context_builder(context), steps.images,
                             steps.image_count};
    if (steps.word_count > MOST_WORDS)
        pxl_refuse(&it.b, PIXCL_ERR_LIMIT, "%zu words of steps are past the limit of %d",
                   steps.word_count, MOST_WORDS);
    it.items = PXL_SCRATCH(&it.b, struct item, steps.word_count + 1);
    if (in && it.items)
        it.items[it.count++].image = pxl_image_retain(in);
    for (int at = 0; at < (int)steps.word_count && !pxl_failed(&it.b);)
        at += run_word(&it, steps.words + at, (int)steps.word_count - at);
    check_one_image_is_left(&it);

    *out = it.items && !pxl_failed(&it.b) ? pxl_image_retain(it.items[0].image) : NULL;
    *settings = (struct pxl_step_args){0};
    const struct pxl_param *param;
    for (int i = 0; (param = pxl_save_param(i)); i++)
        if (setting_text(&it, param->setting) && !pxl_step_gives(settings, param->name))
            pxl_step_text(settings, param->name, setting_text(&it, param->setting));
    truncate_list(&it, 0);
    return pxl_builder_finish(&it.b, err);
}
