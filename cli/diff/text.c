/* Results in words. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "diff.h"

static void describe_change(const struct pxl_pair *pair, char buffer[DIFF_DESCRIPTION_SIZE])
{
    const pixcl_comparison *result = &pair->result;
    char score[64] = "", excused[64] = "";
    if (!isnan(result->score))
        snprintf(score, sizeof score,
                 pair->set->options.metric == &pxl_metric_psnr ? "PSNR %.4f dB, " : "SSIM %.6f, ",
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

static const char *with_pages(const struct pxl_pair *pair, char buffer[DIFF_DESCRIPTION_SIZE])
{
    const pixcl_comparison *result = &pair->result;
    const int *counts = result->page_counts;
    const size_t length = strlen(buffer);
    if (counts[PXL_BASELINE] != counts[PXL_TEST])
        snprintf(buffer, DIFF_DESCRIPTION_SIZE, "%d pictures became %d; %lld pixels differ",
                 counts[PXL_BASELINE], counts[PXL_TEST], (long long)result->different_pixels);
    else if (pair->is_retimed)
        snprintf(buffer + length, DIFF_DESCRIPTION_SIZE - length,
                 "; picture [%d] of %d has another delay or loop count", result->page,
                 counts[PXL_TEST]);
    else if (pxl_compared_pages(result) && result->different_pixels)
        snprintf(buffer + length, DIFF_DESCRIPTION_SIZE - length, "; first in picture [%d] of %d",
                 result->page, counts[PXL_TEST]);
    return buffer;
}

const char *diff_describe(const struct pxl_pair *pair, char buffer[DIFF_DESCRIPTION_SIZE])
{
    const struct pxl_pair_size old = pair->sizes[PXL_BASELINE], new = pair->sizes[PXL_TEST];
    switch (pair->status) {
    case PXL_PAIR_SAME:
    case PXL_PAIR_CHANGED:
        describe_change(pair, buffer);
        return with_pages(pair, buffer);
    case PXL_PAIR_RESIZED:
        snprintf(buffer, DIFF_DESCRIPTION_SIZE, "%dx%d became %dx%d; %lld pixels differ", old.width,
                 old.height, new.width, new.height, (long long)pair->result.different_pixels);
        return with_pages(pair, buffer);
    case PXL_PAIR_ADDED:
        return pair->set->folders ? "only in the test folder" : "there was no baseline";
    case PXL_PAIR_REMOVED:
        return "only in the baseline folder";
    default:
        return pair->error;
    }
}

static void print_totals(const pixcl_diff *diff, size_t updated, FILE *to)
{
    fprintf(to, "%zu %s in %.2f s", diff->pair_count, diff->pair_count == 1 ? "pair" : "pairs",
            diff->seconds);
    const char *separator = ": ";
    for (int status = 0; status < PXL_PAIR_STATUSES; status++) {
        if (diff->counts[status]) {
            fprintf(to, "%s%zu %s", separator, diff->counts[status], pxl_pair_status_names[status]);
            separator = ", ";
        }
    }
    if (diff->last_set->update)
        fprintf(to, "; %zu updated", updated);
    fputc('\n', to);
}

void diff_print_summary(const pixcl_diff *diff, FILE *to)
{
    char buffer[DIFF_DESCRIPTION_SIZE];
    size_t updated = 0;
    for (const struct pxl_pair *pair = diff->pairs; pair < diff->pairs + diff->pair_count; pair++) {
        const char *status = pxl_pair_status_names[pair->status];
        updated += pair->updated;
        if (!diff->last_set->folders) {
            fprintf(to, "%s: %s%s\n", status, diff_describe(pair, buffer),
                    pair->updated ? "; the baseline was updated" : "");
        } else if (pair->status != PXL_PAIR_SAME) {
            char *name = cli_printable(pair->name);
            const bool measured =
                pair->status == PXL_PAIR_CHANGED || pair->status == PXL_PAIR_RESIZED;
            fprintf(to, "%-10s %s%s%s\n", status, name, measured ? ": " : "",
                    measured ? diff_describe(pair, buffer) : "");
            free(name);
        }
    }
    if (diff->last_set->folders)
        print_totals(diff, updated, to);
}
