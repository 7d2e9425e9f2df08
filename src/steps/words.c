#include "steps/words.h"

#include "params/geometry.h"
#include "steps/apply.h"
#include "steps/confine.h"
#include "steps/expand.h"
#include "steps/grammar.h"
#include "steps/inputs.h"
#include "steps/order.h"
#include "steps/outputs.h"
#include "steps/properties.h"
#include "steps/timing.h"
#include "steps/tween.h"

static void open_list(struct pxl_script *s, const char *const *words)
{
    (void)words;
    if (s->depth == PXL_DEEPEST_NESTING) {
        pxl_refuse(&s->b, PIXCL_ERR_LIMIT, "past the limit of %d nested parentheses",
                   PXL_DEEPEST_NESTING);
        return;
    }
    s->levels[++s->depth].start = s->entries.count;
    s->levels[s->depth].settings = s->settings;
}

static void close_list(struct pxl_script *s, const char *const *words)
{
    (void)words;
    if (s->depth == 0) {
        pxl_refuse(&s->b, PIXCL_ERR_ARGUMENT, "no parenthesis is open");
        return;
    }
    if (pxl_setting(s, "-respect-parentheses"))
        s->settings = s->levels[s->depth].settings;
    s->depth--;
}

static void attach_geometry(struct pxl_script *s, const char *const *words)
{
    const char *geometry = *s->word == '+' ? "+0+0" : pxl_script_expand_brackets(s, *words);
    if (!strpbrk(geometry, "+-")) {
        pxl_script_named(s, PXL_WHOLE_LIST, "-resize", geometry);
    } else if (pxl_script_has_images(s)) {
        pxl_check_text(&s->b, &(struct pxl_param){"geometry", &pxl_geometry}, geometry);
        for (int i = 0; i < pxl_script_length(s); i++)
            pxl_script_list(s)[i].geometry = geometry;
    }
}

static void write_list(struct pxl_script *s, const char *const *words)
{
    pxl_script_write(s, *words, true);
}

static void print(struct pxl_script *s, const char *const *words)
{
    const char *text = pxl_script_expand(s, 0, pxl_expand_escapes, *words);
    pxl_script_emit(s, "-", text, strlen(text));
}

static void identify(struct pxl_script *s, const char *const *words)
{
    (void)words;
    pxl_script_write(s, "info:", true);
}

static void ignore(struct pxl_script *s, const char *const *words)
{
    (void)s, (void)words;
}

static void average(struct pxl_script *s, const char *const *words)
{
    (void)words;
    pxl_script_named(s, PXL_WHOLE_LIST, "-evaluate-sequence", "Mean");
}

static void deconstruct(struct pxl_script *s, const char *const *words)
{
    (void)words;
    pxl_script_layers(s, (const char *[]){"Optimize"});
}

static void reduce_colors(struct pxl_script *s, const char *const *words)
{
    (void)words;
    pxl_script_named(s, PXL_WHOLE_LIST, "-colors", "256");
}

static void set_texture(struct pxl_script *s, const char *const *words)
{
    pxl_script_set_texture(s, *s->word == '-' ? *words : NULL);
}

/* A flag is a setting of its own name, which undoes the one with the other sign. */
static void set_flag(struct pxl_script *s, const char *const *words)
{
    (void)words;
    char *opposite = (char *)pxl_script_copy(s, s->word, strlen(s->word));
    if (*opposite)
        *opposite = *opposite == '-' ? '+' : '-';
    pxl_note_add(&s->b, &s->settings, opposite, NULL);
    pxl_note_add(&s->b, &s->settings, s->word, "true");
}

