#include <stdarg.h>
#include <stdio.h>

#include "cli.h"
#include "progress.h"

bool cli_fail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    flockfile(stderr);
    cli_progress_hide();
    fputs("pixcl: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(args);
    return false;
}

void cli_unknown(const char *kind, const struct pxl_nearest *nearest)
{
    if (nearest->best)
        cli_fail("unknown %s '%s'; did you mean '%s'?", kind, nearest->word, nearest->best);
    else
        cli_fail("unknown %s '%s'; try 'pixcl help'", kind, nearest->word);
}

void cli_log(void *user, pixcl_topic topic, const char *message, double seconds)
{
    (void)user;
    if (topic == PIXCL_LOG_PROFILE) {
        cli_profile_add(message, seconds);
        return;
    }
    flockfile(stderr);
    cli_progress_hide();
    fprintf(stderr, "%s%s\n", topic == PIXCL_LOG_WARNING ? "pixcl: warning: " : "", message);
    funlockfile(stderr);
}
