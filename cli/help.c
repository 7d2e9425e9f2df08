/* `pixcl help`, made from the commands' tables and the library's description of its operations. */
#include <ctype.h>
#include <string.h>

#include "json.h"

enum { LINE_WIDTH = 80, ENTRY_INDENT = 24, LONGEST_LABEL = 128 };

/* A paragraph that is being wrapped. */
struct paragraph {
    int indent, column;
};

/* Adds the words of `text`, with `suffix` after the last. */
static void add_words(struct paragraph *p, const char *text, const char *suffix)
{
    while (*(text += strspn(text, " "))) {
        const int length = (int)strcspn(text, " ");
        const char *end = text[length] ? "" : suffix;
        if (p->column > p->indent && p->column + 1 + length + (int)strlen(end) > LINE_WIDTH) {
            putchar('\n');
            p->column = 0;
        }
        const int gap = p->column > p->indent ? 1 : p->indent - p->column;
        p->column += printf("%*s%.*s%s", gap, "", length, text, end);
        text += length;
    }
}

static void print_paragraph(int indent, const char *text, const char *suffix)
{
    add_words(&(struct paragraph){indent, 0}, text, suffix);
    putchar('\n');
}

/* Starts a line of a table. The caller ends it. */
static struct paragraph start_entry(const char *label, const char *help, const char *suffix)
{
    struct paragraph p = {ENTRY_INDENT, printf("  %s", label)};
    if (p.column > ENTRY_INDENT - 2) {
        putchar('\n');
        p.column = 0;
    }
    add_words(&p, help, suffix);
    return p;
}

static void print_entry(const char *label, const char *help)
{
    start_entry(label, help, "");
    putchar('\n');
}

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* Commands */

static void print_option(const struct cli_option *option)
{
    char label[LONGEST_LABEL];
    const char *value = option->value ? option->value : "";
    const bool optional = *value == '[';
    snprintf(label, sizeof label, "%s%s%s", option->name, optional ? "[=" : " ", value + optional);
    print_entry(label, option->help);
}

static void print_common_options(void)
{
    puts("\nOptions of every command, which may stand anywhere:");
    for (const struct cli_option *option = cli_common_options; option->name; option++)
        print_option(option);
}

static void print_command(const struct cli_command *command)
{
    printf("Usage: pixcl %s %s\n\n", command->name, command->usage);
    print_paragraph(0, command->help, ".");
    if (command->option_count)
        puts("\nOptions:");
    for (int i = 0; i < command->option_count; i++)
        print_option(&command->options[i]);
    print_common_options();
    if (strstr(command->usage, "STEP"))
        puts("\n'pixcl help' lists the steps.");
}

/* An entry with the first sentence of an item's help. */
static void print_summary(const cJSON *item, const char *key)
{
    char summary[4 * LINE_WIDTH];
    snprintf(summary, sizeof summary, "%s", cli_json_text(item, "help"));
    char *stop = strstr(summary, ". ");
    if (stop)
        *stop = '\0';
    print_entry(cli_json_text(item, key), summary);
}

static void print_overview(const cJSON *catalog)
{
    puts("Usage: pixcl COMMAND [OPTION]... [ARGUMENT]...\n"
         "       pixcl --version\n\n"
         "Example:\n"
         "  pixcl convert photo.jpg -resize 50% -unsharp 0x1 out.jpg\n\n"
         "Commands:");
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        print_entry((*command)->name, (*command)->help);
    print_common_options();

    const cJSON *item;
    puts("\nSteps, which run from left to right on a list of images:");
    cJSON_ArrayForEach (item, member(catalog, "steps"))
        print_summary(item, "name");
    puts("\nSettings, which last until they are changed, or reset by their + form:");
    cJSON_ArrayForEach (item, member(catalog, "settings"))
        print_summary(item, "setting");
    puts("\nFormats:");
    struct paragraph p = {.indent = 2};
    cJSON_ArrayForEach (item, member(catalog, "formats"))
        add_words(&p, cli_json_text(item, "name"), item->next ? "," : "");
    puts("\n\n'pixcl help NAME' describes a command, step, setting, operation or format.\n"
         "Exit status: 0 done, 1 images differ or the self-test failed, 2 any trouble.\n"
         "ImageMagick's tools, but for compare, give 1 for trouble.");
}

/* Steps, settings and operations */

