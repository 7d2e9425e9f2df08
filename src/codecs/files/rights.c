#include "codecs/files/rights.h"

#include <errno.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/text.h"

struct attributes {
    char names[XATTR_LIST_MAX], value[XATTR_SIZE_MAX];
};

/* POSIX's ACLs and NFS's are both in "system". The rest of "security" vouches for the content. */
static bool copy_attribute(const char *from, int to, const char *name, char *value)
{
    if (pxl_starts_with(name, "security.") && strcmp(name, "security.selinux") != 0)
        return true;
    const ssize_t size = getxattr(from, name, value, XATTR_SIZE_MAX);
    return (size >= 0 && fsetxattr(to, name, value, (size_t)size, 0) == 0) ||
           !pxl_starts_with(name, "system.");
}

static bool copy_attributes(const char *from, int to)
{
    fremovexattr(to, "system.posix_acl_access"); /* which the folder may have handed down */
    const ssize_t needed = listxattr(from, NULL, 0);
    if (needed <= 0)
        return needed == 0 || errno == ENOTSUP;
    struct attributes *room = malloc(sizeof *room);
    const ssize_t size = room ? listxattr(from, room->names, sizeof room->names) : -1;
    bool copied = size >= 0;
    for (ssize_t at = 0; copied && at < size; at += (ssize_t)strlen(room->names + at) + 1)
        copied = copy_attribute(from, to, room->names + at, room->value);
    free(room);
    return copied;
}

/* A file system without owners or modes refuses the calls, but shows the same for all its files. */
bool pxl_copy_rights(const char *from, int to)
{
    struct stat old, new;
    if (stat(from, &old) != 0 || fstat(to, &new) != 0)
        return false;
    const bool same_owners = old.st_uid == new.st_uid &&old.st_gid == new.st_gid;
    return (same_owners || fchown(to, old.st_uid, old.st_gid) == 0) && copy_attributes(from, to) &&
           (fchmod(to, old.st_mode & ALLPERMS) == 0 || old.st_mode == new.st_mode);
}
