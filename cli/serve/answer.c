#include "answer.h"

#include <pthread.h>
#include <string.h>
#include <strings.h>

#include "diff/compare.h"
#include "diff/run/run.h"
#include "json.h"

/* The pictures that a drawing may name. The first two follow the request's JSON. */
enum { OVERLAY = PXL_SIDES, MASK, PICTURES };
static const char *const names[PICTURES] = {"baseline", "test", "overlay", "mask"};

enum { MOST_WORDS = 64, MOST_OPTIONS = 16, LARGEST_JSON = 1 << 20 };

struct work {
    pixcl_context *context;
    const struct serve_message *request;
    cJSON *json;
    struct pxl_diff_set set;
    struct pxl_pair pair;
    struct pxl_examination e;
    struct serve_message answer;
    const char *culprit; /* the side that could not be read */
    pixcl_error err;
};

static pixcl_status refuse(struct work *w, const char *reason)
{
    return pxl_fail(&w->err, PIXCL_ERR_ARGUMENT, "%s", reason);
}

static const cJSON *member(const struct work *w, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(w->json, name);
}

static pixcl_status parse(struct work *w)
{
    const struct serve_part *text = w->request->parts;
    if (text->size > LARGEST_JSON)
        return pxl_fail(&w->err, PIXCL_ERR_LIMIT, "a request's JSON is larger than 1 MiB");
    /* cJSON notes the place of an error in a global. */
    static pthread_mutex_t parsing = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&parsing);
    w->json = cJSON_ParseWithLength(text->bytes, text->size);
    pthread_mutex_unlock(&parsing);
    if (!cJSON_IsObject(w->json) || w->request->count != 1 + PXL_SIDES)
        return refuse(w, "a request is a JSON object and two pictures");
    const cJSON *options = member(w, "options"), *drawings = member(w, "drawings");
    if (options && (!cJSON_IsObject(options) || cJSON_GetArraySize(options) > MOST_OPTIONS))
        return refuse(w, "the options are an object of up to 16 strings");
    if (drawings && (!cJSON_IsArray(drawings) || cJSON_GetArraySize(drawings) >= SERVE_MOST_PARTS))
        return refuse(w, "the drawings are an array of up to 7");
    return PIXCL_OK;
}

static pixcl_status run_steps(struct work *w, const cJSON *steps, pixcl_image *in,
                              const pixcl_arg *images, size_t image_count, pixcl_image **out)
{
    const char *words[MOST_WORDS];
    size_t count = 0;
    const cJSON *word = steps->child;
    for (; cJSON_IsString(word) && count < MOST_WORDS; word = word->next)
        words[count++] = word->valuestring;
    if (word || !cJSON_IsArray(steps))
        return refuse(w, "steps are an array of up to 64 strings");
    return pixcl_apply_steps(w->context, in, words, count, images, image_count, out, &w->err);
}

static pixcl_status decode(struct work *w, int side)
{
    const struct serve_part *files = &w->request->parts[1], *file = &files[side];
    /* Identical files are one image, which is still decoded, once, to find any damage. */
    if (side == PXL_TEST && file->size == files[PXL_BASELINE].size &&
        memcmp(file->bytes, files[PXL_BASELINE].bytes, file->size) == 0) {
        w->e.images[PXL_TEST] = pixcl_image_retain(w->e.images[PXL_BASELINE]);
        return PIXCL_OK;
    }
    const pixcl_status status =
        pixcl_image_decode(w->context, file->bytes, file->size, &w->e.images[side], &w->err);
    if (status != PIXCL_OK)
        w->culprit = names[side];
    return status;
}

static pixcl_status prepare(struct work *w, int side)
{
    const cJSON *steps = member(w, names[side]);
    if (!steps)
        return PIXCL_OK;
    pixcl_image *prepared = NULL;
    TRY(run_steps(w, steps, w->e.images[side], NULL, 0, &prepared));
    pixcl_image_release(w->e.images[side]);
    w->e.images[side] = prepared;
    return PIXCL_OK;
}

/* Bytes have no name for a message to give, so the baseline is read again, by itself. */
static const char *damaged_side(const struct work *w)
{
    pixcl_comparison *result;
    pixcl_image *baseline = w->e.images[PXL_BASELINE];
    const bool sound = pixcl_compare(baseline, baseline, NULL, 0, &result, NULL) == PIXCL_OK;
    pixcl_comparison_release(result);
    return names[sound ? PXL_TEST : PXL_BASELINE];
}

