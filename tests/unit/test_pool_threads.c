#include <stdatomic.h>
#include <unistd.h>

#include "base/pool.h"
#include "support/support.h"

struct scene {
    struct pxl_pool *pool;
    pthread_t caller;
    atomic_bool codec_began, codec_may_end, helper_came, helper_came_early;
};

static void await(const atomic_bool *flag)
{
    while (!*flag)
        usleep(100);
}

static void codec(void *user)
{
    struct scene *scene = user;
    scene->codec_began = true;
    await(&scene->codec_may_end);
}

static void *run_codec(void *user)
{
    pxl_pool_run(((struct scene *)user)->pool, codec, user);
    return NULL;
}

static void shared_work(void *user)
{
    struct scene *scene = user;
    if (!pthread_equal(pthread_self(), scene->caller)) {
        scene->helper_came_early = !scene->codec_may_end;
        scene->helper_came = true;
        return;
    }
    usleep(20000);
    scene->codec_may_end = true;
    await(&scene->helper_came);
}

static void a_worker_joins_only_once_a_codec_has_ended(void **state)
{
    (void)state;
    struct scene scene = {pxl_pool_new(2), pthread_self()};
    pthread_t thread;
    assert_true(pxl_thread_start(&thread, run_codec, &scene));
    await(&scene.codec_began);
    pxl_pool_share(scene.pool, 2, shared_work, &scene);
    pthread_join(thread, NULL);
    pxl_pool_free(scene.pool);
    assert_false(scene.helper_came_early);
}

static void share_from_codec(void *user)
{
    pxl_pool_share(((struct scene *)user)->pool, 2, shared_work, user);
}

static void a_codec_that_shares_its_work_gets_help(void **state)
{
    (void)state;
    struct scene scene = {pxl_pool_new(2), pthread_self()};
    pxl_pool_run(scene.pool, share_from_codec, &scene);
    pxl_pool_free(scene.pool);
    assert_true(scene.helper_came);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worker_joins_only_once_a_codec_has_ended),
        cmocka_unit_test(a_codec_that_shares_its_work_gets_help),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
