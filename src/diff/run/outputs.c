/* Nothing that is written may replace an input, or be taken for one in the next run. */
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "diff/run/report.h"
#include "diff/run/run.h"

char *pxl_pair_drawing_path(const struct pxl_pair *pair, const char *place)
{
    if (!pair->set->folders)
        return pxl_join("", place);
    const bool is_png = strcasecmp(pxl_extension(pair->name), ".png") == 0;
    char *name = pxl_new_path("%s%s", pair->name, is_png ? "" : ".png");
    char *path = name ? pxl_path_in(place, name) : NULL;
    free(name);
    return path;
}

static pixcl_status stay_outside(const struct pxl_diff_set *set, const char *option,
                                 const char *path, pixcl_error *err)
{
    for (int side = 0; set->folders && side < PXL_SIDES; side++)
        if (pxl_lies_within(path, set->roots[side]))
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "%s: %s would write into the input %s", option,
                            path, set->roots[side]);
    return PIXCL_OK;
}

static pixcl_status guard_drawing(pixcl_diff *diff, const struct pxl_pair *pair, const char *name,
                                  const char *place, pixcl_error *err)
{
    if (!place)
        return PIXCL_OK;
    char option[sizeof "--output"];
    pxl_format(option, sizeof option, "%s%s", pair->set->dashes, name);
    if (!*place)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "%s needs a path", option);
    if (pair == diff->pairs || pair->set != pair[-1].set) {
        if (pair->set->folders && pxl_is_standard_stream(place))
            return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                            "%s needs a folder, since two folders are compared", option);
        TRY(stay_outside(pair->set, option, place, err));
    }
    char *path = pxl_pair_drawing_path(pair, place);
    if (!path)
        return pxl_out_of_memory(err);
    const pixcl_status status = stay_outside(pair->set, option, path, err);
    pxl_guard_output(&diff->guard, pxl_without_format(path), option);
    free(path);
    return status;
}

static pixcl_status guard_pair(pixcl_diff *diff, const struct pxl_pair *pair, pixcl_error *err)
{
    for (int side = 0; side < PXL_SIDES; side++) {
        const char *path = pair->paths[side];
        if (pair->set->is_copyable && pxl_without_format(path) == path)
            pxl_guard_input(&diff->guard, path, pair->paths[PXL_TEST]);
        else
            pxl_guard_word(&diff->guard, path);
    }
    TRY(guard_drawing(diff, pair, "mask", pair->set->mask, err));
    return guard_drawing(diff, pair, "output", pair->set->output, err);
}

static pixcl_status guard_report(pixcl_diff *diff, pixcl_error *err)
{
    char page[PATH_MAX], store[PATH_MAX];
    pxl_format(page, sizeof page, "%s/" PXL_REPORT_PAGE, diff->report);
    pxl_format(store, sizeof store, "%s/" PXL_STORE_FOLDER, diff->report);
    const char *intruder = pxl_guard_below(&diff->guard, store);
    for (const struct pxl_diff_set *set = diff->last_set; set; set = set->previous) {
        for (int side = 0; set->folders && side < PXL_SIDES; side++) {
            const char *root = set->roots[side];
            if (pxl_lies_within(root, diff->report) && pxl_lies_within(diff->report, root))
                return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                                "the report's folder %s is one of the folders to compare",
                                diff->report);
            intruder = pxl_lies_within(root, store) ? root : intruder;
        }
    }
    if (intruder)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "%s belongs to the report, and would be replaced",
                        intruder);
    pxl_guard_output(&diff->guard, page, "the report");
    return PIXCL_OK;
}

static bool writes_files(const pixcl_diff *diff)
{
    bool writes = diff->report || diff->guard.count || diff->guard.failed;
    for (const struct pxl_diff_set *set = diff->last_set; set; set = set->previous)
        writes |= set->update || set->mask || set->output;
    return writes;
}

pixcl_status pxl_diff_check_outputs(pixcl_diff *diff, pixcl_error *err)
{
    if (!writes_files(diff))
        return PIXCL_OK;
    struct pxl_pair *end = diff->pairs + diff->pair_count;
    for (const struct pxl_pair *pair = diff->pairs; pair < end; pair++)
        TRY(guard_pair(diff, pair, err));
    /* Even a pair that is left out must not be written over. */
    for (size_t i = 0; i < diff->left_out.count; i++)
        pxl_guard_input(&diff->guard, diff->left_out.items[i], diff->left_out.items[i | PXL_TEST]);
    if (diff->report)
        TRY(guard_report(diff, err));
    TRY(pxl_guard_check(&diff->guard, err));
    for (struct pxl_pair *pair = diff->pairs; pair < end; pair++)
        if (pair->set->is_copyable && (pair->set->update || diff->report))
            pair->victim =
                pxl_guard_victim(&diff->guard, pair->paths[PXL_TEST], pair->paths[PXL_BASELINE]);
    return PIXCL_OK;
}
