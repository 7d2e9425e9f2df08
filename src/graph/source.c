#include "graph/source.h"

#include <stdlib.h>

struct memory_source {
    struct pxl_source source;
    void (*done)(void *user);
    void *user;
};

static void destroy_memory_source(struct pxl_source *source)
{
    struct memory_source *memory = (struct memory_source *)source;
    if (memory->done)
        memory->done(memory->user);
    free(memory);
}

struct pxl_source *pxl_source_wrap(struct pxl_pixels pixels, void (*done)(void *user), void *user)
{
    struct memory_source *memory = malloc(sizeof *memory);
    if (!memory)
        return NULL;
    *memory = (struct memory_source){
        .source = {.references = 1, .destroy = destroy_memory_source, .pixels = pixels},
        .done = done,
        .user = user,
    };
    return &memory->source;
}

struct pxl_source *pxl_source_own(struct pxl_pixels pixels)
{
    struct pxl_source *source = pixels.data ? pxl_source_wrap(pixels, free, pixels.data) : NULL;
    if (!source)
        free(pixels.data);
    return source;
}

void pxl_source_on_end(struct pxl_source *wrapped, void (*done)(void *user), void *user)
{
    struct memory_source *memory = (struct memory_source *)wrapped;
    memory->done = done;
    memory->user = user;
}

struct pxl_source *pxl_source_retain(struct pxl_source *source)
{
    atomic_fetch_add(&source->references, 1);
    return source;
}

void pxl_source_release(struct pxl_source *source)
{
    if (source && atomic_fetch_sub(&source->references, 1) == 1)
        source->destroy(source);
}
