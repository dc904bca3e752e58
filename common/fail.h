/* Reporting errors. Header-only, so that the client shares it without linking the core. */
#ifndef SL_FAIL_H
#define SL_FAIL_H

#include <sightline/base.h>

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 3, 4))) static inline void
sl_error_set(sl_error *error, sl_status status, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        error->status = status;
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
}

/* Fills the error and yields the status. A macro, so that static analysis sees the failure. */
#define SL_FAIL(error, status, ...) (sl_error_set((error), (status), __VA_ARGS__), (status))

#define SL_FAIL_MEMORY(error) SL_FAIL((error), SL_NO_MEMORY, "out of memory")

/* Returns a failed status from the calling function, which must have nothing to release. */
#define SL_TRY(call)                                                                               \
    do {                                                                                           \
        sl_status tried_status = (call);                                                           \
        if (tried_status != SL_OK) {                                                               \
            return tried_status;                                                                   \
        }                                                                                          \
    } while (0)

#endif
