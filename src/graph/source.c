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

pixcl_status pxl_open_held(struct pxl_pixels *pixels, const struct pxl_port_request *request,
                           struct pxl_port **port, pixcl_error *err)
{
    *port = pxl_arena_copy(request->arena, &(struct pxl_port){pixels}, 1, sizeof **port);
    return *port ? PIXCL_OK : pxl_out_of_memory(err);
}

static pixcl_status open_memory(struct pxl_source *source, const struct pxl_port_request *request,
                                struct pxl_port **port, pixcl_error *err)
{
    return pxl_open_held(&source->pixels, request, port, err);
}

struct pxl_source *pxl_source_wrap(struct pxl_pixels pixels)
{
    struct memory_source *memory = malloc(sizeof *memory);
    if (!memory)
        return NULL;
    *memory = (struct memory_source){{1, destroy_memory_source, pixels, .open = open_memory}};
    return &memory->source;
}

static void free_pixels(void *pixels)
{
    pxl_pixels_free(pixels);
}

struct pxl_source *pxl_source_own(struct pxl_pixels pixels)
{
    struct pxl_source *source = pxl_pixels_are_held(&pixels) ? pxl_source_wrap(pixels) : NULL;
    if (source)
        pxl_source_on_end(source, free_pixels, &source->pixels);
    else
        pxl_pixels_free(&pixels);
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
