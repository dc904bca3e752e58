#include "log.h"

#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    LINE_BYTES = 2048 /* A longer message is cut. */
};

void sl_log(sl_log_level level, const char *format, ...) {
    static const char *const level_names[] = {"info", "warning", "error"};
    char message[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    char stamp[sizeof "2000-01-01T00:00:00Z"];
    struct tm utc;
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));

    char *printable = sl_text_printable(message);
    fprintf(stderr, "%s %s: %s\n", stamp, level_names[level],
            printable ? printable : "out of memory");
    free(printable);
}
