/* The report: the page in cli/diff/page/, with the results put into it. */
#include <dirent.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "codecs/files/output.h"
#include "diff.h"
#include "walk.h"
#include "whole_file.h"

static const char page_name[] = "index.html", placeholder[] = "\"RESULTS\"";
static const char picture_folder[] = "pixcl-pictures";
static const char *const picture_names[DIFF_PICTURES] = {"baseline", "test", "overlay"};

/* Pictures go by number, since no file name is safe in every URL, archive and file system. */
void diff_picture_name(const struct diff_run *run, const struct diff_pair *pair, int picture,
                       char name[DIFF_PICTURE_NAME_SIZE])
{
    snprintf(name, DIFF_PICTURE_NAME_SIZE, "%s/%td-%s.png", picture_folder, pair - run->pairs + 1,
             picture_names[picture]);
}

static bool is_picture_name(const char *name)
{
    const size_t digits = strspn(name, "0123456789");
    for (int picture = 0; digits && picture < DIFF_PICTURES; picture++) {
        char ending[DIFF_PICTURE_NAME_SIZE];
        snprintf(ending, sizeof ending, "-%s.png", picture_names[picture]);
        if (strcmp(name + digits, ending) == 0)
            return true;
    }
    return false;
}

static const char *in_report(const struct diff_run *run, const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", run->report, name);
    return path;
}

void diff_guard_report(struct diff_run *run)
{
    char path[PATH_MAX], name[DIFF_PICTURE_NAME_SIZE];
    for (const struct diff_asset *asset = diff_assets; asset->name; asset++)
        cli_guard_output(&run->guard, in_report(run, asset->name, path), "--report");
    for (size_t i = 0; i < run->pair_count * DIFF_PICTURES; i++) {
        diff_picture_name(run, &run->pairs[i / DIFF_PICTURES], (int)(i % DIFF_PICTURES), name);
        cli_guard_output(&run->guard, in_report(run, name, path), "--report");
    }
}

bool diff_start_report(const struct diff_run *run)
{
    char path[PATH_MAX];
    for (int side = 0; side < DIFF_SIDES; side++)
        if (cli_lies_within(run->roots[side], in_report(run, picture_folder, path)))
            return cli_fail("--report: %s belongs to the report, and would be replaced",
                            run->roots[side]);
    if (strlen(run->report) + DIFF_PICTURE_NAME_SIZE >= PATH_MAX)
        return cli_fail("--report: the folder's name is too long");
    pixcl_error err;
    if (cli_make_parents(in_report(run, page_name, path), &err) != PIXCL_OK ||
        (access(path, F_OK) == 0 && pxl_write_file(path, "", 0, &err) != PIXCL_OK))
        return cli_fail("cannot write the report: %s", err.message);

    DIR *folder = opendir(in_report(run, picture_folder, path));
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (is_picture_name(entry->d_name))
            unlinkat(dirfd(folder), entry->d_name, 0);
    if (folder)
        closedir(folder);
    return true;
}

/* Trouble, then changes from the largest, then lone pictures, and then those that passed. */
static int compare_badness(const void *first, const void *second)
{
    static const int ranks[DIFF_STATUSES] = {[DIFF_CHANGED] = 1,
                                             [DIFF_RESIZED] = 1,
                                             [DIFF_REMOVED] = 2,
                                             [DIFF_ADDED] = 3,
                                             [DIFF_SAME] = 4};
    const struct diff_pair *pairs[2] = {*(const struct diff_pair *const *)first,
                                        *(const struct diff_pair *const *)second};
    double keys[2][3];
    for (int i = 0; i < 2; i++) {
        const pixcl_comparison *result = &pairs[i]->result;
        const double unscored = pairs[i]->status == DIFF_SAME ? INFINITY : -INFINITY;
        keys[i][0] = ranks[pairs[i]->status];
        keys[i][1] = isnan(result->score) ? unscored : result->score;
        keys[i][2] = result->similarity;
    }
    for (int k = 0; k < COUNT(keys[0]); k++)
        if (keys[0][k] != keys[1][k])
            return keys[0][k] < keys[1][k] ? -1 : 1;
    return strcmp(pairs[0]->name, pairs[1]->name);
}

static cJSON *entry_of(const struct diff_run *run, const struct diff_pair *pair)
{
    cJSON *entry = diff_pair_json(run, pair),
          *pictures = cJSON_AddObjectToObject(entry, "pictures");
    for (int picture = 0; picture < DIFF_PICTURES; picture++) {
        char name[DIFF_PICTURE_NAME_SIZE];
        diff_picture_name(run, pair, picture, name);
        if (pair->shown[picture])
            cJSON_AddStringToObject(pictures, picture_names[picture], name);
    }
    return entry;
}

/* The JSON of the run, with its worst pair first. */
static char *print_results(const struct diff_run *run)
{
    cJSON *results = diff_run_json(run), *list = cJSON_AddArrayToObject(results, "pairs");
    const struct diff_pair **order = CLI_NEW(const struct diff_pair *, run->pair_count);
    for (size_t i = 0; i < run->pair_count; i++)
        order[i] = &run->pairs[i];
    qsort((void *)order, run->pair_count, sizeof *order, compare_badness);
    for (size_t i = 0; i < run->pair_count; i++)
        cJSON_AddItemToArray(list, entry_of(run, order[i]));
    char *text = cJSON_PrintUnformatted(results);
    free((void *)order);
    cJSON_Delete(results);
    return text;
}

static void write_page(const struct diff_run *run, FILE *to)
{
    const struct diff_asset *page = diff_assets;
    while (strcmp(page->name, page_name) != 0)
        page++;
    char *results = print_results(run);
    const char *gap = strstr(page->text, placeholder);
    fwrite(page->text, 1, (size_t)(gap - page->text), to);
    /* Without a '<', no file name can end the script element that holds it. */
    for (const char *c = results; *c; c++) {
        if (*c == '<')
            fputs("\\u003c", to);
        else
            fputc(*c, to);
    }
    fputs(gap + strlen(placeholder), to);
    free(results);
}

bool diff_finish_report(const struct diff_run *run)
{
    char path[PATH_MAX];
    for (const struct diff_asset *asset = diff_assets; asset->name; asset++)
        if (strcmp(asset->name, page_name) != 0 &&
            !cli_write_file(in_report(run, asset->name, path), asset->text, strlen(asset->text)))
            return false;
    return diff_save(run, write_page, in_report(run, page_name, path));
}
