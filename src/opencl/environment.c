/* Other threads may be reading the environment, so nothing is written unless it has changed, and
 * then as little as possible: `environ` is never swapped, and no string in it is freed. */
#include "opencl/environment.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct variable {
    char *place; /* the string that was in `environ` */
    char *copy;  /* "NAME=value" */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    int users, count;
    struct variable *variables; /* the copies follow them */
} saved;

static int count_variables(void)
{
    int count = 0;
    while (environ && environ[count])
        count++;
    return count;
}

static bool copy_variables(void)
{
    saved.count = count_variables();
    size_t size = 1;
    for (int i = 0; i < saved.count; i++)
        size += sizeof(struct variable) + strlen(environ[i]) + 1;
    saved.variables = malloc(size);
    if (!saved.variables)
        return false;
    char *copy = (char *)(saved.variables + saved.count);
    for (int i = 0; i < saved.count; i++) {
        saved.variables[i] = (struct variable){environ[i], copy};
        copy = stpcpy(copy, environ[i]) + 1;
    }
    return true;
}

pixcl_status pxl_environment_save(pixcl_error *err)
{
    pthread_mutex_lock(&lock);
    const bool copied = saved.users > 0 || copy_variables();
    saved.users += copied;
    pthread_mutex_unlock(&lock);
    return copied ? PIXCL_OK : pxl_out_of_memory(err);
}

/* These two search from `guess` on, which is at once right unless something has moved. */

static bool is_in_environ(const char *place, int guess, int count)
{
    for (int i = 0; i < count; i++)
        if (environ[(guess + i) % count] == place)
            return true;
    return false;
}

static bool was_saved(const char *entry, int guess)
{
    const size_t name_length = strcspn(entry, "=");
    for (int i = 0; i < saved.count; i++)
        if (strncmp(saved.variables[(guess + i) % saved.count].copy, entry, name_length + 1) == 0)
            return true;
    return false;
}

/* In place, so that a pointer which the program got from getenv() is whole again too. */
static void mend_strings(void)
{
    const int count = count_variables();
    for (int i = 0; i < saved.count; i++) {
        struct variable *variable = &saved.variables[i];
        if (!is_in_environ(variable->place, i, count))
            variable->place = NULL;
        else if (strcmp(variable->place, variable->copy) != 0)
            memcpy(variable->place, variable->copy, strlen(variable->copy) + 1);
    }
}

/* From the end, since removing one moves those after it. */
static void remove_additions(void)
{
    for (int i = count_variables() - 1; i >= 0; i--) {
        char name[NAME_MAX + 1] = "";
        if (was_saved(environ[i], i))
            continue;
        memcpy(name, environ[i], PXL_MIN(strcspn(environ[i], "="), NAME_MAX));
        unsetenv(name);
        i = PXL_MIN(i, count_variables());
    }
}

static void set_what_was_replaced(void)
{
    for (int i = 0; i < saved.count; i++) {
        char *name = saved.variables[i].copy, *equals = strchr(name, '=');
        if (!saved.variables[i].place && equals) {
            *equals = '\0';
            setenv(name, equals + 1, 1);
        }
    }
}

void pxl_environment_restore(void)
{
    pthread_mutex_lock(&lock);
    if (--saved.users == 0) {
        mend_strings();
        remove_additions();
        set_what_was_replaced();
        free(saved.variables);
    }
    pthread_mutex_unlock(&lock);
}
