/* Random steps through an OpenArena map. */
#include "steps.h"
#include "support/check.h"
#include "support/files.h"

static void walks_agree_with_tiny_steps(void **state) {
    check_random_steps_in_file(outside_path("SIGHTLINE_TEST_MAPS", "oa_dm1.bsp"), 56, 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(walks_agree_with_tiny_steps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
