#include "support/paths.h"

#include <stdio.h>

sl_scratch *scratch;

int run_group_on_every_path(const struct CMUnitTest *tests, size_t count) {
    int failures = 0;
    for (sl_vector_path path = SL_VECTOR_PORTABLE; path <= SL_VECTOR_AVX512; path++) {
        sl_error error;
        sl_status status = sl_scratch_create(path, &scratch, &error);
        printf("%s\n", status == SL_OK ? sl_vector_path_name(path) : error.message);
        if (status == SL_OK) {
            failures +=
                _cmocka_run_group_tests(sl_vector_path_name(path), tests, count, NULL, NULL);
        } else if (status != SL_UNSUPPORTED || path == SL_VECTOR_PORTABLE) {
            failures++;
        }
        sl_scratch_destroy(scratch);
    }
    return failures != 0;
}
