/* Readers keep their first failure in an sl_error that starts zeroed. Later steps do nothing or
 * yield zeros, so a reader tests for failure only where it loops or uses what it has read. */
#ifndef SL_REPORT_H
#define SL_REPORT_H

#include "array.h"

#include <sightline/base.h>

#include <stdarg.h>
#include <stdio.h>

static inline bool sl_ok(const sl_error *error) {
    return error->status == SL_OK;
}

/* The message is "PLACE: CAUSE". */
__attribute__((format(printf, 4, 0))) static inline void
sl_report_list(sl_error *error, sl_status status, const char *place, const char *format,
               va_list arguments) {
    if (sl_ok(error)) {
        /* However long the place is, there is room for the cause. */
        int used = snprintf(error->message, sizeof error->message, "%.300s: ", place);
        vsnprintf(error->message + used, sizeof error->message - (size_t)used, format, arguments);
        error->status = status;
    }
}

__attribute__((format(printf, 4, 5))) static inline void
sl_report(sl_error *error, sl_status status, const char *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sl_report_list(error, status, place, format, arguments);
    va_end(arguments);
}

/* The ending of a counted noun. */
static inline const char *sl_plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* Passes on the outcome of an allocation, and reports a failed one. */
static inline bool sl_allocated(sl_error *error, bool success) {
    if (!success && sl_ok(error)) {
        *error = (sl_error){SL_NO_MEMORY, "out of memory"};
    }
    return success;
}

#define SL_APPEND(error, array, ...) sl_allocated((error), SL_PUSH(array, __VA_ARGS__))

#endif
