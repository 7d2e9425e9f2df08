#include "steps/outputs.h"

#include <stdlib.h>

#include "codecs/folders/guard.h"
#include "codecs/folders/path.h"
#include "codecs/source.h"
#include "ops/core/blend.h"
#include "ops/files/save.h"
#include "ops/geometry/page.h"
#include "steps/expand.h"
#include "steps/raw.h"

void pxl_script_save_options(const struct pxl_script *s, struct pxl_step_args *options)
{
    options->count = 0;
    if (s->steps.as_magick && !pxl_setting(s, "-define icon:png-compression-size"))
        pxl_step_number(options, "png_side", 257);
    const struct pxl_param *param;
    for (int i = 0; (param = pxl_save_param(i)); i++)
        if (pxl_setting(s, param->setting) && !pxl_step_gives(options, param->name))
            pxl_step_text(options, param->name, pxl_setting(s, param->setting));
}

/* ImageMagick puts the number where a name has %d or %04d, and takes %% for %. A width of two
 * digits without a zero is more likely a URL's escape, as in "my%20dog". Returns whether there was
 * a place. */
static bool put_number(const char *pattern, int number, struct pxl_text *path)
{
    bool is_numbered = false;
    pxl_text_append(path, "", 0);
    for (const char *c = pattern; *c; c++) {
        const size_t digits = *c == '%' ? strspn(c + 1, "0123456789") : 0;
        if (*c == '%' && c[1 + digits] == 'd' && digits <= (c[1] == '0' ? 3 : 1)) {
            pxl_text_printf(path, c[1] == '0' ? "%0*d" : "%*d", (int)strtol(c + 1, NULL, 10),
                            number);
            c += 1 + digits;
            is_numbered = true;
        } else {
            pxl_text_append(path, c, 1);
            c += c[0] == '%' && c[1] == '%';
        }
    }
    return is_numbered;
}

struct output {
    struct pxl_script *script;
    const char *name;
    bool is_pattern, names_differ;
    const struct pxl_codec *codec;
    struct pxl_step_args options;
};

/* Returns whether the name has a place for the number. If it has none and one `is_needed`, that
 * goes before the extension. The caller frees the path. */
static bool path_of(const struct output *o, int index, bool is_needed, struct pxl_text *path)
{
    const char *scene = pxl_setting(o->script, "-scene");
    const int number = index + (scene ? (int)strtol(scene, NULL, 10) : 0);
    struct pxl_text plain = {0};
    bool is_numbered = false;
    if (o->is_pattern && strstr(o->name, "%[filename:")) {
        pxl_script_describe(o->script, index, pxl_expand_file_name, o->name, &plain);
        is_numbered = o->names_differ;
    } else if (o->is_pattern) {
        is_numbered = put_number(o->name, number, &plain);
    } else {
        pxl_text_printf(&plain, "%s", o->name);
    }
    plain.failed |= !plain.chars;
    *path = plain;
    if (is_needed && !is_numbered && !plain.failed) {
        const char *dot = strrchr(plain.chars + pxl_folder_length(plain.chars), '.');
        const int stem = (int)(dot ? (size_t)(dot - plain.chars) : plain.length);
        *path = (struct pxl_text){0};
        pxl_text_printf(path, "%.*s-%d%s", stem, plain.chars, number, plain.chars + stem);
        free(plain.chars);
    }
    if (path->failed)
        pxl_refuse_memory(&o->script->b);
    return is_numbered;
}

/* Of a frame that is as its file gave it, ImageMagick has only the rectangle that was stored. */
static bool is_partly_stored(const pxl_picture *picture)
{
    const struct pxl_timing *timing = &pxl_tags_of(picture)->timing;
    return pxl_file_behind(picture) && !pxl_rect_empty(timing->stored) &&
           !pxl_rect_equal(timing->stored, pxl_bounds(picture));
}

