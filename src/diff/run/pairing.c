/* Which pictures are compared with which. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/cancel.h"
#include "codecs/codec.h"
#include "codecs/folders/walk.h"
#include "diff/run/run.h"

static int compare_names(const void *name, const void *item)
{
    return strcmp(name, *(char *const *)item);
}

static bool is_listed(const struct pxl_paths files[PXL_SIDES], const char *name)
{
    for (int side = 0; side < PXL_SIDES; side++)
        if (files[side].count && bsearch(name, (const void *)files[side].items, files[side].count,
                                         sizeof *files->items, compare_names))
            return true;
    return false;
}

/* A pattern that is one pair's very path means that pair alone. */
static bool matches(struct pxl_globs globs, const struct pxl_paths files[PXL_SIDES],
                    const char *name)
{
    for (size_t i = 0; i < globs.count; i++) {
        const char *glob = globs.items[i], *pattern = glob + (strncmp(glob, "./", 2) == 0 ? 2 : 0);
        if (is_listed(files, pattern)
                ? strcmp(pattern, name) == 0
                : fnmatch(pattern, name, 0) == 0 || fnmatch(glob, pxl_base_name(name), 0) == 0)
            return true;
    }
    return !globs.count;
}

void pxl_pair_free(struct pxl_pair *pair)
{
    free(pair->name);
    free(pair->paths[PXL_BASELINE]);
    free(pair->paths[PXL_TEST]);
    free(pair->error);
    free(pair->exhibit.areas.rects);
}

/* Each of these two takes what it needs of `pair`, and returns false if memory ran out. */
static bool choose(pixcl_diff *diff, struct pxl_pair *pair)
{
    struct pxl_pair *pairs = pxl_grow(diff->pairs, diff->pair_count, sizeof *pairs);
    if (!pairs)
        return false;
    diff->pairs = pairs;
    pairs[diff->pair_count++] = *pair;
    *pair = (struct pxl_pair){0};
    return true;
}

static bool leave_out(pixcl_diff *diff, struct pxl_pair *pair)
{
    for (int side = 0; side < PXL_SIDES; side++) {
        pxl_paths_add(&diff->left_out, pair->paths[side]);
        pair->paths[side] = NULL;
    }
    return !diff->left_out.failed;
}

static pixcl_status consider(pixcl_diff *diff, const char *name, bool in_baseline, bool in_test,
                             bool chosen, pixcl_error *err)
{
    const struct pxl_diff_set *set = diff->last_set;
    struct pxl_pair pair = {set, .name = strdup(name), .present = {in_baseline, in_test}};
    for (int side = 0; side < PXL_SIDES; side++)
        pair.paths[side] =
            set->folders ? pxl_path_in(set->roots[side], name) : strdup(set->roots[side]);
    bool has_memory = pair.name && pair.paths[PXL_BASELINE] && pair.paths[PXL_TEST];
    if (has_memory && (!set->folders || pxl_is_picture(pair.paths[PXL_BASELINE]) ||
                       pxl_is_picture(pair.paths[PXL_TEST])))
        has_memory = chosen ? choose(diff, &pair) : leave_out(diff, &pair);
    pxl_pair_free(&pair);
    return has_memory ? pxl_check_cancelled(err) : pxl_out_of_memory(err);
}

static pixcl_status pair_folders(pixcl_diff *diff, struct pxl_paths files[PXL_SIDES],
                                 pixcl_error *err)
{
    const struct pxl_diff_set *set = diff->last_set;
    for (int side = set->lacks_baseline; side < PXL_SIDES; side++)
        TRY(pxl_walk(set->roots[side], diff->report, &files[side], &diff->errors, err));
    const struct pxl_paths *old = &files[PXL_BASELINE], *new = &files[PXL_TEST];
    for (size_t i = 0, j = 0; i < old->count || j < new->count;) {
        const int order = i == old->count   ? 1
                          : j == new->count ? -1
                                            : strcmp(old->items[i], new->items[j]);
        const char *name = order <= 0 ? old->items[i] : new->items[j];
        i += order <= 0;
        j += order >= 0;
        TRY(consider(diff, name, order <= 0, order >= 0, matches(set->globs, files, name), err));
    }
    return PIXCL_OK;
}

pixcl_status pxl_diff_find_pairs(pixcl_diff *diff, pixcl_error *err)
{
    const struct pxl_diff_set *set = diff->last_set;
    if (!set->folders)
        return consider(diff, set->name ? set->name : set->roots[PXL_TEST], !set->lacks_baseline,
                        true, true, err);
    const size_t earlier_pairs = diff->pair_count, earlier_errors = diff->errors.count;
    struct pxl_paths files[PXL_SIDES] = {{0}};
    const pixcl_status status = pair_folders(diff, files, err);
    for (int side = 0; side < PXL_SIDES; side++)
        pxl_paths_free(&files[side]);
    if (status != PIXCL_OK || diff->pair_count > earlier_pairs)
        return status;
    if (diff->errors.count > earlier_errors)
        return pxl_fail(err, PIXCL_ERR_IO, "%s", diff->errors.items[earlier_errors]);
    if (set->globs.count)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "%smatch: no picture in either folder matches",
                        set->dashes);
    return pxl_fail(err, PIXCL_ERR_ARGUMENT, "neither folder has any pictures");
}
