/* Debian's Expat takes this from glibc 2.36, and nothing else in the wheel needs more than 2.35,
 * which is Ubuntu 22.04's. So the wheel's Expat is linked with this one. */
#include <stdlib.h>
#include <unistd.h>

/* Expat asks for a few bytes, to salt its hash tables. Like glibc's, it has no way to fail. */
__attribute__((visibility("hidden"))) void arc4random_buf(void *bytes, size_t size)
{
    if (getentropy(bytes, size) != 0)
        abort();
}
