#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "progress.h"

int cli_fail(const char *format, ...)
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
    return EXIT_TROUBLE;
}

/* How many of the word's pairs of neighbouring letters the candidate has too, either way round. */
static int shared_pairs(const char *word, const char *candidate)
{
    int shared = 0;
    for (; word[0] && word[1]; word++) {
        const char pair[] = {word[0], word[1], '\0'}, swapped[] = {word[1], word[0], '\0'};
        shared += strstr(candidate, pair) || strstr(candidate, swapped);
    }
    return shared;
}

int cli_unknown(const char *kind, const char *word, const char *const *candidates, int count)
{
    const char *nearest = NULL, *letters = word + strspn(word, "-+");
    double best = 0.45;
    for (int i = 0; i < count; i++) {
        const char *candidate = candidates[i] + strspn(candidates[i], "-+");
        const double likeness = 2.0 * shared_pairs(letters, candidate) /
                                (double)(strcspn(letters, "=") + strlen(candidate) - 1);
        if (likeness > best) {
            best = likeness;
            nearest = candidates[i];
        }
    }
    return nearest ? cli_fail("unknown %s '%s'; did you mean '%s'?", kind, word, nearest)
                   : cli_fail("unknown %s '%s'; try 'pixcl help'", kind, word);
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
