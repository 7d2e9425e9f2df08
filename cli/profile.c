/* --profile: the time in each phase, added up over all jobs and threads. */
#include <cJSON.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "paths.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cJSON *phases;
static double started;
static bool permitted;

void cli_profile_start(void)
{
    started = pxl_now();
}

void cli_profile_permit(void)
{
    permitted = true;
}

void cli_profile_add(const char *phase, double seconds)
{
    pthread_mutex_lock(&lock);
    phases = phases ? phases : cJSON_CreateObject();
    cJSON *entry = cJSON_GetObjectItemCaseSensitive(phases, phase);
    if (entry)
        cJSON_SetNumberHelper(entry, entry->valuedouble + seconds);
    else
        cJSON_AddNumberToObject(phases, phase, seconds);
    pthread_mutex_unlock(&lock);
}

static int save(const char *path)
{
    char *text = cJSON_Print(phases);
    const size_t length = strlen(text);
    text[length] = '\n';
    const bool saved = cli_write_file(path, text, length + 1);
    cJSON_free(text);
    return saved ? EXIT_DONE : EXIT_TROUBLE;
}

int cli_profile_report(const char *path, bool after_trouble)
{
    if (*path && after_trouble && !permitted)
        return EXIT_DONE;
    cli_profile_add("total", pxl_now() - started);
    pthread_mutex_lock(&lock);
    const int status = *path ? save(path) : EXIT_DONE;
    for (const cJSON *entry = phases && !*path ? phases->child : NULL; entry; entry = entry->next)
        fprintf(stderr, "%-12s %10.3f ms\n", entry->string, 1e3 * entry->valuedouble);
    pthread_mutex_unlock(&lock);
    return status;
}
