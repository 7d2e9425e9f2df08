#include <math.h>

#include "convert/convert.h"
#include "layout.h"
#include "sheet.h"
#include "steps/expand.h"
#include "steps/interpreter.h"
#include "workers.h"

enum { SHADOW_ROOM = 4, SHADOW_REACH = 10, LABEL_LEADING = 4 };

/* The options as they stand at the end. NULL is the default. */
struct style {
    const char *geometry, *border, *frame;
    bool has_shadow, is_top_left;
};

struct frame {
    int width, height; /* of its sides */
    int outer, inner;  /* of its bevels */
};

struct tile {
    pixcl_image *image; /* NULL for "null:" */
    const char *label;
    pixcl_error error;
};

struct montage {
    struct pxl_script *script;
    const struct cli *cli;
    struct style style;
    struct frame frame;
    struct montage_grid grid;
    enum pxl_gravity gravity;
    const char *title;
    double points, line_height;

    struct tile *tiles;
    struct montage_cell *cells;
    int count;
    bool is_deep, has_frames;
};

static const char *setting_or(const struct pxl_script *s, const char *name, const char *otherwise)
{
    return pxl_setting(s, name) ? pxl_setting(s, name) : otherwise;
}

/* Options */

static void set_mode(struct pxl_script *s, struct style *style, const char *mode)
{
    if (pxl_same_keyword(mode, "Concatenate"))
        *style = (struct style){"+0+0", .is_top_left = true};
    else if (pxl_same_keyword(mode, "Frame"))
        *style = (struct style){style->geometry, style->border, "15x15+3+3", true};
    else if (pxl_same_keyword(mode, "Unframe"))
        *style = (struct style){style->geometry};
    else
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "-mode: '%.80s' is not Concatenate, Frame or Unframe",
                   mode);
}

static struct style style_of(struct pxl_script *s, const struct cli *cli)
{
    struct style style = {"120x120>+4+3"};
    for (const struct cli_given *g = cli->given; g < cli->given + cli->given_count; g++) {
        const bool is_on = *g->name == '-';
        if (strcmp(g->name, "-mode") == 0)
            set_mode(s, &style, g->value);
        else if (strcmp(g->name, "-geometry") == 0)
            style.geometry = g->value;
        else if (strcmp(g->name, "-border") == 0)
            style.border = g->value;
        else if (strcmp(g->name + 1, "frame") == 0)
            style.frame = is_on ? g->value : NULL;
        else if (strcmp(g->name + 1, "shadow") == 0)
            style.has_shadow = is_on;
    }
    return style;
}

static struct pxl_geometry scan(struct pxl_script *s, const char *option, const char *text)
{
    struct pxl_geometry geometry = {0};
    if (text && !(pxl_geometry_parse(text, &geometry) && geometry.width <= PXL_MAX_SIDE &&
                  geometry.height <= PXL_MAX_SIDE))
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "%s: '%.80s' is not a geometry", option, text);
    return pxl_failed(&s->b) ? (struct pxl_geometry){0} : geometry;
}

static struct frame scan_frame(struct pxl_script *s, const char *text)
{
    const struct pxl_geometry g = scan(s, "-frame", text);
    struct frame frame = {(int)g.width, (int)(g.height ? g.height : g.width)};
    frame.outer = g.has_offset ? g.x : PXL_MAX(frame.width / 2 - 1, 0);
    frame.inner = g.has_y ? g.y : frame.outer;
    if (frame.outer < 0 || frame.inner < 0 ||
        frame.inner > PXL_MIN(frame.width, frame.height) - frame.outer)
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "-frame: the bevels of '%.80s' do not fit in it",
                   text);
    return frame;
}

static void read_options(struct montage *m)
{
    struct pxl_script *s = m->script;
    m->style = style_of(s, m->cli);
    const char *border = m->style.border;
    const struct pxl_geometry cell = scan(s, "-geometry", m->style.geometry);
    const struct pxl_geometry tile = scan(s, "-tile", cli_value(m->cli, "-tile"));
    m->grid = (struct montage_grid){
        (int)tile.width,
        (int)tile.height,
        tile.x,
        tile.y,
        {floor(cell.width), floor(cell.height)},
        !cell.has_size,
        {cell.x, cell.y},
        floor(scan(s, "-border", border ? border + (*border == '+') : NULL).width),
        .shadow = m->style.has_shadow ? SHADOW_ROOM : 0};
    montage_choose_grid(&m->grid, m->count);
    if (m->style.frame) {
        m->frame = scan_frame(s, m->style.frame);
        m->grid.border = PXL_MAX(m->frame.width, m->frame.height);
    }
    const char *gravity = setting_or(s, "-gravity", m->style.is_top_left ? "NorthWest" : "Center");
    pxl_choice.convert(&s->b, &(struct pxl_param){.keywords = pxl_gravities},
                       &(pixcl_arg)PIXCL_TEXT("", gravity), &m->gravity);
    m->points = strtod(setting_or(s, "-pointsize", "12"), NULL);
    if (cli_value(m->cli, "-title"))
        m->title = pxl_script_expand(s, 0, pxl_expand_escapes, cli_value(m->cli, "-title"));
}

