#include "check.h"

#include <math.h>
#include <string.h>

void check_near(double value, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(value - expected) <= tolerance)) {
        print_error("%.9g is not within %g of %.9g\n", value, tolerance, expected);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
        _fail(file, line);
    }
}

void check_ok(sl_status status, const sl_error *error, const char *file, int line) {
    if (status != SL_OK) {
        print_error("status %d: %s\n", (int)status, error->message);
        _fail(file, line);
    }
}
