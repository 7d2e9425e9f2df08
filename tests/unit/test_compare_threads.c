/* Many comparisons at once, for ThreadSanitizer to watch. */
#include <pthread.h>

#include "support/comparisons.h"

struct caller {
    pthread_t thread;
    pixcl_image *baseline, *test;
    pixcl_arg option;
    pixcl_comparison *want;
    int agreed;
};

enum { CALLERS = 16, CALLS = 2 };

static void *keep_comparing(void *argument)
{
    struct caller *c = argument;
    for (int i = 0; i < CALLS; i++) {
        pixcl_comparison *got;
        c->agreed += pixcl_compare(c->baseline, c->test, &c->option, 1, &got, NULL) == PIXCL_OK &&
                     same_numbers(got, c->want);
        pixcl_comparison_release(got);
    }
    return NULL;
}

/* The images are large enough to be decoded on threads of their own. */
static void sixteen_threads_share_two_images(void **state)
{
    (void)state;
    const struct pair pair = changed_pair(420, 320, true, 7);
    pixcl_image *baseline = through_png(&pair.baseline);
    pixcl_image *tests[] = {through_png(&pair.test),
                            image_of(test_context(0), &pair.test, PIXCL_U16)};
    struct caller callers[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        struct caller *c = &callers[i];
        *c = (struct caller){.baseline = baseline,
                             .test = tests[i >= 10],
                             .option = PIXCL_TEXT("metric", metrics[i % COUNT(metrics)])};
        expect_ok(pixcl_compare(baseline, c->test, &c->option, 1, &c->want, &err));
    }
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i].thread, NULL, keep_comparing, &callers[i]), 0);
    for (int i = 0; i < CALLERS; i++)
        pthread_join(callers[i].thread, NULL);
    for (int i = 0; i < CALLERS; i++) {
        assert_int_equal(callers[i].agreed, CALLS);
        pixcl_comparison_release(callers[i].want);
    }
    pixcl_image_release(baseline);
    pixcl_image_release(tests[0]);
    pixcl_image_release(tests[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(sixteen_threads_share_two_images)};
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
