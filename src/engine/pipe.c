#include "engine/pipe.h"

#include <pthread.h>

#include "base/cancel.h"

/* A decoder hands over this many rows at a time, so that the engine can start early. */
enum { DECODED_ROWS = 32 };

/* A smaller picture is coded before a thread would have started. */
enum { LEAST_THREADED_PIXELS = 1 << 17 };

struct pipe {
    struct pxl_port port;
    struct pxl_reader *reader; /* or else the writer */
    struct pxl_writer *writer;
    struct pxl_pool *pool;
    const struct pxl_log *log;
    const volatile int *cancel_flag;
    struct pxl_pixels ring;
    bool is_lent;

    int engine_row, codec_row; /* each side is done with the rows above its own */
    bool threaded, stopping;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    pixcl_error error;
    double seconds; /* spent in the codec */
};

static int capacity(const struct pipe *pipe)
{
    return pipe->ring.ring_rows ? pipe->ring.ring_rows : pxl_rect_height(pipe->ring.rect);
}

/* The rows that the codec could take now, in one piece of the ring. */
static int rows_ready(const struct pipe *pipe)
{
    int end = pipe->engine_row;
    if (pipe->reader)
        end = PXL_MIN(end + capacity(pipe),
                      pipe->codec_row + PXL_MAX(pipe->reader->rows_at_once, DECODED_ROWS));
    const int before_wrap =
        capacity(pipe) - (pipe->codec_row - pipe->ring.rect.y0) % capacity(pipe);
    return PXL_MIN(PXL_MIN(end, pipe->ring.rect.y1) - pipe->codec_row, before_wrap);
}

struct turn {
    const struct pipe *pipe;
    uint8_t *rows;
    int count;
    pixcl_error error;
};

static void take_turn(void *user)
{
    struct turn *turn = user;
    struct pxl_reader *reader = turn->pipe->reader;
    struct pxl_writer *writer = turn->pipe->writer;
    const size_t stride = turn->pipe->ring.stride;
    turn->error.status = reader
                             ? reader->read(reader, turn->rows, stride, turn->count, &turn->error)
                             : writer->write(writer, turn->rows, stride, turn->count, &turn->error);
    if (writer)
        writer->has_failed = turn->error.status != PIXCL_OK;
}

/* Called with the lock held, which it gives up while the codec works. */
static void run_codec(struct pipe *pipe, int count)
{
    struct turn turn = {pipe, pxl_pixel_at(&pipe->ring, pipe->ring.rect.x0, pipe->codec_row),
                        count};
    pthread_mutex_unlock(&pipe->lock);
    const double start = pxl_now();
    if (pxl_check_cancelled(&turn.error) == PIXCL_OK)
        pxl_pool_run(pipe->pool, take_turn, &turn);
    const double seconds = pxl_now() - start;
    pthread_mutex_lock(&pipe->lock);
    pipe->seconds += seconds;
    if (pxl_error_copy(&pipe->error, &turn.error) == PIXCL_OK)
        pipe->codec_row += count;
    pthread_cond_broadcast(&pipe->moved);
}

static void *serve(void *argument)
{
    struct pipe *pipe = argument;
    pxl_cancel_flag = pipe->cancel_flag;
    pthread_mutex_lock(&pipe->lock);
    while (!pipe->stopping && pipe->error.status == PIXCL_OK &&
           pipe->codec_row < pipe->ring.rect.y1) {
        const int count = rows_ready(pipe);
        if (count > 0)
            run_codec(pipe, count);
        else
            pthread_cond_wait(&pipe->moved, &pipe->lock);
    }
    pthread_mutex_unlock(&pipe->lock);
    return NULL;
}

static pixcl_status wait_for_codec(struct pipe *pipe, int row, pixcl_error *err)
{
    pthread_mutex_lock(&pipe->lock);
    while (pipe->error.status == PIXCL_OK && pipe->codec_row < row) {
        if (pipe->threaded)
            pthread_cond_wait(&pipe->moved, &pipe->lock);
        else
            run_codec(pipe, rows_ready(pipe));
    }
    const pixcl_status status = pxl_error_copy(err, &pipe->error);
    pthread_mutex_unlock(&pipe->lock);
    return status;
}

