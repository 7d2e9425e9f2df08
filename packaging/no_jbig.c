/* Takes the place of JBIG-KIT, which Debian's libtiff links. That is under the GPL, so the wheel
 * and the npm package leave it out, and libtiff reports this text for a TIFF file that needs it. */
#include <stdlib.h>

enum { JBG_EIMPL = 7 << 4 };

int jbg_dec_in(void)
{
    return JBG_EIMPL;
}

const char *jbg_strerror(void)
{
    return "this package of pixcl has no JBIG decoder";
}

/* These are called around it. */
void jbg_dec_init(void)
{
}
void jbg_dec_free(void)
{
}
int jbg_newlen(void)
{
    return 0;
}

/* These are linked, but follow only a success, or write JBIG, which pixcl never asks for. */
#define UNREACHED(name) \
    void name(void)     \
    {                   \
        abort();        \
    }

UNREACHED(jbg_dec_getimage)
UNREACHED(jbg_dec_getsize)
UNREACHED(jbg_enc_init)
UNREACHED(jbg_enc_out)
UNREACHED(jbg_enc_free)