/* Adds what a parameter accepts, and its default. */
static void add_values(struct paragraph *p, const cJSON *param)
{
    const cJSON *keywords = member(param, "keywords"), *keyword;
    if (keywords)
        add_words(p, "One of", "");
    cJSON_ArrayForEach (keyword, keywords)
        add_words(p, keyword->valuestring, keyword->next ? "," : ".");
    if (member(param, "min")) {
        char range[LONGEST_LABEL];
        snprintf(range, sizeof range, "From %.10g to %.10g", member(param, "min")->valuedouble,
                 member(param, "max")->valuedouble);
        add_words(p, range, ".");
    }
    if (*cli_json_text(param, "default")) {
        add_words(p, "Default", ":");
        add_words(p, cli_json_text(param, "default"), ".");
    }
    if (cJSON_IsTrue(member(param, "required")))
        add_words(p, "Required", ".");
}

static void print_parameters(const cJSON *operation)
{
    const cJSON *params = member(operation, "parameters"), *param;
    if (cJSON_GetArraySize(params))
        printf("\nParameters of the operation \"%s\":\n", cli_json_text(operation, "name"));
    cJSON_ArrayForEach (param, params) {
        char label[LONGEST_LABEL];
        const char *setting = cli_json_text(param, "setting");
        snprintf(label, sizeof label, "%s%s%s", cli_json_text(param, "name"), *setting ? ", " : "",
                 setting);
        struct paragraph p = start_entry(label, cli_json_text(param, "help"), ".");
        add_values(&p, param);
        putchar('\n');
    }
}

static void print_departures(const cJSON *operation)
{
    if (*cli_json_text(operation, "departures")) {
        puts("\nDepartures from ImageMagick:");
        print_paragraph(2, cli_json_text(operation, "departures"), "");
    }
}

static const cJSON *operation_of(const cJSON *catalog, const cJSON *step)
{
    const cJSON *operation;
    cJSON_ArrayForEach (operation, member(catalog, "operations"))
        if (strcmp(cli_json_text(operation, "name"), cli_json_text(step, "operation")) == 0)
            return operation;
    return NULL;
}

static void print_step(const cJSON *catalog, const cJSON *step)
{
    const cJSON *operation = operation_of(catalog, step);
    printf("Usage: %s%s%s\n\n", cli_json_text(step, "name"),
           member(step, "words")->valueint ? " " : "", cli_json_text(step, "syntax"));
    print_paragraph(0, cli_json_text(step, "help"), ".");
    print_parameters(operation);
    if (*cli_json_text(step, "example"))
        printf("\nExample:\n  pixcl convert in.png %s out.png\n", cli_json_text(step, "example"));
    print_departures(operation);
}

static void print_operation(const cJSON *catalog, const cJSON *operation)
{
    printf("Operation: %s\n\n", cli_json_text(operation, "name"));
    print_paragraph(0, cli_json_text(operation, "help"), ".");
    print_parameters(operation);
    const char *heading = "\nSteps:\n";
    const cJSON *step;
    cJSON_ArrayForEach (step, member(catalog, "steps")) {
        if (operation_of(catalog, step) == operation) {
            fputs(heading, stdout);
            print_summary(step, "name");
            heading = "";
        }
    }
    print_departures(operation);
}

static bool has_setting(const cJSON *params, const char *name)
{
    const cJSON *param;
    cJSON_ArrayForEach (param, params)
        if (strcmp(cli_json_text(param, "setting"), name) == 0)
            return true;
    return false;
}

static void print_setting(const cJSON *catalog, const cJSON *setting)
{
    const char *name = cli_json_text(setting, "setting");
    printf("Usage: %s VALUE, or +%s for the default\n\n", name, name + 1);
    struct paragraph p = {0};
    add_words(&p, cli_json_text(setting, "help"), ".");
    add_values(&p, setting);

    puts("\n\nRead by:");
    p = (struct paragraph){.indent = 2};
    const cJSON *step;
    cJSON_ArrayForEach (step, member(catalog, "steps"))
        if (has_setting(member(operation_of(catalog, step), "parameters"), name))
            add_words(&p, cli_json_text(step, "name"), "");
    if (has_setting(member(catalog, "save_options"), name))
        add_words(&p, p.column ? "and the output" : "the output", "");
    putchar('\n');
}

static void print_format(const cJSON *catalog, const cJSON *format)
{
    (void)catalog;
    const cJSON *item;
    printf("Format: %s, as", cli_json_text(format, "name"));
    cJSON_ArrayForEach (item, member(format, "extensions"))
        printf(" .%s", item->valuestring);
    puts("\n");
    print_entry("Reads", cli_json_text(format, "reads"));
    print_entry("Writes", cli_json_text(format, "writes"));
    print_entry("Tags", *cli_json_text(format, "tags") ? cli_json_text(format, "tags") : "None");
    cJSON_ArrayForEach (item, member(format, "parameters"))
        print_entry(cli_json_text(item, "setting"), cli_json_text(item, "help"));
}

