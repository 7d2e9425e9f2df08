/* The whole self-test: the primitives' known answers, and then every operation in the registry. */
#include <string.h>

#include "base/json.h"
#include "opencl/session.h"
#include "selftest/operations.h"
#include "steps/registry.h"

struct selftest {
    pixcl_context *tested;
    struct pxl_json json;
    cJSON *checks;
    int failures;
    struct pxl_verdict verdict;
};

static void report(void *user, const char *check, const char *fault)
{
    struct selftest *test = user;
    cJSON *entry = pxl_json_object(&test->json, test->checks, NULL);
    pxl_json_text(&test->json, entry, "name", check);
    pxl_json_bool(&test->json, entry, "passed", !fault);
    pxl_json_text(&test->json, entry, "fault", fault);
    test->failures += fault != NULL;
}

/* A driver that runs kernels out of order can spoil any job, as a wrong point kernel can. Image
 * objects are not used for jobs, so their faults are only reported. */
static void report_multipass(void *user, const char *check, const char *fault)
{
    struct selftest *test = user;
    if (fault && strstr(check, "buffers"))
        pxl_verdict_add(&test->verdict, PXL_PRIMITIVE_POINT, check, fault);
    report(test, check, fault);
}

/* The GPU that `auto` would use, or else the best one, or else the CPU. */
static struct pxl_device_choice default_subject(void)
{
    static const struct pxl_device_choice choices[] = {{PXL_DEVICE_AUTO, -1}, {PXL_DEVICE_GPU, -1}};
    struct pxl_cl_device device;
    for (int i = 0; i < COUNT(choices); i++)
        if (pxl_pick_device(choices[i], &device, NULL) == PIXCL_OK)
            return (struct pxl_device_choice){PXL_DEVICE_OPENCL, device.index};
    return (struct pxl_device_choice){PXL_DEVICE_CPU, -1};
}

static pixcl_status open_tested(struct selftest *test, struct pxl_context_options options,
                                pixcl_error *err)
{
    options.max_pixels = INT32_MAX;
    if (options.device.kind == PXL_DEVICE_AUTO)
        options.device = default_subject();
    TRY(pxl_context_new(&options, &test->tested, err));
    return options.device.kind == PXL_DEVICE_CPU
               ? PIXCL_OK
               : pxl_accelerator_start(&test->tested->accelerator, &test->tested->options,
                                       &(struct pxl_log){0}, err);
}

static pixcl_status run_checks(struct selftest *test, pixcl_error *err)
{
    const struct pxl_reporter reporter = {report, test};
    struct pxl_cl_session *session = test->tested->accelerator.session;
    TRY(pxl_check_primitives(test->tested, true, reporter, &test->verdict, err));
    if (session)
        TRY(pxl_check_multipass(session, (struct pxl_reporter){report_multipass, test}, err));
    return pxl_check_operations(test->tested, pxl_ops, pxl_op_count, reporter, &test->verdict, err);
}

/* A driver may crash or hang in the checks, so it counts as faulty until it has come through. */
static pixcl_status judge(struct selftest *test, pixcl_error *err)
{
    static const struct pxl_verdict unfinished = {
        .faults[PXL_PRIMITIVE_POINT] = "the device did not finish its last 'pixcl selftest'"};
    const struct pxl_cl_session *session = test->tested->accelerator.session;
    if (session)
        pxl_verdict_write(&session->device, &unfinished);
    TRY(run_checks(test, err));
    if (session)
        pxl_verdict_write(&session->device, &test->verdict);
    return PIXCL_OK;
}

pixcl_status pixcl_selftest(pixcl_context *context, char **json, pixcl_error *err)
{
    struct selftest test = {.json = pxl_json_new()};
    pixcl_error error = {0};
    error.status = open_tested(&test, context->options, &error);
    if (error.status == PIXCL_OK) {
        const struct pxl_cl_session *session = test.tested->accelerator.session;
        pxl_json_text(&test.json, test.json.root, "device", session ? session->device.name : "cpu");
        test.checks = pxl_json_array(&test.json, test.json.root, "checks");
        error.status = judge(&test, &error);
        if (error.status == PIXCL_ERR_DEVICE || error.status == PIXCL_ERR_LIMIT) {
            report(&test, "driver", error.message);
            error.status = PIXCL_OK;
        }
        pxl_json_bool(&test.json, test.json.root, "passed", test.failures == 0);
    }
    pixcl_context_release(test.tested);
    test.json.failed |= error.status != PIXCL_OK;
    const pixcl_status printed = pxl_json_finish(&test.json, json, err);
    return error.status == PIXCL_OK ? printed : pxl_error_copy(err, &error);
}
