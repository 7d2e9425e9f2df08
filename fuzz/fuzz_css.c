/* The CSS reader, and the filters that it reads. Run it with -dict=fuzz/css.dict. */
#include <string.h>

#include "filters.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    pixcl_filter *filter;
    if (pixcl_filter_parse_css(small_context(), text, &filter, NULL) == PIXCL_OK)
        check_filter(filter, size);
    free(text);
    return 0;
}
