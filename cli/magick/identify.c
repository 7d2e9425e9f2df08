#include "files.h"
#include "steps/outputs.h"

/* Damage shows only when the pixels are decoded. */
static void decode_all(struct pxl_script *s)
{
    for (int i = 0; i < pxl_script_length(s) && !pxl_failed(&s->b); i++) {
        pixcl_image *image = pxl_entry_image(s, &pxl_script_list(s)[i]);
        pixcl_statistics unused[4];
        if (image)
            pixcl_image_statistics(image, unused, &s->b.error);
        pixcl_image_release(image);
    }
}

static void describe(struct pxl_script *s)
{
    if (pxl_setting(s, "-regard-warnings") || pxl_setting(s, "+ping"))
        decode_all(s);
    if (!pxl_setting(s, "+ping"))
        pxl_note_add(&s->b, &s->settings, "-ping", "true");
    pxl_script_write(s, "info:", true);
}

static int run(const struct cli *cli)
{
    struct magick_files files;
    bool is_done = magick_list_files(cli, &files);
    for (size_t i = 0; i < files.count; i++)
        is_done &= magick_run_file(cli->context, &files, i, (struct pxl_steps){0}, describe);
    magick_free_files(&files);
    return is_done ? EXIT_DONE : EXIT_TROUBLE;
}

const struct cli_command cli_identify = {
    .name = "identify",
    .usage = "[STEP | INPUT]... INPUT",
    .help = "Describe each picture in a line, by -format or with -verbose. Pixels are decoded only "
            "if they are asked about, or with -regard-warnings",
    .run = run,
    .as_magick = true,
    .trouble = 1,
};