/* ImageMagick drops alpha where a format has none, and so shows what that hid. */
static pixcl_image *image_to_write(const struct output *o, int index, bool is_alone)
{
    struct pxl_script *s = o->script;
    pixcl_image *image = pxl_script_on_page(s, pxl_entry_image(s, &pxl_script_list(s)[index]));
    if (!image || !s->steps.as_magick)
        return image;
    pxl_picture picture = image->picture;
    const bool is_cut = is_alone && is_partly_stored(&picture),
               loses_alpha = picture.has_alpha && !o->codec->alpha;
    if (!is_cut && !loses_alpha)
        return image;
    struct pxl_builder b = pxl_context_builder(s->context);
    if (is_cut) {
        picture = pxl_cut(&b, picture, pxl_tags_of(&picture)->timing.stored);
        picture = pxl_on_page(picture, picture.page);
    }
    pixcl_image *changed;
    pxl_image_finish(s->context, &b, loses_alpha ? pxl_without_alpha(&b, picture) : picture,
                     &changed, &s->b.error);
    pxl_image_release(image);
    return changed;
}

static void write_file(const struct output *o, const char *path, int first, int end)
{
    struct pxl_script *s = o->script;
    if (s->steps.leaves && s->steps.leaves(s->steps.user, path))
        return;
    if (s->steps.permit && s->steps.permit(s->steps.user, path, &s->b.error) != PIXCL_OK)
        return;
    struct pxl_saver saver = pxl_saver_begin(path, o->options.items, (size_t)o->options.count);
    for (const struct pxl_entry *e = pxl_script_list(s) + first; e < pxl_script_list(s) + end; e++)
        if (e->image && e->page == PXL_NO_PAGE && !e->deferred)
            pxl_screen_fit(&saver.screen, &e->image->picture);
    for (int i = first; i < end && !pxl_failed(&s->b); i++) {
        pixcl_image *image = image_to_write(o, i, end - first == 1);
        if (image)
            pxl_saver_add(&saver, image, &s->b.error);
        pxl_image_release(image);
    }
    if (!pxl_failed(&s->b))
        pxl_saver_finish(&saver, NULL, &s->b.error);
    pxl_saver_close(&saver);
}

/* Few programs expect several pictures in a .png or a .jpg, so those get them only from one of
 * their own kind. */
static bool holds_all(const struct output *o, const char *path)
{
    const struct pxl_script *s = o->script;
    const struct pxl_entry *list = pxl_script_list(s), *last = &list[pxl_script_length(s) - 1];
    if (!pxl_book_codec(o->codec) || pxl_setting(s, "+adjoin"))
        return false;
    const char *own = *o->codec->extensions, *source = pxl_tags_of(&list->image->picture)->format;
    const char *dot = strrchr(path, '.');
    if ((!pxl_same_keyword(own, "png") && !pxl_same_keyword(own, "jpg")) ||
        pxl_starts_with(path, "apng:") || (dot && pxl_same_keyword(dot, ".apng")))
        return true;
    return source && strcmp(source, own) == 0 && last->name == list->name &&
           last->scene != list->scene;
}