/* Finding a topic */

static const struct section {
    const char *list, *key; /* in the catalog, and of an item's name */
    void (*print)(const cJSON *catalog, const cJSON *item);
} sections[] = {
    {"steps", "name", print_step},
    {"settings", "setting", print_setting},
    {"operations", "name", print_operation},
    {"formats", "name", print_format},
};

/* Whatever their letter case, and the dashes, underscores, plus or colon in them. */
static bool same_topic(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "-_+:");
        b += strspn(b, "-_+:");
        if (*a == ' ' && !*b) /* "-define" is a topic without its key */
            return true;
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (!*a)
            return true;
    }
}

/* With `exact`, a sign must match too: "-contrast" is not "+contrast". */
static bool print_item(const cJSON *catalog, const char *word, bool exact)
{
    bool found = false;
    for (const struct section *s = sections; !found && s < sections + COUNT(sections); s++) {
        const cJSON *item;
        cJSON_ArrayForEach (item, member(catalog, s->list)) {
            const char *name = cli_json_text(item, s->key);
            if (!same_topic(name, word) || (exact && *name != *word))
                continue;
            if (found)
                putchar('\n');
            s->print(catalog, item);
            found = true;
            if (!pxl_starts_with(name, "-define ")) /* which stands for all its keys */
                break;
        }
    }
    return found;
}

static int suggest_topic(const cJSON *catalog, const char *word)
{
    struct pxl_nearest nearest = {.word = word};
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        pxl_nearest_offer(&nearest, (*command)->name);
    for (int i = 0; i < COUNT(sections); i++) {
        const cJSON *item;
        cJSON_ArrayForEach (item, member(catalog, sections[i].list))
            pxl_nearest_offer(&nearest, cli_json_text(item, sections[i].key));
    }
    cli_unknown("topic", &nearest);
    return EXIT_TROUBLE;
}

static const cJSON *item_named(const cJSON *catalog, const char *list, const char *name)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, member(catalog, list))
        if (strcmp(cli_json_text(item, "name"), name) == 0)
            return item;
    return NULL;
}

/* An operation comes before what only looks like it, and is shown as its step if it has one of that
 * name. */
static bool print_by_operation(const cJSON *catalog, const char *name, bool follows)
{
    const cJSON *operation = item_named(catalog, "operations", name), *step;
    if (!operation)
        return false;
    if (follows)
        putchar('\n');
    cJSON_ArrayForEach (step, member(catalog, "steps")) {
        if (same_topic(cli_json_text(step, "name"), name) &&
            member(step, "operation")->valuestring &&
            strcmp(cli_json_text(step, "operation"), name) == 0) {
            print_step(catalog, step);
            return true;
        }
    }
    print_operation(catalog, operation);
    return true;
}

static int print_topic(const cJSON *catalog, const char *word)
{
    const struct cli_command *const *command = cli_commands;
    while (*command && strcmp((*command)->name, word) != 0)
        command++;
    if (*command)
        print_command(*command);
    const bool has_sign = *word == '-' || *word == '+';
    if (print_by_operation(catalog, word, *command != NULL) || *command ||
        (has_sign && print_item(catalog, word, true)) || print_item(catalog, word, false))
        return EXIT_DONE;
    return suggest_topic(catalog, word);
}

static int run(const struct cli *cli)
{
    char *json;
    pixcl_list_operations(&json, NULL);
    cJSON *catalog = cJSON_Parse(cli_must(json));
    if (cli->word_count == 0 && cli_value(cli, "--json"))
        puts(json);
    else if (cli->word_count == 0)
        print_overview(catalog);
    int status = EXIT_DONE;
    for (int i = 0; i < cli->word_count && status == EXIT_DONE; i++) {
        if (i > 0)
            putchar('\n');
        status = print_topic(catalog, cli->words[i]);
    }
    cJSON_Delete(catalog);
    pixcl_free(json);
    return status;
}

static const struct cli_option options[] = {
    {"--json", NULL, "With no name: print every operation, step, setting and format as JSON"},
};

const struct cli_command cli_help = {
    .name = "help",
    .usage = "[NAME]...",
    .help = "Describe a command, step, setting, operation or format",
    .options = options,
    .option_count = COUNT(options),
    .run = run,
};
