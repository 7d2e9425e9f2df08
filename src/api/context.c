/* The library itself, its contexts and their options. */
#include <math.h>
#include <stdlib.h>

#include "base/cancel.h"
#include "engine/context.h"
#include "params/param.h"
#include "selftest/selftest.h"

enum { MOST_THREADS = 1024 };

static void convert_device(struct pxl_builder *b, const struct pxl_param *param,
                           const pixcl_arg *arg, void *field)
{
    (void)param;
    static const char *const names[] = {[PXL_DEVICE_AUTO] = "auto",
                                        [PXL_DEVICE_CPU] = "cpu",
                                        [PXL_DEVICE_GPU] = "gpu",
                                        [PXL_DEVICE_OPENCL] = "opencl"};
    static const char numbered[] = "opencl:";
    const char *text = pxl_arg_text(b, arg);
    if (!text)
        return;
    struct pxl_device_choice *choice = field;
    for (int kind = 0; kind < COUNT(names); kind++) {
        if (pxl_same_keyword(text, names[kind])) {
            *choice = (struct pxl_device_choice){(unsigned)kind, -1};
            return;
        }
    }
    const char *digits =
        strncmp(text, numbered, strlen(numbered)) == 0 ? text + strlen(numbered) : "";
    if (*digits && strlen(digits) < 6 && !digits[strspn(digits, "0123456789")])
        *choice = (struct pxl_device_choice){PXL_DEVICE_OPENCL, (int)strtol(digits, NULL, 10)};
    else
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "'%.80s' is not auto, cpu, gpu, opencl or opencl:N",
                   text);
}

/* A number, with K, M or G for a power of 1024 and perhaps "B" or "iB" after that. */
static void convert_size(struct pxl_builder *b, const struct pxl_param *param, const pixcl_arg *arg,
                         void *field)
{
    static const char units[] = "KMGTkmgt";
    double size = arg->number;
    const char *cursor = arg->type == PIXCL_ARG_NUMBER ? "" : pxl_arg_text(b, arg);
    if (!cursor)
        return;
    const bool read = arg->type == PIXCL_ARG_NUMBER || pxl_scan_number(&cursor, &size);
    const char *unit = *cursor ? strchr(units, *cursor) : NULL;
    if (unit) {
        size = ldexp(size, 10 * (1 + (int)(unit - units) % 4));
        cursor++;
    }
    if (!read || !(!*cursor || pxl_same_keyword(cursor, "B") || pxl_same_keyword(cursor, "iB")))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "'%.80s' is not a size such as 500000 or 64M",
                   (const char *)arg->pointer);
    else if (!(size >= param->min && size <= param->max))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%.0f is outside the limits of %.0f to %.0f", size,
                   param->min, param->max);
    else
        *(int64_t *)field = (int64_t)size;
}

static const struct pxl_type device_type = {"device", convert_device};
static const struct pxl_type size_type = {"size", convert_size};

static const struct pxl_param params[] = {
    {"device", &device_type, offsetof(struct pxl_context_options, device), .initial = "auto",
     .option = "--device"},
    {"threads", &pxl_integer, offsetof(struct pxl_context_options, threads), .min = 1,
     .max = MOST_THREADS, .option = "--threads"},
    {"device_memory", &size_type, offsetof(struct pxl_context_options, device_memory),
     .min = 0x1p16, .max = 0x1p48, .option = "--device-memory"},
    {"max_pixels", &size_type, offsetof(struct pxl_context_options, max_pixels), .min = 1,
     .max = 0x1p40, .initial = "1G", .option = "--max-pixels"},
};

/* For a parameter that none of the options gives. */
static void bind_variable(struct pxl_builder *b, const char *name, const struct pxl_param *param,
                          const pixcl_arg *options, size_t option_count,
                          struct pxl_context_options *given)
{
    const char *text = getenv(name);
    for (size_t i = 0; i < option_count && !pxl_failed(b); i++)
        if (pxl_param_find(param, 1, options[i].name))
            text = NULL;
    if (!text || !*text || pxl_failed(b))
        return;
    param->type->convert(b, param, &(pixcl_arg)PIXCL_TEXT(param->name, text),
                         (char *)given + param->offset);
    if (pxl_failed(b))
        pxl_error_prefix(&b->error, "%s", name);
}

pixcl_status pixcl_context_new(const pixcl_arg *options, size_t option_count, pixcl_context **out,
                               pixcl_error *err)
{
    *out = NULL;
    struct pxl_builder b = {0};
    struct pxl_context_options given = {.check_device = pxl_check_device};
    pxl_bind(&b, params, COUNT(params), options, option_count, &given);

    bind_variable(&b, "PIXCL_DEVICE", &params[0], options, option_count, &given);
    bind_variable(&b, "PIXCL_THREADS", &params[1], options, option_count, &given);
    TRY(pxl_builder_finish(&b, err));
    return pxl_context_new(&given, out, err);
}

int pixcl_context_threads(const pixcl_context *context)
{
    return pxl_pool_threads(context->cpu.pool);
}

void pixcl_context_release(pixcl_context *context)
{
    pxl_context_release(context);
}

void pixcl_context_set_log(pixcl_context *context, unsigned topics, pixcl_log_fn *log, void *user)
{
    pxl_lock_callbacks();
    context->callbacks.log = (struct pxl_log){topics, log, user};
    pxl_unlock_callbacks();
}

void pixcl_context_set_progress(pixcl_context *context, pixcl_progress_fn *progress, void *user)
{
    pxl_lock_callbacks();
    context->callbacks.progress = progress;
    context->callbacks.progress_user = user;
    pxl_unlock_callbacks();
}

void pixcl_cancel_when(const volatile int *flag)
{
    pxl_cancel_flag = flag;
}

const char *pixcl_version(void)
{
    return PXL_VERSION;
}

void pixcl_free(void *memory)
{
    free(memory);
}
