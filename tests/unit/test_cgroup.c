/* CPU quotas, read from folders laid out as Linux lays out /proc and /sys. */
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/system/cgroup.h"
#include "support/support.h"

#define OTHER_MOUNTS                                    \
    "21 1 8:1 / / rw,relatime - ext4 /dev/sda1 rw\n"    \
    "22 21 0:20 / /sys/fs/cgroup rw - tmpfs tmpfs rw\n" \
    "23 22 0:21 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"

static char root[PATH_MAX];

static int make_root(void **state)
{
    (void)state;
    snprintf(root, sizeof root, "%s/pixcl-XXXXXX", P_tmpdir);
    return mkdtemp(root) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int remove_root(void **state)
{
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *text)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void a_quota_is_rounded_up_to_whole_processors(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int processors;
    } cases[] = {
        {"200000 100000\n", 2},  {"200001 100000\n", 3},    {"1000 100000\n", 1},
        {"150000 50000\n", 3},   {"max 100000\n", INT_MAX}, {"", INT_MAX},
        {"100000 0\n", INT_MAX}, {"100000\n", INT_MAX},     {"9223372036854775807 1\n", INT_MAX},
    };
    put("/proc/self/cgroup", "0::/\n");
    put("/proc/self/mountinfo",
        OTHER_MOUNTS "30 21 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
    for (int i = 0; i < COUNT(cases); i++) {
        put("/sys/fs/cgroup/cpu.max", cases[i].text);
        assert_int_equal(pxl_cpu_quota(root), cases[i].processors);
    }
}

static void the_tightest_of_nested_groups_counts(void **state)
{
    (void)state;
    put("/proc/self/cgroup", "0::/pods/web:1/worker\n");
    put("/proc/self/mountinfo", "30 21 0:26 / /groups rw - cgroup2 none rw,nsdelegate\n");
    put("/cpu.max", "100000 100000\n"); /* outside the hierarchy */
    put("/groups/pods/other/cpu.max", "100000 100000\n");
    put("/groups/pods/cpu.max", "800000 100000\n");
    assert_int_equal(pxl_cpu_quota(root), 8);
    put("/groups/pods/web:1/cpu.max", "300000 100000\n");
    put("/groups/pods/web:1/worker/cpu.max", "600000 100000\n");
    assert_int_equal(pxl_cpu_quota(root), 3);
    put("/groups/pods/web:1/worker/cpu.max", "200000 100000\n");
    assert_int_equal(pxl_cpu_quota(root), 2);
}

static void version_1_comes_first_where_it_has_the_controller(void **state)
{
    (void)state;
    put("/proc/self/cgroup", "5:cpuset:/other\n4:cpuacct,cpu:/jobs/7\n0::/\n");
    put("/proc/self/mountinfo",
        OTHER_MOUNTS "30 22 0:26 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
                     "31 22 0:27 / /sys/fs/cgroup/both rw - cgroup cgroup rw,cpuacct,cpu\n");
    put("/sys/fs/cgroup/unified/cpu.max", "100000 100000\n");
    put("/sys/fs/cgroup/both/jobs/7/cpu.cfs_quota_us", "-1\n");
    put("/sys/fs/cgroup/both/jobs/7/cpu.cfs_period_us", "100000\n");
    assert_int_equal(pxl_cpu_quota(root), INT_MAX);
    put("/sys/fs/cgroup/both/jobs/cpu.cfs_quota_us", "250000\n");
    put("/sys/fs/cgroup/both/jobs/cpu.cfs_period_us", "50000\n");
    assert_int_equal(pxl_cpu_quota(root), 5);
}

static void a_container_may_see_only_its_own_part(void **state)
{
    (void)state;
    put("/proc/self/cgroup", "4:cpu:/box\\x2d12/inner\n");
    put("/proc/self/mountinfo",
        "30 22 0:27 /box\\134x2d1 /elsewhere rw - cgroup cgroup rw,cpu\n"
        "31 22 0:27 /box\\134x2d12 /my\\040groups ro master:9 - cgroup cgroup rw,cpu\n");
    put("/my groups/cpu.cfs_quota_us", "400000\n");
    put("/my groups/cpu.cfs_period_us", "100000\n");
    assert_int_equal(pxl_cpu_quota(root), 4);
    put("/my groups/inner/cpu.cfs_quota_us", "200000\n");
    put("/my groups/inner/cpu.cfs_period_us", "100000\n");
    assert_int_equal(pxl_cpu_quota(root), 2);
}

static void what_cannot_be_read_sets_no_limit(void **state)
{
    (void)state;
    assert_int_equal(pxl_cpu_quota(root), INT_MAX);
    put("/proc/self/cgroup", "nonsense\n\n0::/a\n");
    assert_int_equal(pxl_cpu_quota(root), INT_MAX);
    put("/proc/self/mountinfo", "\n - cgroup2 \n1 - cgroup2 a b\n1 2 3 /a/longer /x - cgroup2 a b");
    assert_int_equal(pxl_cpu_quota(root), INT_MAX);
}

#define FOLDER_TEST(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_quota_is_rounded_up_to_whole_processors),
        FOLDER_TEST(the_tightest_of_nested_groups_counts),
        FOLDER_TEST(version_1_comes_first_where_it_has_the_controller),
        FOLDER_TEST(a_container_may_see_only_its_own_part),
        FOLDER_TEST(what_cannot_be_read_sets_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
