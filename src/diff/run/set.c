/* The arguments of pixcl_diff_add(). */
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "diff/run/run.h"

static void convert_glob(struct pxl_builder *b, const struct pxl_param *param, const pixcl_arg *arg,
                         void *field)
{
    (void)param;
    struct pxl_globs *globs = field;
    globs->items[globs->count++] = pxl_arg_text(b, arg);
}

static const struct pxl_type glob_type = {"glob", convert_glob};

static const struct pxl_param params[] = {
    {"match", &glob_type, offsetof(struct pxl_diff_set, globs), .option = "--match"},
    {"name", &pxl_string, offsetof(struct pxl_diff_set, name)},
    {"mask", &pxl_string, offsetof(struct pxl_diff_set, mask), .option = "--mask"},
    {"output", &pxl_string, offsetof(struct pxl_diff_set, output), .option = "--output"},
    {"update", &pxl_boolean, offsetof(struct pxl_diff_set, update), .option = "--update"},
    {"may_add", &pxl_boolean, offsetof(struct pxl_diff_set, may_add)},
};

/* What is not the set's own is for the comparison. */
static void bind(struct pxl_builder *b, struct pxl_diff_set *set, const pixcl_arg *args,
                 size_t arg_count)
{
    pixcl_arg *own = PXL_SCRATCH(b, pixcl_arg, arg_count),
              *others = PXL_SCRATCH(b, pixcl_arg, arg_count);
    if (!own || !others)
        return;
    size_t own_count = 0, other_count = 0;
    for (size_t i = 0; i < arg_count; i++) {
        if (pxl_param_find(params, COUNT(params), args[i].name))
            own[own_count++] = args[i];
        else
            others[other_count++] = args[i];
    }
    set->dashes = own_count && *own->name == '-' ? "--" : "";
    pxl_bind(b, params, COUNT(params), own, own_count, set);
    set->options = pxl_diff_options_read(b, others, other_count);
}

static bool is_copyable(const char *baseline, const char *test)
{
    return pxl_without_format(baseline) == baseline && !strchr(pxl_extension(baseline), '[') &&
           !pxl_is_standard_stream(baseline) && !pxl_is_standard_stream(test) &&
           strcasecmp(pxl_extension(baseline), pxl_extension(test)) == 0;
}

static void look_at_roots(struct pxl_builder *b, struct pxl_diff_set *set)
{
    const char *baseline = set->roots[PXL_BASELINE], *test = set->roots[PXL_TEST];
    set->lacks_baseline =
        (set->update || set->may_add) && access(baseline, F_OK) != 0 && errno == ENOENT;
    set->folders = pxl_is_folder(set->lacks_baseline ? test : baseline);
    set->is_copyable = set->folders || is_copyable(baseline, test);
    if (set->folders != pxl_is_folder(test))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%s is a folder, but %s is not",
                   set->folders ? baseline : test, set->folders ? test : baseline);
    if (!set->folders && set->globs.count)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%smatch is for two folders", set->dashes);
    if (set->folders && set->name)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "name is for two files");
    if (pxl_is_standard_stream(baseline) && pxl_is_standard_stream(test))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "only one picture can come from standard input");
    if (set->update && !set->is_copyable)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "%supdate copies a file, so it needs two with the same extension", set->dashes);
}

static bool keep_text(struct pxl_arena *arena, const char **text)
{
    return !*text || (*text = pxl_arena_copy(arena, *text, strlen(*text) + 1, 1));
}

/* Copies what the set has borrowed from the caller and from the builder. */
static bool keep(struct pxl_arena *arena, struct pxl_diff_set *set)
{
    const char **texts[] = {&set->roots[PXL_BASELINE], &set->roots[PXL_TEST], &set->name,
                            &set->mask, &set->output};
    struct pxl_ignored *ignored = &set->options.ignored;
    ignored->rects =
        pxl_arena_copy(arena, ignored->rects, (size_t)ignored->count, sizeof *ignored->rects);
    bool kept = ignored->rects != NULL;
    for (int i = 0; i < COUNT(texts); i++)
        kept &= keep_text(arena, texts[i]);
    for (size_t i = 0; i < set->globs.count; i++)
        kept &= keep_text(arena, &set->globs.items[i]);
    return kept;
}

pixcl_status pxl_diff_read_set(pixcl_diff *diff, const char *baseline, const char *test,
                               const pixcl_arg *args, size_t arg_count, pixcl_error *err)
{
    struct pxl_diff_set *set = PXL_NEW(&diff->arena, struct pxl_diff_set, 1);
    const char **globs = PXL_NEW(&diff->arena, const char *, arg_count);
    if (!set || !globs)
        return pxl_out_of_memory(err);
    *set = (struct pxl_diff_set){.previous = diff->last_set,
                                 .index = diff->last_set ? diff->last_set->index + 1 : 0,
                                 .roots = {baseline, test},
                                 .globs = {globs}};
    struct pxl_builder b = {0};
    bind(&b, set, args, arg_count);
    if (!pxl_failed(&b))
        look_at_roots(&b, set);
    const bool kept = !pxl_failed(&b) && keep(&diff->arena, set);
    TRY(pxl_builder_finish(&b, err));
    if (!kept)
        return pxl_out_of_memory(err);
    set->options.pictures = set->mask || set->output || diff->report;
    diff->last_set = set;
    return PIXCL_OK;
}
