#include "codecs/files/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

int pxl_duplicate(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

int pxl_above_streams(int descriptor)
{
    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;
    const int moved = pxl_duplicate(descriptor);
    close(descriptor);
    return moved;
}

int pxl_open(const char *path, int flags, mode_t mode)
{
    return pxl_above_streams(open(path, flags | O_CLOEXEC | O_NOCTTY, mode));
}

bool pxl_can_retry(int descriptor, bool writing)
{
    struct pollfd wanted = {descriptor, writing ? POLLOUT : POLLIN};
    return (errno == EAGAIN && poll(&wanted, 1, -1) > 0) || errno == EINTR;
}

pixcl_status pxl_write_all(int descriptor, const void *bytes, size_t size, off_t offset,
                           pixcl_error *err)
{
    for (size_t done = 0; done < size;) {
        const uint8_t *rest = (const uint8_t *)bytes + done;
        const ssize_t taken = offset < 0
                                  ? write(descriptor, rest, size - done)
                                  : pwrite(descriptor, rest, size - done, offset + (off_t)done);
        if (taken >= 0)
            done += (size_t)taken;
        else if (!pxl_can_retry(descriptor, true))
            return pxl_fail_errno(err, "write");
    }
    return PIXCL_OK;
}
