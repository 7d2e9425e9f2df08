#include <math.h>

#include "support/support.h"

static bool differs(const double *a, const double *b, double fuzz)
{
    bool found = fabs(a[3] - b[3]) > fuzz * sqrt(2);
    for (int c = 0; c < 3; c++)
        found |= fabs(a[c] * a[3] - (double)b[c] * b[3]) > fuzz * sqrt(2);
    return found;
}

static void matches_reference(void **state)
{
    (void)state;
    static const double marks[2][3] = {{1, 1, 1}, {241 / 255.0, 0, 30 / 255.0}};
    for (int s = 0; s < COUNT(awkward_sizes); s++) {
        const struct size size = awkward_sizes[s];
        const struct picture in[] = {random_picture(size.width, size.height, true, 1),
                                     random_picture(size.width, size.height, true, 2)};
        const struct picture want = new_picture(size.width, size.height, false);
        for (int i = 0; i < size.width * size.height; i++) {
            const double *first = in[0].pixels[i];
            const double *mark = marks[differs(first, in[1].pixels[i], 0.3)];
            for (int c = 0; c < 3; c++)
                want.pixels[i][c] = 0.8 * mark[c] + 0.2 * (first[c] * first[3] + 1 - first[3]);
        }
        const struct picture got = run_steps(in, 2, "-fuzz 30% -compare");
        expect_close(&got, &want, 1e-6, "-compare");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(matches_reference)};
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
