/* Living in someone else's process: fork, exit, unloading, threads, locales and cancelling. */
#include <dlfcn.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "faults/rig.h"

static uint64_t right_hash(const char *steps)
{
    uint64_t hash = 0;
    pixcl_context *cpu = open_context("cpu");
    expect_ok(try_job(cpu, LARGE, LARGE, steps, &hash, &err));
    pixcl_context_release(cpu);
    return hash;
}

static bool gives(pixcl_context *context, uint64_t wanted)
{
    uint64_t hash;
    return try_job(context, LARGE, LARGE, ONE_PASS, &hash, NULL) == PIXCL_OK && hash == wanted;
}

/* Returns true in the child, which has a time limit. The parent expects it to exit with 0. */
static bool in_child(void)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        alarm(100);
        return true;
    }
    int end = -1;
    assert_int_equal(waitpid(child, &end, 0), child);
    assert_int_equal(end, 0);
    return false;
}

/* This comes first, while the process has not used OpenCL. */
DEVICE_TEST(a_child_may_use_opencl_if_its_parent_has_not)
{
    const uint64_t wanted = right_hash(ONE_PASS);
    pixcl_context *context = open_context("opencl");
    for (int closes = 0; closes < 2; closes++) {
        if (in_child()) {
            const bool right = gives(context, wanted) && fake_cl_counts.launches == 1;
            if (closes)
                pixcl_context_release(context);
            fake_cl.abort_on_call = true; /* from an exit handler or a destructor */
            exit(!right);
        }
    }
    pixcl_context_release(context);
}

struct busy {
    pixcl_context *context;
    uint64_t wanted;
    atomic_bool stop, wrong;
};

static void *stay_busy(void *argument)
{
    struct busy *busy = argument;
    while (!busy->stop)
        busy->wrong |= !gives(busy->context, busy->wanted);
    return NULL;
}

static void expect_child_on_cpu(pixcl_context *context, uint64_t wanted)
{
    if (!in_child())
        return;
    fake_cl.abort_on_call = true;
    const bool right = gives(context, wanted) && strstr(heard.choice, "forked");
    pixcl_context_release(context);
    _exit(!right);
}

DEVICE_TEST(a_child_stays_on_the_cpu_during_and_after_work)
{
    fake_cl.gpu = true;
    struct busy busy = {open_context("auto"), right_hash(ONE_PASS)};
    assert_true(gives(busy.context, busy.wanted));
    assert_int_equal(fake_cl_counts.launches, 1);
    expect_child_on_cpu(busy.context, busy.wanted);

    /* A sanitizer's allocator may be locked at the moment of a fork. */
#ifndef __SANITIZE_ADDRESS__
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, stay_busy, &busy), 0);
    for (int i = 0; i < 20; i++)
        expect_child_on_cpu(busy.context, busy.wanted);
    busy.stop = true;
    pthread_join(thread, NULL);
#else
    (void)stay_busy;
#endif
    assert_false(busy.wrong);
    assert_true(gives(busy.context, busy.wanted));
    pixcl_context_release(busy.context);
}

DEVICE_TEST(a_child_reads_what_auto_kept_but_gets_errors_for_a_forced_device)
{
    fake_cl.gpu = true;
    pixcl_context *forced = open_context("gpu"), *automatic = open_context("auto");
    pixcl_image *image, *kept;
    expect_ok(try_steps(automatic, LARGE, LARGE, ONE_PASS, &image, &err));
    expect_ok(pixcl_image_keep(image, 0, &kept, &err));
    assert_int_equal(fake_cl_counts.launches, 1);
    const uint64_t wanted = right_hash(ONE_PASS);
    if (in_child()) {
        fake_cl.abort_on_call = true;
        pixcl_error err;
        uint64_t hash;
        const bool refused = try_job(forced, 8, 8, ONE_PASS, &hash, &err) == PIXCL_ERR_DEVICE &&
                             strstr(err.message, "fork()");
        const bool read = try_read(kept, &hash, NULL) == PIXCL_OK && hash == wanted;
        pixcl_image_release(kept);
        _exit(!(refused && read));
    }
    pixcl_image_release(kept);
    pixcl_image_release(image);
    pixcl_context_release(automatic);
    pixcl_context_release(forced);
}

