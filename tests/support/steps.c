/* Running steps from a line of text. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "support/contexts.h"

enum { MOST_INPUTS = 16, MOST_WORDS = 512 };

struct line {
    const struct picture *inputs;
    int input_count;
    const char *steps;
};

static int split(const char *text, const char **words)
{
    char *line = memcpy(test_memory(strlen(text) + 1, 1), text, strlen(text) + 1);
    const int count = pxl_split_words(line, words, MOST_WORDS);
    assert_true(count < MOST_WORDS);
    return count;
}

static pixcl_status apply_line(pixcl_context *context, const struct line *line, pixcl_image **out,
                               pixcl_error *err)
{
    assert_true(line->input_count <= MOST_INPUTS);
    char names[MOST_INPUTS][24];
    pixcl_arg images[MOST_INPUTS];
    const char *words[MOST_INPUTS + MOST_WORDS];
    for (int i = 0; i < line->input_count; i++) {
        snprintf(names[i], sizeof names[i], "input%d", i);
        words[i] = names[i];
        images[i] = (pixcl_arg)PIXCL_IMAGE(names[i], image_of(context, &line->inputs[i], PIXCL_U8));
    }
    const int count = line->input_count + split(line->steps, words + line->input_count);
    const pixcl_status status = pixcl_apply_steps(context, NULL, words, (size_t)count, images,
                                                  (size_t)line->input_count, out, err);
    for (int i = 0; i < line->input_count; i++)
        pixcl_image_release((pixcl_image *)images[i].pointer);
    return status;
}

pixcl_image *image_from_steps(pixcl_context *context, const struct picture *inputs, int input_count,
                              const char *steps)
{
    pixcl_image *image;
    expect_ok(apply_line(context, &(struct line){inputs, input_count, steps}, &image, &err));
    return image;
}

static pixcl_image *recipe_of_line(pixcl_context *context, const void *user)
{
    const struct line *line = user;
    return image_from_steps(context, line->inputs, line->input_count, line->steps);
}

struct picture run_steps(const struct picture *inputs, int input_count, const char *steps)
{
    return compute_everywhere(recipe_of_line, &(struct line){inputs, input_count, steps});
}

struct picture run_steps_on_cpu(const struct picture *inputs, int input_count, const char *steps)
{
    return compute_in(0, recipe_of_line, &(struct line){inputs, input_count, steps});
}

void expect_refused(const char *steps, const char *expected)
{
    const struct picture input = random_picture(8, 6, true, 1);
    pixcl_image *image;
    pixcl_error err;
    if (apply_line(test_context(0), &(struct line){&input, 1, steps}, &image, &err) == PIXCL_OK)
        fail_msg("'%s' was accepted", steps);
    assert_null(image);
    if (!strstr(err.message, expected))
        fail_msg("'%s' gave \"%s\", without \"%s\"", steps, err.message, expected);
}
