/* Running the sightline command against the test's daemon. `input` may be NULL. */
#ifndef TEST_COMMANDS_H
#define TEST_COMMANDS_H

#include "harness/live.h"

/* Requires exit status 0, and returns the output. */
static inline const char *live_answer(const char *const *arguments, const char *input) {
    outcome ended = daemon_command(&served, arguments, input);
    if (ended.status != 0) {
        fail_msg("status %d: %s", ended.status, ended.errors);
    }
    return ended.output;
}

static inline void live_command_fails(const char *const *arguments, const char *input,
                                      const char *cause) {
    outcome ended = daemon_command(&served, arguments, input);
    assert_contains(ended.errors, cause);
    assert_int_equal(ended.status, 1);
}

#endif