#define LOADED(library, name) ((__typeof__(&name))dlsym(library, #name))

DEVICE_TEST(the_library_can_be_unloaded_again_and_again)
{
    static const uint8_t pixels[HEIGHT][WIDTH][4];
    static uint8_t result[HEIGHT][WIDTH][4];
    const pixcl_format format = PIXCL_RGBA | PIXCL_U8;
    for (int i = 0; i < 20; i++) {
        void *so = dlopen(SHARED_LIBRARY, RTLD_NOW | RTLD_LOCAL);
        assert_non_null(so);
        pixcl_context *context;
        pixcl_image *input, *image;
        const pixcl_arg device = PIXCL_TEXT("device", i % 2 ? "opencl" : "cpu");
        expect_ok(LOADED(so, pixcl_context_new)(&device, 1, &context, &err));
        expect_ok(LOADED(so, pixcl_image_wrap)(context, pixels, WIDTH, HEIGHT, 0, format, NULL,
                                               NULL, &input, &err));
        expect_ok(LOADED(so, pixcl_apply)(input, "negate", NULL, 0, &image, &err));
        memset(result, 0, sizeof result);
        expect_ok(LOADED(so, pixcl_image_read)(image, result, 0, format, &err));
        assert_int_equal(result[HEIGHT - 1][WIDTH - 1][0], 255);
        LOADED(so, pixcl_image_release)(image);
        LOADED(so, pixcl_image_release)(input);
        LOADED(so, pixcl_context_release)(context);
        fake_cl.abort_on_call = true;
        assert_int_equal(dlclose(so), 0);
        fake_cl.abort_on_call = false;
    }
    assert_int_equal(fake_cl_counts.launches, 10);
    if (in_child()) /* no fork handler is left behind */
        _exit(0);
}

/* Each thread reads the image that the one before it kept, and keeps another. */
struct relay {
    pixcl_image *source, *kept;
    uint64_t wanted;
    bool wrong;
};

static void *run_leg(void *argument)
{
    struct relay *relay = argument;
    uint64_t hash = 0;
    relay->wrong |= try_read(relay->kept, &hash, NULL) != PIXCL_OK || hash != relay->wanted;
    pixcl_image_release(relay->kept);
    relay->wrong |= pixcl_image_keep(relay->source, 0, &relay->kept, NULL) != PIXCL_OK;
    return NULL;
}

DEVICE_TEST(short_threads_leave_nothing_behind)
{
    pixcl_context *context = open_context("opencl");
    struct relay relay = {0};
    expect_ok(try_steps(context, 16, 8, ONE_PASS, &relay.source, &err));
    expect_ok(try_read(relay.source, &relay.wanted, &err));
    expect_ok(pixcl_image_keep(relay.source, 0, &relay.kept, &err));
    long objects = 0, blocks = 0;
    heap_watch(0);
    for (int i = 0; i < 2000 && !relay.wrong; i++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, run_leg, &relay), 0);
        pthread_join(thread, NULL);
        if (i == 10) {
            objects = fake_cl_objects();
            blocks = heap_blocks();
        }
    }
    assert_false(relay.wrong);
    assert_int_equal(fake_cl_objects(), objects);
    assert_int_equal(heap_unwatch(), blocks);
    pixcl_image_release(relay.kept);
    pixcl_image_release(relay.source);
    pixcl_context_release(context);
}

