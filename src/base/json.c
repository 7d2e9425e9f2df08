#include "base/json.h"

struct pxl_json pxl_json_new(void)
{
    return (struct pxl_json){.root = cJSON_CreateObject()};
}

static cJSON *add(struct pxl_json *json, cJSON *parent, const char *name, cJSON *item)
{
    if (name ? cJSON_AddItemToObject(parent, name, item) : cJSON_AddItemToArray(parent, item))
        return item;
    cJSON_Delete(item);
    json->failed = true;
    return NULL;
}

cJSON *pxl_json_object(struct pxl_json *json, cJSON *parent, const char *name)
{
    return add(json, parent, name, cJSON_CreateObject());
}

cJSON *pxl_json_array(struct pxl_json *json, cJSON *parent, const char *name)
{
    return add(json, parent, name, cJSON_CreateArray());
}

void pxl_json_text(struct pxl_json *json, cJSON *parent, const char *name, const char *text_or_null)
{
    add(json, parent, name, text_or_null ? cJSON_CreateString(text_or_null) : cJSON_CreateNull());
}

void pxl_json_number(struct pxl_json *json, cJSON *parent, const char *name, double number)
{
    add(json, parent, name, cJSON_CreateNumber(number));
}

void pxl_json_bool(struct pxl_json *json, cJSON *parent, const char *name, bool truth)
{
    add(json, parent, name, cJSON_CreateBool(truth));
}

pixcl_status pxl_json_finish(struct pxl_json *json, char **text, pixcl_error *err)
{
    *text = json->failed ? NULL : cJSON_Print(json->root);
    cJSON_Delete(json->root);
    return *text ? PIXCL_OK : pxl_out_of_memory(err);
}