static void set_limit(struct pxl_script *s, const char *const *words)
{
    enum { OTHER, WIDTH, HEIGHT };
    static const struct pxl_keyword resources[] = {
        {"width", WIDTH}, {"height", HEIGHT}, {"area"},   {"disk"},     {"file"}, {"list-length"},
        {"map"},          {"memory"},         {"thread"}, {"throttle"}, {"time"}, {NULL}};
    int resource = OTHER;
    pxl_choice.convert(&s->b, &(struct pxl_param){.keywords = resources},
                       &(pixcl_arg)PIXCL_TEXT("", *words), &resource);
    if (resource != OTHER)
        pxl_note_add(&s->b, &s->settings, resource == WIDTH ? "-limit width" : "-limit height",
                     words[1]);
}

#define FLAG(name, meaning)                                        \
    {                                                              \
        {name, .help = (meaning), .example = name}, set_flag, true \
    }

const struct pxl_word pxl_words[] = {
    {{"(", .help = "Start an empty image list",
      .example = "'(' +clone -blur 0x4 ')' -compose Screen -composite"},
     open_list},
    {{")", .help = "Append the current list to the one around it",
      .example = "'(' +clone -flop ')' -evaluate-sequence mean"},
     close_list},
    {{"+clone",
      .help = "Append a copy of the last image of the list around this one, or else of this one",
      .example = "+clone -compose Multiply -composite"},
     pxl_script_clone},
    {{"-clone", "NUMBERS",
      .help = "The same for the images with these numbers, such as 0, 1-3 or -1",
      .example = "'(' -clone 0 -flip ')' -evaluate-sequence max"},
     pxl_script_clone},
    {{"-geometry", "[SIZE][+X+Y]",
      .help = "Say where -composite puts the images now in the list; a size alone resizes them",
      .example = "+clone -geometry 40%+20+10 -composite"},
     attach_geometry},
    {{"+geometry", .help = "Undo that", .example = "+clone +geometry -composite"}, attach_geometry},
    {{"-region", "[W][xH][%][+X+Y]",
      .help = "Have the steps that follow change only this part. It ends at a word that is neither "
              "a setting nor a step on each image",
      .example = "-region 50%x100%+0+0 -negate"},
     pxl_script_region},
    {{"+region", .help = "End that", .example = "-region 50%x50%+0+0 -blur 0x4 +region"},
     pxl_script_region,
     true},
    {{"-write-mask", "INPUT", .help = "The same for what is black in a mask",
      .example = "-size 200x200 -write-mask radial-gradient: -blur 0x4"},
     pxl_script_mask},
    {{"+write-mask", .help = "End that", .example = "+write-mask"}, pxl_script_mask, true},
    {{"-tile", "INPUT",
      .help = "Fill text and shapes with copies of an image, until -fill. That takes one too, as "
              "in -fill gradient:",
      .example = "-tile pattern:checkerboard -draw 'circle 60,60 60,20'"},
     set_texture,
     true},
    {{"+tile", .help = "Undo that", .example = "+tile"}, set_texture, true},
    {{"-delete", "NUMBERS", .help = "Take images out of the list",
      .example = "'(' +clone -flop ')' -delete 0"},
     pxl_script_delete},
    {{"+delete", .help = "Take the last one out", .example = "+clone +delete"}, pxl_script_delete},
    {{"-swap", "A,B", .help = "Exchange two images",
      .example = "'(' +clone -flop ')' -swap 0,1 +delete"},
     pxl_script_swap},
    {{"+swap", .help = "Exchange the last two", .example = "'(' +clone -flop ')' +swap +delete"},
     pxl_script_swap},
    {{"-insert", "NUMBER", .help = "Move the last image to this place",
      .example = "'(' +clone -flop ')' -insert 0 +delete"},
     pxl_script_insert},
    {{"+insert", .help = "Move it to the front", .example = "'(' +clone -flop ')' +insert +delete"},
     pxl_script_insert},
    {{"-reverse", .help = "Reverse the list", .example = "'(' +clone -flop ')' -reverse +delete"},
     pxl_script_reverse},
    {{"-duplicate", "COUNT[,NUMBERS]",
      .help = "Append copies of the last image, or of those with these numbers",
      .example = "-duplicate 2 -evaluate-sequence mean"},
     pxl_script_duplicate},
    {{"+duplicate", .help = "Append one copy of the last image",
      .example = "+duplicate -evaluate-sequence mean"},
     pxl_script_duplicate},
    {{"-coalesce",
      .help = "Make each image the whole frame that a player would show, and store it so",
      .example = "-coalesce"},
     pxl_script_coalesce},
    {{"-layers", "METHOD",
      .help = "Coalesce; Optimize, to store only what changes; Composite, for two lists with null: "
              "between them; RemoveDups, to join equal neighbours; Merge, Flatten or Mosaic",
      .example = "-layers Optimize"},
     pxl_script_layers},
    {{"-morph", "COUNT",
      .help = "Put this many images between each two, which fade from one to the next",
      .example = "'(' +clone -flop ')' -morph 1 -delete 0,2"},
     pxl_script_morph},
    {{"+remap", .help = "As -colors 256", .example = "+remap"}, reduce_colors},
    {{"-deconstruct", .help = "As -layers Optimize", .example = "-deconstruct"}, deconstruct},
    {{"-average", .help = "As -evaluate-sequence Mean", .example = "'(' +clone -flop ')' -average"},
     average},
    {{"-write", "OUTPUT",
      .help = "Write the list now, and go on. mpr:NAME keeps it, for an input of that name",
      .example = "-write mpr:first -flop mpr:first -evaluate-sequence min"},
     write_list},
    {{"+write", "OUTPUT", .help = "The same", .example = "+write null:"}, write_list},
    {{"-set", "NAME VALUE", 2,
      .help = "Give the images a comment, delay, dispose, density, page or profile; a property for "
              "escapes, such as filename:base; or with option:NAME, make a setting",
      .example = "-set comment '%wx%h'"},
     pxl_script_set},
    {{"+set", "NAME", .help = "Take that away", .example = "+set comment"}, pxl_script_set},
    {{"-print", "TEXT", .help = "Print text, with percent escapes for the first image",
      .example = "-print ''"},
     print},
    {{"-identify", .help = "As -write info:", .example = "-format '' -identify"}, identify},
    {{"-noop", .help = "Do nothing", .example = "-noop"}, ignore, true},
    {{"-debug", "EVENTS",
      .help = "Accepted, and does nothing; --explain and --profile describe a run",
      .example = "-debug None"},
     ignore,
     true},
    {{"-limit", "RESOURCE VALUE", 2,
      .help = "Refuse inputs past a width or a height. ImageMagick's other limits are accepted, "
              "and do nothing",
      .example = "-limit width 8000"},
     set_limit,
     true},
    FLAG("-adjoin", "Write several images to one file, where the format can hold them"),
    FLAG("+adjoin", "Write each to a numbered file"),
    FLAG("-keep-orientation",
         "Leave later inputs as they are stored, and write their orientation with them"),
    FLAG("-antialias", "Smooth the edges of text and shapes, as by default"),
    FLAG("+antialias", "Do not"),
    FLAG("-verbose", "Have info: describe each image at length"),
    FLAG("+verbose", "Have it print one line"),
    FLAG("-quiet", "Under ImageMagick's names, print no warnings"),
    FLAG("-regard-warnings",
         "Have identify decode every file; other commands always refuse a damaged one"),
    FLAG("+ping", "The same"),
    FLAG("-ping", "Accepted, since pixels are decoded only when they are needed"),
    FLAG("-black-point-compensation", "Accepted, since -profile always compensates"),
    FLAG("-monitor", "Accepted, and does nothing"),
    FLAG("-synchronize", "Accepted, since a file is always stored before it replaces another"),
    FLAG("-respect-parentheses", "Settings made inside parentheses end with them"),
};

const int pxl_word_count = COUNT(pxl_words);