DEVICE_TEST(a_decimal_comma_changes_nothing)
{
    static const char steps[] = "-resize 75.5% -blur 1x0.75", css[] = "-css-filter sepia(0.55)";
    const uint64_t wanted = right_hash(steps), wanted_css = right_hash(css);
    /* NOLINTNEXTLINE(cert-env33-c): the command is a constant */
    assert_int_equal(system("localedef -i de_DE -f ISO-8859-1 ./comma"), 0);
    setenv("LOCPATH", ".", 1);
    assert_non_null(setlocale(LC_ALL, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");

    assert_int_equal(right_hash(steps), wanted);
    assert_int_equal(right_hash(css), wanted_css);
    fake_cl.gpu = true;
    pixcl_context *context = open_context("auto");
    expect_right(context, LARGE, LARGE, steps);
    assert_int_equal(fake_cl_counts.launches, 2);
    expect_text(heard.choice, "an estimated 100000000000");
    assert_int_equal(strstr(heard.choice, "100000000000")[13], '.');
    pixcl_context_release(context);
    setlocale(LC_ALL, "C");
    unsetenv("LOCPATH");
}

static uint64_t hash_environment(void)
{
    uint64_t hash = 0;
    for (char **entry = environ; *entry; entry++)
        hash += hash_bytes(*entry, strlen(*entry));
    return hash;
}

DEVICE_TEST(the_environment_is_left_as_it_was_found)
{
    static const char *const calls[] = {"clGetPlatformIDs", "clGetDeviceIDs", "clCreateContext",
                                        "clBuildProgram"};
    setenv("FAKE_CUT", "one.so:two.so", 1);
    setenv("FAKE_REMOVED", "a=b", 1);
    setenv("FAKE_REPLACED", "", 1);
    const char *held = getenv("FAKE_CUT");
    const uint64_t before = hash_environment();
    for (int i = 0; i < 2 * COUNT(calls); i++) {
        const bool fails = i % 2;
        fake_cl = (struct fake_cl_settings){.meddles_in = calls[i / 2], .no_device = fails};
        pixcl_context *context = open_context("opencl");
        assert_int_equal(try_job(context, 8, 8, ONE_PASS, &(uint64_t){0}, NULL),
                         fails ? PIXCL_ERR_DEVICE : PIXCL_OK);
        assert_int_equal(hash_environment(), before);
        assert_string_equal(held, "one.so:two.so");
        pixcl_context_release(context);
    }
}

struct progress {
    pthread_t thread;
    int calls, cancel_at;
    double done;
    bool wrong;
};

static int follow(void *user, double done)
{
    struct progress *progress = user;
    progress->wrong |=
        done < progress->done || done > 1 || !pthread_equal(pthread_self(), progress->thread);
    progress->done = done;
    return ++progress->calls == progress->cancel_at;
}

static void cancel_at_every_call(const char *device)
{
    pixcl_context *context = open_context(device);
    context->band_rows = 16;
    pixcl_image *image;
    expect_ok(try_steps(context, WIDTH, HEIGHT, ONE_PASS, &image, &err));
    struct progress progress;
    pixcl_context_set_progress(context, follow, &progress);
    for (int call = 1;; call++) {
        progress = (struct progress){pthread_self(), .cancel_at = call};
        const pixcl_status status = pixcl_image_save(image, "out.png", NULL, 0, NULL);
        assert_false(progress.wrong);
        if (progress.calls < call) {
            assert_int_equal(status, PIXCL_OK);
            break;
        }
        assert_int_equal(status, PIXCL_ERR_CANCELLED);
        assert_int_not_equal(access("out.png", F_OK), 0);
    }
    assert_true(progress.done == 1);
    assert_int_equal(unlink("out.png"), 0);
    assert_int_equal(heard.warnings, 0);
    pixcl_image_release(image);
    pixcl_context_release(context);
}

static void a_job_on_the_cpu_can_be_cancelled(void **state)
{
    (void)state;
    cancel_at_every_call("cpu");
}

DEVICE_TEST(a_job_on_a_device_can_be_cancelled)
{
    fake_cl.gpu = true;
    cancel_at_every_call("gpu");
    cancel_at_every_call("auto");
    assert_null(strstr(heard.choice, "device: cpu"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_child_may_use_opencl_if_its_parent_has_not),
        RIG_TEST(a_child_stays_on_the_cpu_during_and_after_work),
        RIG_TEST(a_child_reads_what_auto_kept_but_gets_errors_for_a_forced_device),
        RIG_TEST(the_library_can_be_unloaded_again_and_again),
        RIG_TEST(short_threads_leave_nothing_behind),
        RIG_TEST(a_decimal_comma_changes_nothing),
        RIG_TEST(the_environment_is_left_as_it_was_found),
        RIG_TEST(a_job_on_a_device_can_be_cancelled),
        RIG_TEST(a_job_on_the_cpu_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