/* Tiles */

/* Empties the script's list. */
static void take_tiles(struct montage *m)
{
    struct pxl_script *s = m->script;
    if (!m->grid.concatenates)
        pxl_script_go_on(s, (const char *[]){"-thumbnail", m->style.geometry}, 2);
    for (int i = 0; i < m->count && !pxl_failed(&s->b); i++) {
        const struct pxl_entry *entry = &s->entries.items[i];
        pixcl_image *image = entry->image ? pxl_entry_image(s, entry) : NULL;
        m->tiles[i] = (struct tile){image, pxl_note_text(entry->properties, "label")};
        m->cells[i].tile =
            (struct pxl_size){image ? image->picture.width : 1, image ? image->picture.height : 1};
        m->grid.cell.width = fmax(m->grid.cell.width, m->cells[i].tile.width);
        m->grid.cell.height = fmax(m->grid.cell.height, m->cells[i].tile.height);
        m->is_deep |= image && image->picture.depth != PXL_U8;
        m->has_frames |= entry->scene > 0;
    }
    pxl_entries_cut(&s->entries, 0);
}

static void compute_tile(void *tiles, int index)
{
    struct tile *tile = (struct tile *)tiles + index;
    pixcl_image *lazy = tile->image;
    if (lazy)
        tile->error.status =
            pixcl_image_keep(lazy, pixcl_image_format(lazy), &tile->image, &tile->error);
    pixcl_image_release(lazy);
}

/* An animation's frames are cheap only in their order, so those are left until they are painted. */
static void compute_tiles(const struct montage *m, struct tile *tiles, int count)
{
    if (m->has_frames || pxl_failed(&m->script->b))
        return;
    cli_workers_run(m->cli, (size_t)count, compute_tile, tiles);
    for (int i = 0; i < count; i++)
        if (tiles[i].error.status != PIXCL_OK)
            pxl_refuse(&m->script->b, tiles[i].error.status, "%s", tiles[i].error.message);
}

/* Text */

static int count_lines(const char *text)
{
    int count = text != NULL;
    while (text && *text)
        count += *text++ == '\n';
    return count;
}

static double height_of_label(const struct montage *m, const char *label)
{
    return count_lines(label) * (m->line_height + LABEL_LEADING);
}

static int height_of(struct pxl_script *s, const char *label)
{
    pixcl_image *image = MONTAGE_RUN(s, NULL, NULL, "+size", "+interline-spacing", label);
    const int height = image ? image->picture.height : 0;
    pixcl_image_release(image);
    return height;
}

/* A sheet without text needs no font. */
static void make_room_for_text(struct montage *m)
{
    const char *tallest = NULL;
    for (int i = 0; i < m->count; i++)
        tallest =
            count_lines(m->tiles[i].label) > count_lines(tallest) ? m->tiles[i].label : tallest;
    if (!tallest && !m->title)
        return;
    m->line_height = height_of(m->script, "label:x\nx") - height_of(m->script, "label:x");
    m->grid.label_height = height_of_label(m, tallest);
    if (m->title)
        m->grid.y += 2 * (m->line_height * count_lines(m->title) + m->grid.gap.height);
}

static void write_label(const struct montage *m, const struct montage_sheet *sheet,
                        const struct montage_cell *cell, const char *label)
{
    const double height = height_of_label(m, label);
    const double top =
        m->style.frame ? cell->room.height + LABEL_LEADING + PXL_MAX(m->frame.outer, m->frame.inner)
                       : cell->room.height + m->grid.shadow;
    const double indent = m->style.frame ? m->grid.border + m->style.has_shadow * SHADOW_REACH : 0;
    montage_write(sheet, label, m->points, cell->x + cell->room.width / 2 + indent,
                  cell->y + m->grid.border + top + height / 2, height);
}

/* Pages */

/* Releases `image`. */
static pixcl_image *bordered(struct pxl_script *s, pixcl_image *image, struct pxl_size size)
{
    const char *region = montage_word(s, "%.0fx%.0f-%.0f-%.0f", size.width, size.height,
                                      ceil((size.width - image->picture.width) / 2),
                                      ceil((size.height - image->picture.height) / 2));
    return MONTAGE_RUN(s, image, NULL, "-background", setting_or(s, "-bordercolor", "#dfdfdf"),
                       "+gravity", "-extent", region);
}

/* The label lies on the frame, so the two bevels are made apart. Releases `image`. */
static pixcl_image *framed(const struct montage *m, pixcl_image *image,
                           const struct montage_cell *cell, const char *label)
{
    struct pxl_script *s = m->script;
    const struct frame *f = &m->frame;
    pixcl_image *outer =
        MONTAGE_RUN(s, NULL, NULL, "-size",
                    montage_word(s, "%.0fx%.0f", cell->room.width,
                                 cell->room.height + height_of_label(m, label)),
                    montage_word(s, "xc:%s", setting_or(s, "-mattecolor", "#bdbdbd")), "+compose",
                    "-frame", montage_word(s, "%dx%d+%d+0", f->width, f->height, f->outer));
    pixcl_image *inner = MONTAGE_RUN(s, bordered(s, image, cell->room), NULL, "+compose", "-frame",
                                     montage_word(s, "%dx%d+0+%d", f->inner, f->inner, f->inner));
    return MONTAGE_RUN(s, outer, inner, "+gravity", "+compose", "-geometry",
                       montage_word(s, "+%d+%d", f->width - f->inner, f->height - f->inner),
                       "-composite");
}