static pixcl_status compare(struct work *w)
{
    pixcl_arg args[MOST_OPTIONS];
    size_t count = 0;
    const cJSON *options = member(w, "options");
    for (const cJSON *option = options ? options->child : NULL; option; option = option->next) {
        if (!cJSON_IsString(option) || strcasecmp(option->string, "pictures") == 0)
            return refuse(w, "each option is a string, and the drawings decide \"pictures\"");
        args[count++] = (pixcl_arg)PIXCL_TEXT(option->string, option->valuestring);
    }
    struct pxl_builder b = {0};
    w->set.options = pxl_diff_options_read(&b, args, count);
    w->set.options.pictures = cJSON_GetArraySize(member(w, "drawings")) > 0;
    if (!pxl_failed(&b))
        pxl_compare(w->e.images[PXL_BASELINE], w->e.images[PXL_TEST], &w->set.options, &w->e.result,
                    &b.error);
    const pixcl_status status = pxl_builder_finish(&b, &w->err);
    if (status == PIXCL_ERR_FORMAT)
        w->culprit = damaged_side(w);
    return status == PIXCL_OK ? pxl_pair_conclude(&w->e, &w->err) : status;
}

static bool is_only(const cJSON *steps, const char *word)
{
    const cJSON *first = steps->child;
    return cJSON_IsString(first) && !first->next && strcmp(first->valuestring, word) == 0;
}

static pixcl_status draw(struct work *w, const cJSON *steps)
{
    pixcl_image *const all[PICTURES] = {w->e.images[PXL_BASELINE], w->e.images[PXL_TEST],
                                        w->e.result.overlay, w->e.result.mask};
    pixcl_arg images[PICTURES];
    size_t count = 0;
    for (int i = 0; i < PICTURES; i++)
        if (all[i]) /* a file may lack the page that differs */
            images[count++] = (pixcl_arg)PIXCL_IMAGE(names[i], all[i]);
    /* Steps would lose the palette that lets the overlay be encoded quickly. */
    pixcl_image *drawing = NULL;
    if (is_only(steps, names[OVERLAY]))
        drawing = pixcl_image_retain(w->e.result.overlay);
    else
        TRY(run_steps(w, steps, NULL, images, count, &drawing));
    struct serve_part *png = &w->answer.parts[w->answer.count++];
    const pixcl_status status =
        pixcl_image_encode(drawing, "png", NULL, 0, &png->bytes, &png->size, &w->err);
    pixcl_image_release(drawing);
    return status;
}

static pixcl_status do_request(struct work *w)
{
    TRY(parse(w));
    TRY(decode(w, PXL_BASELINE));
    TRY(decode(w, PXL_TEST));
    TRY(prepare(w, PXL_BASELINE));
    TRY(prepare(w, PXL_TEST));
    TRY(compare(w));
    const cJSON *drawings = w->e.result.different ? member(w, "drawings") : NULL;
    for (const cJSON *steps = drawings ? drawings->child : NULL; steps; steps = steps->next)
        TRY(draw(w, steps));
    return PIXCL_OK;
}

static void add_error(cJSON *answer, const struct work *w)
{
    static const char *const causes[] = {
        [PIXCL_ERR_ARGUMENT] = "argument",   [PIXCL_ERR_IO] = "io",
        [PIXCL_ERR_FORMAT] = "format",       [PIXCL_ERR_LIMIT] = "limit",
        [PIXCL_ERR_MEMORY] = "memory",       [PIXCL_ERR_DEVICE] = "device",
        [PIXCL_ERR_CANCELLED] = "cancelled",
    };
    cJSON *error = cJSON_AddObjectToObject(answer, "error");
    cli_json_add_text(error, "code", causes[w->err.status]);
    cli_json_add_text(error, "message", w->err.message);
    if (w->culprit)
        cli_json_add_text(error, "side", w->culprit);
}

struct serve_message serve_answer(pixcl_context *context, const struct serve_message *request)
{
    struct work w = {context, request, .pair.set = &w.set, .e.pair = &w.pair, .answer.count = 1};
    const bool done = do_request(&w) == PIXCL_OK;
    struct pxl_json json = pxl_json_new();
    pxl_json_number(&json, json.root, "id", cJSON_GetNumberValue(member(&w, "id")));
    if (done) {
        pxl_pair_describe(&json, pxl_json_object(&json, json.root, "result"), &w.pair);
    } else {
        add_error(json.root, &w);
        serve_drop_parts(&w.answer, 1);
    }
    char *text = cJSON_PrintUnformatted(json.root);
    w.answer.parts[0] = (struct serve_part){text, strlen(text)};

    cJSON_Delete(json.root);
    cJSON_Delete(w.json);
    pxl_examination_end(&w.e);
    return w.answer;
}
