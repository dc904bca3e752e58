/* Random walks through the sample world. */
#include "steps.h"
#include "support/check.h"
#include "support/files.h"

static void the_sample(void **state) {
    check_walking_in_file(SIGHTLINE_SOURCE_DIR "/deploy/sample/sample.json", 1.8F, 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
