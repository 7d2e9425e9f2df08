/* Many threads on one context get what one thread gets. The device is the real one, since the fake
 * library's lock would hide races from ThreadSanitizer. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/context.h"
#include "support/contexts.h"

enum { THREADS = 16, ROUNDS = 4, WIDTH = 120, HEIGHT = 64 };

struct answers {
    uint8_t pixels[HEIGHT][WIDTH][4];
    int64_t different_pixels;
};

struct worker {
    pthread_t thread;
    pthread_barrier_t *start;
    pixcl_image *chain, *own, *shared;
    struct answers answers[ROUNDS];
    pixcl_error error;
};

static pixcl_status answer(const struct worker *worker, struct answers *answers, pixcl_error *err)
{
    TRY(pixcl_image_read(worker->chain, answers->pixels, 0, PIXCL_RGBA | PIXCL_U8, err));
    pixcl_image *kept;
    TRY(pixcl_image_keep(worker->own, 0, &kept, err));
    pixcl_comparison *comparison;
    const pixcl_status status = pixcl_compare(kept, worker->shared, NULL, 0, &comparison, err);
    answers->different_pixels = comparison ? comparison->different_pixels : -1;
    pixcl_comparison_release(comparison);
    pixcl_image_release(kept);
    return status;
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    pthread_barrier_wait(worker->start);
    for (int round = 0; round < ROUNDS && worker->error.status == PIXCL_OK; round++)
        answer(worker, &worker->answers[round], &worker->error);
    return NULL;
}

static void hire(struct worker *worker, pixcl_context *context, int index, pixcl_image *shared)
{
    const struct picture input = random_picture(WIDTH, HEIGHT, true, 100 + (uint64_t)index);
    worker->chain = image_from_steps(context, &input, 1, "-resize 75% -blur 1x1");
    worker->own = image_from_steps(context, &input, 1, "-negate");
    worker->shared = shared;
}

static void dismiss(struct worker *worker)
{
    pixcl_image_release(worker->chain);
    pixcl_image_release(worker->own);
}

/* The context is new, so the threads also race to start the device and to build its kernels. */
static void race(const char *device)
{
    pixcl_context *context;
    const pixcl_arg options[] = {PIXCL_TEXT("device", device), PIXCL_NUMBER("threads", 4)};
    expect_ok(pixcl_context_new(options, COUNT(options), &context, &err));
    context->band_rows = 16;
    context->cpu.tile_width = 29;
    context->cpu.tile_height = 11;
    const struct picture common = random_picture(WIDTH, HEIGHT, true, 1);
    pixcl_image *shared = image_of(context, &common, PIXCL_U8);
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, THREADS);
    struct worker *workers = test_memory(THREADS, sizeof *workers);
    for (int i = 0; i < THREADS; i++) {
        hire(&workers[i], context, i, shared);
        workers[i].start = &start;
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    assert_int_equal(launches_in(context) > 0, strcmp(device, "cpu") != 0);

    pixcl_image *serial_shared = image_of(test_context(0), &common, PIXCL_U8);
    for (int i = 0; i < THREADS; i++) {
        assert_string_equal(workers[i].error.message, "");
        struct worker *serial = test_memory(1, sizeof *serial);
        hire(serial, test_context(0), i, serial_shared);
        expect_ok(answer(serial, serial->answers, &err));
        for (int round = 0; round < ROUNDS; round++)
            assert_memory_equal(&workers[i].answers[round], serial->answers,
                                sizeof(struct answers));
        dismiss(serial);
        dismiss(&workers[i]);
    }
    pixcl_image_release(serial_shared);
    pixcl_image_release(shared);
    pixcl_context_release(context);
}

static void threads_share_the_cpu(void **state)
{
    (void)state;
    race("cpu");
}

static void threads_share_a_device(void **state)
{
    (void)state;
    if (getenv("PIXCL_TEST_CPU_ONLY"))
        skip();
    race("opencl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_the_cpu),
        cmocka_unit_test(threads_share_a_device),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
