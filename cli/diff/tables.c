/* Results as CSV, as JUnit XML and as JSON. */
#include <math.h>
#include <string.h>

#include "diff.h"
#include "paths.h"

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

static void write_measures(const struct pxl_pair *pair, FILE *to)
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
    const bool measured = r->total_pixels && !pxl_pair_is_trouble(pair->status);
    for (int i = 0; i < COUNT(numbers); i++) {
        if (measured && !isnan(numbers[i]))
            fprintf(to, "%.13g", numbers[i]);
        fputc(',', to);
    }
}

void diff_write_csv(const pixcl_diff *diff, FILE *to)
{
    fputs("name,status,different_pixels,antialiased_pixels,total_pixels,similarity,score,"
          "max_red,max_green,max_blue,max_alpha,box_x,box_y,box_width,box_height,seconds,error\r\n",
          to);
    for (const struct pxl_pair *pair = diff->pairs; pair < diff->pairs + diff->pair_count; pair++) {
        write_cell(pair->name, to);
        fprintf(to, ",%s,", pxl_pair_status_names[pair->status]);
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

static void write_test_case(const struct pxl_pair *pair, FILE *to)
{
    char buffer[DIFF_DESCRIPTION_SIZE];
    fprintf(to, "    <testcase classname=\"pixcl.diff\" time=\"%.6f\"", pair->result.seconds);
    write_attribute("name", pair->name, to);
    if (pair->status == PXL_PAIR_SAME) {
        fputs("/>\n", to);
        return;
    }
    fprintf(to, ">\n      <%s type=\"%s\"", pxl_pair_is_trouble(pair->status) ? "error" : "failure",
            pxl_pair_status_names[pair->status]);
    write_attribute("message", diff_describe(pair, buffer), to);
    fputs("/>\n    </testcase>\n", to);
}

void diff_write_junit(const pixcl_diff *diff, FILE *to)
{
    const size_t errors = diff->counts[PXL_PAIR_UNREADABLE] + diff->counts[PXL_PAIR_FAILED];
    fprintf(to,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"pixcl diff\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\""
            " time=\"%.6f\">\n",
            diff->pair_count, diff->pair_count - diff->counts[PXL_PAIR_SAME] - errors, errors,
            diff->seconds);
    for (size_t i = 0; i < diff->pair_count; i++)
        write_test_case(&diff->pairs[i], to);
    fputs("  </testsuite>\n</testsuites>\n", to);
}

/* Of two files, only their pair. */
void diff_write_json(const pixcl_diff *diff, FILE *to)
{
    char *text;
    if (diff->last_set->folders) {
        pxl_diff_json(diff, &text, NULL);
    } else {
        struct pxl_json json = pxl_json_new();
        pxl_pair_describe(&json, json.root, diff->pairs);
        pxl_json_finish(&json, &text, NULL);
    }
    fprintf(to, "%s\n", (const char *)cli_must(text));
    free(text);
}

bool diff_save(const pixcl_diff *diff, diff_writer *writer, const char *path)
{
    char *text = NULL;
    size_t size = 0;
    FILE *memory = cli_must(open_memstream(&text, &size));
    writer(diff, memory);
    const bool is_whole = !ferror(memory) && fclose(memory) == 0;
    const bool saved = cli_write_file(path, cli_must(is_whole ? text : NULL), size);
    free(text);
    return saved;
}
