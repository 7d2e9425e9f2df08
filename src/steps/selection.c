#include "steps/selection.h"

#include <stdlib.h>

static bool scan_index(const char **cursor, long *index)
{
    const char *start = pxl_skip_spaces(*cursor), *digits = start + (*start == '-');
    if (*digits < '0' || *digits > '9')
        return false;
    char *end;
    *index = strtol(start, &end, 10);
    *cursor = pxl_skip_spaces(end);
    return true;
}

/* Moves past a range and its comma. */
static bool scan_range(const char **cursor, long range[2])
{
    if (!scan_index(cursor, &range[0]))
        return false;
    range[1] = range[0];
    if (**cursor == '-' && (++*cursor, !scan_index(cursor, &range[1])))
        return false;
    return !**cursor || (*(*cursor)++ == ',' && **cursor);
}

bool pxl_is_selection(const char *text)
{
    long range[2];
    while (scan_range(&text, range))
        if (!*text)
            return true;
    return false;
}

void pxl_select(struct pxl_builder *b, const char *text, int count,
                void (*take)(void *user, int index), void *user)
{
    if (!pxl_is_selection(text))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "'%.80s' is not images' numbers, such as 0, 1-3 or -1",
                   text);
    for (long given[2]; !pxl_failed(b) && scan_range(&text, given);) {
        const long first = given[0] < 0 ? given[0] + count : given[0];
        const long last = PXL_CLAMP(given[1] < 0 ? given[1] + count : given[1], 0, count - 1);
        if (first < 0 || first >= count)
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "there is no picture [%ld]; there %s %d", given[0],
                       count == 1 ? "is" : "are", count);
        for (long i = 0; i <= labs(last - first) && !pxl_failed(b); i++)
            take(user, (int)(last < first ? first - i : first + i));
    }
}
