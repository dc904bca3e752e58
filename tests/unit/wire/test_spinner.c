/* How often a wait spins, given how spinning has gone. */
#include "spinner.h"
#include "support/check.h"

static size_t spins_in(sl_spinner *spinner, size_t wait_count, unsigned looks, bool succeeds) {
    size_t spin_count = 0;
    for (size_t i = 0; i < wait_count; i++) {
        if (sl_spinner_allows(spinner)) {
            spin_count++;
            sl_spinner_report(spinner, looks, succeeds);
        }
    }
    return spin_count;
}

static void failing_makes_it_rare_and_success_brings_it_back(void **state) {
    (void)state;
    sl_spinner spinner = {0};
    assert_in_range(spins_in(&spinner, 100000, 9, false), 50, 200);
    spins_in(&spinner, 3000, 9, true);
    assert_int_equal(spins_in(&spinner, 1, 9, false), 1);
    assert_int_equal(spins_in(&spinner, 100, 9, true), 99);
}

/* As when both ends share a processor, and the other has run before the first look. */
static void what_needed_no_spinning_does_not_excuse_failures(void **state) {
    (void)state;
    sl_spinner spinner = {0};
    size_t failure_count = 0;
    for (size_t round = 0; round < 1000; round++) {
        spins_in(&spinner, 50, 1, true);
        failure_count += spins_in(&spinner, 1, 9, false);
    }
    assert_in_range(failure_count, 10, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failing_makes_it_rare_and_success_brings_it_back),
        cmocka_unit_test(what_needed_no_spinning_does_not_excuse_failures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