static void put_aside(struct pxl_script *s, const char *name)
{
    struct pxl_register *aside = PXL_SCRATCH(&s->b, struct pxl_register, 1);
    if (!aside)
        return;
    *aside = (struct pxl_register){s->registers, name};
    s->registers = aside;
    for (int i = 0; i < pxl_script_length(s); i++)
        pxl_entries_add(&s->b, &aside->entries, pxl_script_list(s)[i]);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Otherwise one image's file would replace another's. */
static bool has_a_name_for_each(const struct output *o)
{
    const int count = pxl_script_length(o->script);
    const char **names = PXL_SCRATCH(&o->script->b, const char *, count);
    for (int i = 0; names && i < count; i++)
        names[i] = pxl_script_expand(o->script, i, pxl_expand_file_name, o->name);
    if (!names)
        return false;
    qsort((void *)names, (size_t)count, sizeof *names, compare_names);
    for (int i = 1; i < count; i++)
        if (strcmp(names[i - 1], names[i]) == 0)
            return false;
    return true;
}

static bool is_off(struct pxl_script *s, const char *setting)
{
    bool is_on = true;
    if (pxl_setting(s, setting))
        pxl_boolean.convert(&s->b, &(struct pxl_param){0},
                            &(pixcl_arg)PIXCL_TEXT(setting, pxl_setting(s, setting)), &is_on);
    return !is_on;
}

/* An output may be an input, but not under a number that nobody asked for. */
static void refuse_replacing_inputs(const struct output *o)
{
    struct pxl_script *s = o->script;
    struct pxl_guard named = {0};
    for (size_t i = 0; i < s->steps.word_count; i++)
        pxl_guard_word(&named, s->steps.words[i]);
    for (int i = 0; i < pxl_script_length(s); i++)
        if (pxl_script_list(s)[i].name) /* a wildcard or a list may have given it */
            pxl_guard_word(&named, pxl_script_list(s)[i].name);
    if (!pxl_failed(&s->b))
        pxl_guard_check(&named, &s->b.error);
    for (int i = 0; i < pxl_script_length(s) && !pxl_failed(&s->b); i++) {
        struct pxl_text path;
        if (!path_of(o, i, true, &path) && !pxl_failed(&s->b) &&
            pxl_guard_has(&named, pxl_without_format(path.chars)))
            pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT,
                       "one of %d pictures would replace %.300s, which is an input or another's "
                       "output",
                       pxl_script_length(s), path.chars);
        free(path.chars);
    }
    pxl_guard_free(&named);
}

static void write_each(const struct output *o, bool is_stream)
{
    struct pxl_script *s = o->script;
    const int count = pxl_script_length(s);
    for (int i = 1; i < count; i++) /* so that most faults are found before any file is made */
        pxl_image_release(pxl_entry_image(s, &pxl_script_list(s)[i]));
    if (!is_stream)
        refuse_replacing_inputs(o);
    for (int i = 0; i < count && !pxl_failed(&s->b); i++) {
        struct pxl_text path;
        path_of(o, i, !is_stream, &path);
        if (!pxl_failed(&s->b))
            write_file(o, path.chars, i, i + 1);
        free(path.chars);
    }
}

static void write_files(struct output *o)
{
    struct pxl_script *s = o->script;
    const int count = pxl_script_length(s);
    const char *bare = o->name;
    if (!pxl_entry_settle(s, pxl_script_list(s)))
        return;
    if (pxl_output_codec(&bare, &pxl_script_list(s)->image->picture, &o->codec, &s->b.error) !=
        PIXCL_OK) {
        pxl_error_prefix(&s->b.error, "%s", pxl_output_name(bare));
        return;
    }
    pxl_script_save_options(s, &o->options);
    if (is_off(s, "-define colorspace:auto-grayscale") &&
        pxl_script_list(s)->image->picture.implies_color)
        pxl_step_number(&o->options, "true_color", 1);
    o->names_differ = o->is_pattern && strstr(o->name, "%[filename:") && has_a_name_for_each(o);
    struct pxl_text path;
    const bool is_one_file = !path_of(o, 0, false, &path) && (count == 1 || holds_all(o, o->name));
    if (is_one_file && !pxl_failed(&s->b))
        write_file(o, path.chars, 0, count);
    free(path.chars);
    if (!is_one_file)
        write_each(o, strcmp(bare, "-") == 0);
}

void pxl_script_write(struct pxl_script *s, const char *name, bool is_pattern)
{
    if ((is_pattern && pxl_same_keyword(name, "null:")) || !pxl_script_has_images(s))
        return;
    if (is_pattern && pxl_starts_with(name, "mpr:"))
        put_aside(s, name + strlen("mpr:"));
    else if (!is_pattern || !(pxl_script_print(s, name) || pxl_script_write_raw(s, name)))
        write_files(&(struct output){s, name, is_pattern});
}
