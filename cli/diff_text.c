/* Results in words. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "diff.h"

const char *const diff_status_names[DIFF_STATUSES] = {"same",    "changed",    "resized", "added",
                                                      "removed", "unreadable", "failed"};

/* The length of the character at `text`, or 0 unless it is one that XML allows and that prints. */
static int printable_length(const unsigned char *text)
{
    if (*text < 0x80)
        return *text >= ' ' && *text != 0x7f;
    const int length = *text >= 0xf8   ? 0
                       : *text >= 0xf0 ? 4
                       : *text >= 0xe0 ? 3
                       : *text >= 0xc0 ? 2
                                       : 0;
    unsigned code = *text & 0x7fu >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    static const unsigned least[] = {0, 0, 0xa0, 0x800, 0x10000};
    const bool reserved = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
    return code >= least[length] && code <= 0x10ffff && !reserved ? length : 0;
}

char *diff_printable(const char *text)
{
    char *copy = malloc(strlen(text) * strlen("\\xff") + 1), *end = copy;
    if (!copy)
        return NULL;
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        const int length = printable_length(next);
        if (length)
            end = mempcpy(end, next, (size_t)length);
        else
            end += sprintf(end, "\\x%02x", *next);
        next += length ? length : 1;
    }
    *end = '\0';
    return copy;
}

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

const char *diff_describe(const struct diff_run *run, const struct diff_pair *pair,
                          char buffer[DIFF_DESCRIPTION_SIZE])
{
    const struct diff_size old = pair->sizes[DIFF_BASELINE], new = pair->sizes[DIFF_TEST];
    switch (pair->status) {
    case DIFF_SAME:
    case DIFF_CHANGED:
        describe_change(run, &pair->result, buffer);
        return buffer;
    case DIFF_RESIZED:
        snprintf(buffer, DIFF_DESCRIPTION_SIZE, "%dx%d became %dx%d; %lld pixels differ", old.width,
                 old.height, new.width, new.height, (long long)pair->result.different_pixels);
        return buffer;
    case DIFF_ADDED:
        return "only in the test folder";
    case DIFF_REMOVED:
        return "only in the baseline folder";
    default:
        return pair->error ? pair->error : "out of memory";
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
            char *name = diff_printable(pair->name);
            const bool measured = pair->status == DIFF_CHANGED || pair->status == DIFF_RESIZED;
            fprintf(to, "%-10s %s%s%s\n", status, name ? name : "?", measured ? ": " : "",
                    measured ? diff_describe(run, pair, buffer) : "");
            free(name);
        }
    }
    if (run->folders)
        print_totals(run, updated, to);
}
