/* Random steps through made-up levels of loose triangles. */
#include "site.h"
#include "steps.h"
#include "support/check.h"

static void walk_through(double scale, double offset, uint64_t seed) {
    site made;
    site_make(&made, scale, offset, seed);
    check_random_steps(&made.builder.scene, (float)(1.8 * scale), 1200, &made.random);
    check_long_walks(&made.builder.scene, (float)(1.8 * scale), 4000, &made.random);
    check_random_snaps(&made.builder.scene, (float)(1.8 * scale), 200, &made.random);
    builder_free(&made.builder);
}

static void walks_agree_with_tiny_steps(void **state) {
    walk_through(1, 0, 1);
}

static void no_unit_is_assumed(void **state) {
    walk_through(0x1p-14, 0, 2);
    walk_through(0x1p14, 0, 3);
}

static void far_from_the_origin(void **state) {
    walk_through(1, 2000, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(walks_agree_with_tiny_steps),
                                       cmocka_unit_test(no_unit_is_assumed),
                                       cmocka_unit_test(far_from_the_origin)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
