/* cmocka, with the assertions that it lacks. */
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include <sightline/base.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

/* Like assert_true, but static analysis knows that a failure does not return. */
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg("%s", #condition);                                                            \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* cmocka's assert_float_equal accepts NaN as equal to anything. */
#define assert_near(value, expected, tolerance)                                                    \
    check_near((value), (expected), (tolerance), __FILE__, __LINE__)

#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)

/* Prints the error's message on failure. */
#define assert_ok(status, error) check_ok((status), (error), __FILE__, __LINE__)

void check_near(double value, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_ok(sl_status status, const sl_error *error, const char *file, int line);

#endif
