#include "base/system/cgroup.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/common.h"

/* The process's control group, in the hierarchy that has the CPU controller. */
struct group {
    bool is_v1;
    char name[PATH_MAX];   /* from the hierarchy's root, such as "/pods/web" */
    char folder[PATH_MAX]; /* where that is mounted */
    size_t top_length;     /* of the part of `folder` that is the highest group in view */
};

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* Whether a list such as "cpu,cpuacct" has the CPU controller. It is cut up. */
static bool lists_cpu(char *list)
{
    for (const char *item; (item = strsep(&list, ",\n"));)
        if (strcmp(item, "cpu") == 0)
            return true;
    return false;
}

/* Lines are "4:cpu,cpuacct:NAME" in version 1 and "0::NAME" in version 2. A system may have both,
 * and then version 2 has only the controllers that version 1 leaves. */
static bool find_name(const char *root, struct group *group)
{
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return false;
    for (char line[PATH_MAX]; !group->is_v1 && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (!rest)
            continue;
        const bool is_v2 = !*controllers;
        group->is_v1 = lists_cpu(controllers);
        if (group->is_v1 || is_v2)
            snprintf(group->name, sizeof group->name, "%s", strsep(&rest, "\n"));
    }
    fclose(file);
    return *group->name;
}

/* The kernel writes a space or a backslash in a mount's paths as "\040" or "\134". */
static char *unescape(char *path)
{
    char *to = path;
    for (const char *from = path; *from; from++) {
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to++ = (char)((from[1] - '0') * 64 + (from[2] - '0') * 8 + (from[3] - '0'));
            from += 3;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
    return path;
}

/* The field after the next `skipped` ones, or NULL. */
static char *take_field(char **line, int skipped)
{
    for (int i = 0; i < skipped; i++)
        strsep(line, " ");
    return strsep(line, " ");
}

/* A line is "ID PARENT DEVICE TOP POINT OPTIONS... - TYPE SOURCE OPTIONS". TOP is the group that
 * appears at POINT, which in a container is often not the root. */
static bool try_mount(const char *root, char *line, struct group *group)
{
    char *rest = strstr(line, group->is_v1 ? " - cgroup " : " - cgroup2 ");
    char *options = take_field(&rest, 4);
    if (!options || (group->is_v1 && !lists_cpu(options)))
        return false;
    char *top = take_field(&line, 3), *point = take_field(&line, 0);
    if (!point)
        return false;
    const size_t length = strcmp(unescape(top), "/") == 0 ? 0 : strlen(top);
    if (strncmp(group->name, top, length) != 0)
        return false;
    const char *below = group->name + length;
    if (*below && *below != '/')
        return false;
    group->top_length = strlen(root) + strlen(unescape(point));
    return snprintf(group->folder, sizeof group->folder, "%s%s%s", root, point, below) < PATH_MAX;
}

static bool find_folder(const char *root, struct group *group)
{
    FILE *file = open_in(root, "proc/self/mountinfo");
    if (!file)
        return false;
    bool found = false;
    for (char line[PATH_MAX]; !found && fgets(line, sizeof line, file);)
        found = try_mount(root, line, group);
    fclose(file);
    return found;
}

/* A file's first or second word as a number. That is 0 for "max", and if there is none. */
static long long read_number(const char *folder, const char *name, bool second)
{
    char line[64];
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    const char *word = fgets(line, sizeof line, file);
    fclose(file);
    if (word && second)
        word = strchr(word, ' ');
    return word ? strtoll(word, NULL, 10) : 0;
}

static int own_quota(const char *folder, bool is_v1)
{
    const long long quota = read_number(folder, is_v1 ? "cpu.cfs_quota_us" : "cpu.max", false);
    if (quota <= 0)
        return INT_MAX;
    const long long period = read_number(folder, is_v1 ? "cpu.cfs_period_us" : "cpu.max", !is_v1);
    return period > 0 ? (int)PXL_MIN((quota - 1) / period + 1, INT_MAX) : INT_MAX;
}

int pxl_cpu_quota(const char *root)
{
    struct group group = {0};
    int least = INT_MAX;
    if (!find_name(root, &group) || !find_folder(root, &group))
        return least;
    for (char *end = strchr(group.folder, '\0'); end;
         end = strrchr(group.folder + group.top_length, '/')) {
        *end = '\0';
        const int quota = own_quota(group.folder, group.is_v1);
        least = PXL_MIN(least, quota);
    }
    return least;
}