static pixcl_status acquire(struct pxl_port *port, int end, pixcl_error *err)
{
    struct pipe *pipe = (struct pipe *)port;
    return wait_for_codec(pipe, pipe->reader ? end : end - capacity(pipe), err);
}

static void release(struct pxl_port *port, int end)
{
    struct pipe *pipe = (struct pipe *)port;
    pthread_mutex_lock(&pipe->lock);
    pipe->engine_row = PXL_CLAMP(end, pipe->engine_row, pipe->ring.rect.y1);
    pthread_cond_broadcast(&pipe->moved);
    pthread_mutex_unlock(&pipe->lock);
}

static pixcl_status finish(struct pxl_port *port, pixcl_error *err)
{
    struct pipe *pipe = (struct pipe *)port;
    release(port, pipe->ring.rect.y1);
    TRY(wait_for_codec(pipe, pipe->ring.rect.y1, err));
    pxl_log_time(pipe->log, pipe->seconds, pipe->reader ? "decode" : "encode");
    return PIXCL_OK;
}

static void close_pipe(struct pxl_port *port)
{
    struct pipe *pipe = (struct pipe *)port;
    if (pipe->threaded) {
        pthread_mutex_lock(&pipe->lock);
        pipe->stopping = true;
        pthread_cond_broadcast(&pipe->moved);
        pthread_mutex_unlock(&pipe->lock);
        pthread_join(pipe->thread, NULL);
    }
    if (pipe->reader)
        pipe->reader->close(pipe->reader);
    if (!pipe->is_lent)
        pxl_pixels_free(&pipe->ring);
}

/* A small picture gets no thread, nor does any if the pool has only one. Then the codec runs when
 * it is waited for. */
static pixcl_status start(struct pipe codec, const struct pxl_pixels *shape,
                          const struct pxl_port_request *request, struct pxl_port **port,
                          pixcl_error *err)
{
    struct pipe *pipe = pxl_arena_copy(request->arena, &codec, 1, sizeof codec);
    if (!pipe) {
        close_pipe(&codec.port);
        return pxl_out_of_memory(err);
    }
    pipe->port = (struct pxl_port){&pipe->ring, NULL, acquire, release, finish, close_pipe};
    pipe->pool = request->pool;
    pipe->log = request->log;
    pipe->cancel_flag = pxl_cancel_flag;
    pipe->is_lent = request->lent != NULL;
    pipe->ring = pipe->is_lent ? *request->lent
                               : pxl_pixels_alloc(shape->layout, shape->rect, request->rows);
    pipe->engine_row = pipe->codec_row = shape->rect.y0;
    *port = &pipe->port;
    if (!pipe->ring.data)
        return pxl_out_of_memory(err);
    pthread_mutex_init(&pipe->lock, NULL);
    pthread_cond_init(&pipe->moved, NULL);
    pipe->threaded = pxl_pool_threads(pipe->pool) > 1 && request->rows &&
                     pxl_rect_area(shape->rect) >= LEAST_THREADED_PIXELS &&
                     pxl_thread_start(&pipe->thread, serve, pipe);
    return PIXCL_OK;
}

pixcl_status pxl_open_pipe(const struct pxl_source *source, struct pxl_reader *reader,
                           const struct pxl_port_request *request, struct pxl_port **port,
                           pixcl_error *err)
{
    return start((struct pipe){.reader = reader}, &source->pixels, request, port, err);
}

static pixcl_status open_sink(struct pxl_sink *sink, const struct pxl_port_request *request,
                              struct pxl_port **port, pixcl_error *err)
{
    return start((struct pipe){.writer = sink->writer}, &sink->pixels, request, port, err);
}

struct pxl_sink pxl_writer_sink(struct pxl_writer *writer)
{
    return (struct pxl_sink){.coding = writer->coding.speed ? writer->coding
                                                            : (struct pxl_coding){PXL_CODING_SPEED},
                             .open = open_sink,
                             .writer = writer};
}
