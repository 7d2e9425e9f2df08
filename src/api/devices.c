/* The devices, as JSON. */
#include <stdio.h>
#include <stdlib.h>

#include "base/json.h"
#include "engine/context.h"
#include "opencl/devices.h"

static void add_cpu(struct pxl_json *json, cJSON *list, const struct pxl_cpu *cpu)
{
    cJSON *entry = pxl_json_object(json, list, NULL);
    pxl_json_text(json, entry, "id", "cpu");
    pxl_json_text(json, entry, "name", pxl_isa_name(cpu->isa));
    pxl_json_text(json, entry, "type", "cpu");
    pxl_json_number(json, entry, "units", pxl_pool_threads(cpu->pool));
    pxl_json_bool(json, entry, "exact", true);
}

static void add_verdict(struct pxl_json *json, cJSON *entry, const struct pxl_cl_device *device)
{
    struct pxl_verdict verdict = {0};
    pxl_json_bool(json, entry, "checked", pxl_verdict_read(device, &verdict));
    cJSON *faults = pxl_json_object(json, entry, "faults");
    for (int primitive = 0; primitive < PXL_PRIMITIVE_COUNT; primitive++)
        if (*verdict.faults[primitive])
            pxl_json_text(json, faults, pxl_primitive_name((enum pxl_primitive_kind)primitive),
                          verdict.faults[primitive]);
}

static void add_device(struct pxl_json *json, cJSON *list, const struct pxl_cl_device *device)
{
    char id[24];
    snprintf(id, sizeof id, "opencl:%d", device->index);
    cJSON *entry = pxl_json_object(json, list, NULL);
    pxl_json_text(json, entry, "id", id);
    pxl_json_text(json, entry, "name", device->name);
    pxl_json_text(json, entry, "type",
                  pxl_cl_is_gpu(device)               ? "gpu"
                  : device->type & CL_DEVICE_TYPE_CPU ? "cpu"
                                                      : "other");
    pxl_json_number(json, entry, "units", device->units);
    pxl_json_bool(json, entry, "exact", !device->inexact);
    pxl_json_text(json, entry, "inexact", device->inexact);
    pxl_json_text(json, entry, "platform", device->platform_name);
    pxl_json_text(json, entry, "driver", device->driver);
    pxl_json_number(json, entry, "memory", (double)device->memory);
    pxl_json_text(json, entry, "unusable", device->unusable);
    add_verdict(json, entry, device);
}

pixcl_status pixcl_list_devices(pixcl_context *context, char **text, pixcl_error *err)
{
    struct pxl_json json = pxl_json_new();
    cJSON *list = pxl_json_array(&json, json.root, "devices");
    add_cpu(&json, list, &context->cpu);

    struct pxl_cl_device *devices = malloc(PXL_CL_MOST_DEVICES * sizeof *devices);
    pixcl_error absence;
    int count = 0;
    json.failed |= !devices;
    const bool absent = devices && pxl_cl_list_devices(devices, &count, &absence) != PIXCL_OK;
    json.failed |= absent && absence.status == PIXCL_ERR_MEMORY;
    for (int i = 0; i < count; i++)
        add_device(&json, list, &devices[i]);
    pxl_json_text(&json, json.root, "opencl_error", absent ? absence.message : NULL);
    free(devices);
    return pxl_json_finish(&json, text, err);
}
