#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <malloc.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/system.h"
#include "base/system/cgroup.h"
#include "base/text.h"

#define OWN_DESCRIPTORS "/proc/self/fd"

const char pxl_opencl_library[] = "libOpenCL.so.1", pxl_cuda_library[] = "libcuda.so.1";

int pxl_processor_count(void)
{
    /* The set is too small for a machine with over 1024 processors. */
    cpu_set_t set;
    const long allowed = sched_getaffinity(0, sizeof set, &set) == 0
                             ? CPU_COUNT(&set)
                             : sysconf(_SC_NPROCESSORS_ONLN);
    if (allowed <= 1)
        return 1;
    const int quota = pxl_cpu_quota("");
    return (int)PXL_MIN(allowed, quota);
}

bool pxl_shows_gpu(void)
{
    static const char *const nodes[] = {"/dev/dri",   "/dev/nvidiactl", "/dev/kfd",
                                        "/dev/dxg",   "/dev/mali0",     "/dev/kgsl-3d0",
                                        "/dev/nvmap", "/dev/galcore"};
    for (int i = 0; i < COUNT(nodes); i++)
        if (access(nodes[i], F_OK) == 0)
            return true;
    return false;
}

void pxl_advise_large_pages(void *memory, size_t size)
{
    madvise(memory, size, MADV_HUGEPAGE);
}

void pxl_advise_sync(int descriptor, uint64_t offset, uint64_t size)
{
    sync_file_range(descriptor, (off_t)offset, (off_t)size, SYNC_FILE_RANGE_WRITE);
}

void pxl_keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

const char *pxl_errno_text(int number, char *room, size_t size)
{
    return strerror_r(number, room, size);
}

int pxl_open_unnamed(const char *folder, mode_t mode)
{
    return access(OWN_DESCRIPTORS, X_OK) == 0 ? open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, mode)
                                              : -1;
}

bool pxl_give_name(int unnamed, const char *path)
{
    char self[64];
    snprintf(self, sizeof self, OWN_DESCRIPTORS "/%d", unnamed);
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

bool pxl_reserve(int descriptor, off_t size)
{
    return !size || fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, size) == 0 || errno == EOPNOTSUPP;
}

static pid_t descriptor_owner(const char *path)
{
    const char *name = path + pxl_folder_length(path);
    char folder[PATH_MAX], real[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", pxl_folder_length(path), path);
    if (!*name || name[strspn(name, "0123456789")] || !realpath(folder, real) ||
        strncmp(real, "/proc/", 6) != 0 || strcmp(strrchr(real, '/'), "/fd") != 0)
        return 0;
    return (pid_t)strtol(real + 6, NULL, 10);
}

bool pxl_names_descriptor(const char *path, int *own)
{
    const pid_t owner = descriptor_owner(path);
    const bool is_own = owner && owner == descriptor_owner(OWN_DESCRIPTORS "/0");
    *own = is_own ? (int)strtol(path + pxl_folder_length(path), NULL, 10) : -1;
    return owner != 0;
}

void pxl_replace_stream(int number, void *cookie, ssize_t (*read)(void *, char *, size_t),
                        ssize_t (*write)(void *, const char *, size_t))
{
    FILE **streams[] = {&stdin, &stdout, &stderr};
    FILE *stream = fopencookie(cookie, number ? "w" : "r", (cookie_io_functions_t){read, write});
    *streams[number] = stream ? stream : *streams[number];
}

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

bool pxl_copy_attributes(const char *from, int to)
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