static void paint_tile(const struct montage *m, const struct montage_sheet *sheet, int index)
{
    struct pxl_script *s = m->script;
    const struct montage_cell *cell = &m->cells[index];
    const char *label = m->tiles[index].label;
    pixcl_image *image = m->tiles[index].image;
    m->tiles[index].image = NULL;
    double x = cell->x, y = cell->y;
    if (m->style.frame) {
        image = framed(m, image, cell, label);
    } else {
        const double border = m->grid.border;
        const struct pxl_size size = {cell->tile.width + 2 * border,
                                      cell->tile.height + 2 * border};
        const struct pxl_rect place =
            pxl_geometry_place(&(struct pxl_geometry){0}, m->gravity, size, (int)cell->room.width,
                               (int)cell->room.height);
        image = border ? bordered(s, image, size) : image;
        x += border + place.x0;
        y += border + place.y0;
    }
    if (m->style.has_shadow && image)
        montage_paint(sheet,
                      MONTAGE_RUN(s, pixcl_image_retain(image), NULL, "-background", "black",
                                  "-shadow", "30x5+5+5"),
                      x, y);
    montage_paint(sheet, image, x, y);
    if (label)
        write_label(m, sheet, cell, label);
}

static pixcl_image *draw_page(const struct montage *m, int first, int count)
{
    struct pxl_script *s = m->script;
    const char *texture = cli_value(m->cli, "-texture");
    const char *ground = texture ? montage_word(s, "tile:%s", texture)
                                 : montage_word(s, "xc:%s", setting_or(s, "-background", "white"));
    struct montage_sheet sheet = montage_new_sheet(
        s, montage_lay_out(&m->grid, m->cells + first, count), ground, m->is_deep);
    if (m->title)
        montage_write(&sheet, m->title, 2 * m->points, sheet.bounds.x1 / 2.0,
                      m->grid.gap.height + LABEL_LEADING + m->line_height,
                      2 * m->line_height * count_lines(m->title));
    compute_tiles(m, m->tiles + first, count);
    for (int i = first; i < first + count && !pxl_failed(&s->b); i++)
        if (m->tiles[i].image)
            paint_tile(m, &sheet, i);
    return montage_finish(&sheet);
}

static void assemble(struct pxl_script *s, const struct cli *cli, void *user)
{
    (void)user;
    const int count = s->entries.count;
    struct montage m = {s, cli, .tiles = CLI_NEW(struct tile, count),
                        CLI_NEW(struct montage_cell, count), count};
    read_options(&m);
    take_tiles(&m);
    make_room_for_text(&m);
    struct pxl_entries pages = {0};
    const int most = (int)fmin((double)m.grid.columns * m.grid.rows, count);
    for (int first = 0; first < count && !pxl_failed(&s->b); first += most) {
        pixcl_image *page = draw_page(&m, first, PXL_MIN(most, count - first));
        pxl_entries_add(&s->b, &pages, (struct pxl_entry){page, PXL_NO_PAGE, .name = ""});
        pixcl_image_release(page);
    }
    pxl_script_replace_list(s, &pages);
    for (int i = 0; i < count; i++)
        pixcl_image_release(m.tiles[i].image);
    free(m.tiles);
    free(m.cells);
}

static int run(const struct cli *cli)
{
    return cli_run_script(cli, assemble, NULL);
}

static const struct cli_option options[] = {
    {"-tile", "COLUMNSxROWS", "The cells of a page; either may be left out"},
    {"-geometry", "GEOMETRY",
     "The size that tiles are fitted to, and the gaps round them; by default 120x120>+4+3. With no "
     "size, each cell fits its tile"},
    {"-mode", "MODE", "Concatenate, for no gaps and no resizing; Frame; or Unframe"},
    {"-title", "TEXT", "A heading for each page"},
    {"-border", "WIDTH", "Surround each tile with -bordercolor"},
    {"-frame", "WxH+OUTER+INNER", "Surround each cell with a bevelled frame in -mattecolor"},
    {"+frame", NULL, "No frame"},
    {"-shadow", NULL, "Give each tile a shadow"},
    {"+shadow", NULL, "No shadow"},
    {"-texture", "FILE", "Repeat a picture in place of -background"},
};

const struct cli_command cli_montage = {
    .name = "montage",
    .usage = "[OPTION | INPUT | STEP]... OUTPUT",
    .help = "Lay pictures out on pages, each with its -label. null: leaves a cell empty",
    .options = options,
    .option_count = COUNT(options),
    .run = run,
    .as_magick = true,
    .trouble = 1,
};
