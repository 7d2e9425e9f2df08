/* Results as CSV and as JUnit XML. */
#include <math.h>
#include <string.h>

#include "diff.h"
#include "walk.h"
#include "whole_file.h"

/* An apostrophe keeps a spreadsheet from running the cell as a formula. */
static void write_cell(const char *raw, FILE *to)
{
    char *text = cli_printable(raw);
    const char first = text[strspn(text, " ")];
    fputs(first && strchr("=+-@", first) ? "\"'" : "\"", to);
    for (const char *c = text; *c; c++) {
        if (*c == '"')
            fputc('"', to);
        fputc(*c, to);
    }
    fputc('"', to);
    free(text);
}

static void write_measures(const struct diff_pair *pair, FILE *to)
{
    const pixcl_comparison *r = &pair->result;
    const double *largest = r->max_difference;
    const double numbers[] = {(double)r->different_pixels,
                              (double)r->antialiased_pixels,
                              (double)r->total_pixels,
                              r->similarity,
                              r->score,
                              largest[0],
                              largest[1],
                              largest[2],
                              largest[3],
                              r->x,
                              r->y,
                              r->width,
                              r->height,
                              r->seconds};
    const bool measured = r->total_pixels && !diff_is_trouble(pair->status);
    for (int i = 0; i < COUNT(numbers); i++) {
        if (measured && !isnan(numbers[i]))
            fprintf(to, "%.13g", numbers[i]);
        fputc(',', to);
    }
}

void diff_write_csv(const struct diff_run *run, FILE *to)
{
    fputs("name,status,different_pixels,antialiased_pixels,total_pixels,similarity,score,"
          "max_red,max_green,max_blue,max_alpha,box_x,box_y,box_width,box_height,seconds,error\r\n",
          to);
    for (const struct diff_pair *pair = run->pairs; pair < run->pairs + run->pair_count; pair++) {
        write_cell(pair->name, to);
        fprintf(to, ",%s,", diff_status_names[pair->status]);
        write_measures(pair, to);
        if (pair->error)
            write_cell(pair->error, to);
        fputs("\r\n", to);
    }
}

static void write_attribute(const char *name, const char *raw, FILE *to)
{
    char *text = cli_printable(raw);
    fprintf(to, " %s=\"", name);
    for (const char *c = text; *c; c++)
        fprintf(to, strchr("&<>\"", *c) ? "&#%d;" : "%c", *c);
    fputc('"', to);
    free(text);
}

static void write_test_case(const struct diff_run *run, const struct diff_pair *pair, FILE *to)
{
    char buffer[DIFF_DESCRIPTION_SIZE];
    fprintf(to, "    <testcase classname=\"pixcl.diff\" time=\"%.6f\"", pair->result.seconds);
    write_attribute("name", pair->name, to);
    if (pair->status == DIFF_SAME) {
        fputs("/>\n", to);
        return;
    }
    fprintf(to, ">\n      <%s type=\"%s\"", diff_is_trouble(pair->status) ? "error" : "failure",
            diff_status_names[pair->status]);
    write_attribute("message", diff_describe(run, pair, buffer), to);
    fputs("/>\n    </testcase>\n", to);
}

void diff_write_junit(const struct diff_run *run, FILE *to)
{
    const size_t errors = run->counts[DIFF_UNREADABLE] + run->counts[DIFF_FAILED];
    fprintf(to,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"pixcl diff\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\""
            " time=\"%.6f\">\n",
            run->pair_count, run->pair_count - run->counts[DIFF_SAME] - errors, errors,
            run->seconds);
    for (size_t i = 0; i < run->pair_count; i++)
        write_test_case(run, &run->pairs[i], to);
    fputs("  </testsuite>\n</testsuites>\n", to);
}

bool diff_save(const struct diff_run *run, diff_writer *writer, const char *path)
{
    char *text = NULL;
    size_t size = 0;
    FILE *memory = cli_must(open_memstream(&text, &size));
    writer(run, memory);
    const bool is_whole = !ferror(memory) && fclose(memory) == 0;
    const bool saved = cli_write_file(path, cli_must(is_whole ? text : NULL), size);
    free(text);
    return saved;
}
