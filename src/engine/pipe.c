#include "engine/pipe.h"

#include "base/log.h"

/* A decoder hands over this many rows at a time, so that the engine can start early. */
enum { DECODED_ROWS = 32 };

/* A smaller picture is coded before a thread would have started. */
enum { LEAST_THREADED_PIXELS = 1 << 17 };

static int capacity(const struct pxl_pipe *pipe)
{
    return pipe->ring.ring_rows ? pipe->ring.ring_rows : pxl_rect_height(pipe->ring.rect);
}

/* The rows that the codec could take now, in one piece of the ring. */
static int rows_ready(const struct pxl_pipe *pipe)
{
    int end = pipe->engine_row;
    if (pipe->reader)
        end = PXL_MIN(end + capacity(pipe), pipe->codec_row + DECODED_ROWS);
    const int before_wrap =
        capacity(pipe) - (pipe->codec_row - pipe->ring.rect.y0) % capacity(pipe);
    return PXL_MIN(PXL_MIN(end, pipe->ring.rect.y1) - pipe->codec_row, before_wrap);
}

struct turn {
    const struct pxl_pipe *pipe;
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
}

/* Called with the lock held, which it gives up while the codec works. */
static void run_codec(struct pxl_pipe *pipe, int count)
{
    struct turn turn = {pipe, pxl_pixel_at(&pipe->ring, pipe->ring.rect.x0, pipe->codec_row),
                        count};
    pthread_mutex_unlock(&pipe->lock);
    const double start = pxl_now();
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
    struct pxl_pipe *pipe = argument;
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

void pxl_pipe_start(struct pxl_pipe *pipe, struct pxl_pool *pool)
{
    pipe->pool = pool;
    pipe->engine_row = pipe->codec_row = pipe->ring.rect.y0;
    pthread_mutex_init(&pipe->lock, NULL);
    pthread_cond_init(&pipe->moved, NULL);
    pipe->threaded = pxl_pool_threads(pool) > 1 &&
                     pxl_rect_area(pipe->ring.rect) >= LEAST_THREADED_PIXELS &&
                     pxl_thread_start(&pipe->thread, serve, pipe);
}

static pixcl_status wait_for_codec(struct pxl_pipe *pipe, int row, pixcl_error *err)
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

pixcl_status pxl_pipe_wait(struct pxl_pipe *pipe, int end, pixcl_error *err)
{
    return wait_for_codec(pipe, pipe->reader ? end : end - capacity(pipe), err);
}

void pxl_pipe_release(struct pxl_pipe *pipe, int end)
{
    pthread_mutex_lock(&pipe->lock);
    pipe->engine_row = PXL_MAX(pipe->engine_row, end);
    pthread_cond_broadcast(&pipe->moved);
    pthread_mutex_unlock(&pipe->lock);
}

pixcl_status pxl_pipe_finish(struct pxl_pipe *pipe, pixcl_error *err)
{
    pxl_pipe_release(pipe, pipe->ring.rect.y1);
    return wait_for_codec(pipe, pipe->ring.rect.y1, err);
}

void pxl_pipe_stop(struct pxl_pipe *pipe)
{
    if (!pipe->threaded)
        return;
    pthread_mutex_lock(&pipe->lock);
    pipe->stopping = true;
    pthread_cond_broadcast(&pipe->moved);
    pthread_mutex_unlock(&pipe->lock);
    pthread_join(pipe->thread, NULL);
    pipe->threaded = false;
}
