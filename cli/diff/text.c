/* Results in words. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "diff.h"

const char *const diff_status_names[DIFF_STATUSES] = {"same",    "changed",    "resized", "added",
                                                      "removed", "unreadable", "failed"};

static void describe_change(const struct diff_run *run, const pixcl_comparison *result,
                            char buffer[DIFF_DESCRIPTION_SIZE])
{
    char score[64] = "", excused[64] = "";
    if (!isnan(result->score))
        snprintf(score, sizeof score,
                 strcasecmp(run->metric, "psnr") == 0 ? "PSNR %.4f dB, " : "SSIM %.6f, ",
                 result->score);
    if (result->antialiased_pixels)
        snprintf(excused, sizeof excused, "; %lld excused as anti-aliasing",
                 (long long)result->antialiased_pixels);
    if (!result->different_pixels)
        snprintf(buffer, DIFF_DESCRIPTION_SIZE, "%sno pixel differs%s", score, excused);
    else
        snprintf(buffer, DIFF_DESCRIPTION_SIZE,
                 "%s%lld of %lld pixels differ (%.3g%%), within %dx%d+%d+%d%s", score,
                 (long long)result->different_pixels, (long long)result->total_pixels,
                 100 * (1 - result->similarity), result->width, result->height, result->x,
                 result->y, excused);
}

static const char *with_pages(const pixcl_comparison *result, char buffer[DIFF_DESCRIPTION_SIZE])
{
    const int *counts = result->page_counts;
    const size_t length = strlen(buffer);
    if (counts[DIFF_BASELINE] != counts[DIFF_TEST])
        snprintf(buffer, DIFF_DESCRIPTION_SIZE, "%d pictures became %d; %lld pixels differ",
                 counts[DIFF_BASELINE], counts[DIFF_TEST], (long long)result->different_pixels);
    else if (diff_has_pages(result) && result->different_pixels)
        snprintf(buffer + length, DIFF_DESCRIPTION_SIZE - length, "; first in picture [%d] of %d",
                 result->page, counts[DIFF_TEST]);
    return buffer;
}

const char *diff_describe(const struct diff_run *run, const struct diff_pair *pair,
                          char buffer[DIFF_DESCRIPTION_SIZE])
{
    const struct diff_size old = pair->sizes[DIFF_BASELINE], new = pair->sizes[DIFF_TEST];
    switch (pair->status) {
    case DIFF_SAME:
    case DIFF_CHANGED:
        describe_change(run, &pair->result, buffer);
        return with_pages(&pair->result, buffer);
    case DIFF_RESIZED:
        snprintf(buffer, DIFF_DESCRIPTION_SIZE, "%dx%d became %dx%d; %lld pixels differ", old.width,
                 old.height, new.width, new.height, (long long)pair->result.different_pixels);
        return with_pages(&pair->result, buffer);
    case DIFF_ADDED:
        return run->folders ? "only in the test folder" : "there was no baseline";
    case DIFF_REMOVED:
        return "only in the baseline folder";
    default:
        return pair->error;
    }
}

static void print_totals(const struct diff_run *run, size_t updated, FILE *to)
{
    fprintf(to, "%zu %s in %.2f s", run->pair_count, run->pair_count == 1 ? "pair" : "pairs",
            run->seconds);
    const char *separator = ": ";
    for (int status = 0; status < DIFF_STATUSES; status++) {
        if (run->counts[status]) {
            fprintf(to, "%s%zu %s", separator, run->counts[status], diff_status_names[status]);
            separator = ", ";
        }
    }
    if (run->update)
        fprintf(to, "; %zu updated", updated);
    fputc('\n', to);
}

void diff_print_summary(const struct diff_run *run, FILE *to)
{
    char buffer[DIFF_DESCRIPTION_SIZE];
    size_t updated = 0;
    for (const struct diff_pair *pair = run->pairs; pair < run->pairs + run->pair_count; pair++) {
        const char *status = diff_status_names[pair->status];
        updated += pair->updated;
        if (!run->folders) {
            fprintf(to, "%s: %s%s\n", status, diff_describe(run, pair, buffer),
                    pair->updated ? "; the baseline was updated" : "");
        } else if (pair->status != DIFF_SAME) {
            char *name = cli_printable(pair->name);
            const bool measured = pair->status == DIFF_CHANGED || pair->status == DIFF_RESIZED;
            fprintf(to, "%-10s %s%s%s\n", status, name, measured ? ": " : "",
                    measured ? diff_describe(run, pair, buffer) : "");
            free(name);
        }
    }
    if (run->folders)
        print_totals(run, updated, to);
}
