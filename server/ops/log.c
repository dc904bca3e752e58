#include "log.h"

#include "clock.h"
#include "text.h"

#include <jansson.h>
#include <poll.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LINE_BYTES = 2048, /* A longer message is cut. */
    SPARING_LINES_PER_SECOND = 20,
};

static sl_log_level lowest_level = SL_LOG_INFO;
static bool writes_json;

const char *sl_log_level_name(sl_log_level level) {
    static const char *const names[] = {"debug", "info", "warning", "error", "info"};
    return names[level];
}

void sl_log_configure(sl_log_level lowest, bool json) {
    lowest_level = lowest;
    writes_json = json;
}

static void write_json(const char *stamp, const char *level, const char *message) {
    json_t *object =
        json_pack("{s:s, s:s, s:s}", "time", stamp, "level", level, "message", message);
    char *line = json_dumps(object, 0);
    if (line) {
        fprintf(stderr, "%s\n", line);
    }
    free(line);
    json_decref(object);
}

__attribute__((format(printf, 2, 0))) static void write_line(sl_log_level level, const char *format,
                                                             va_list arguments) {
    char message[LINE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);

    char stamp[sizeof "2000-01-01T00:00:00Z"];
    struct tm utc;
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));

    char *printable = sl_text_printable(message);
    const char *text = printable ? printable : "out of memory";
    if (writes_json) {
        write_json(stamp, sl_log_level_name(level), text);
    } else {
        fprintf(stderr, "%s %s: %s\n", stamp, sl_log_level_name(level), text);
    }
    free(printable);
}

void sl_log(sl_log_level level, const char *format, ...) {
    if (level >= lowest_level) {
        va_list arguments;
        va_start(arguments, format);
        write_line(level, format, arguments);
        va_end(arguments);
    }
}

static bool has_room(void) {
    static _Atomic uint64_t second;
    static atomic_uint lines;
    uint64_t now = sl_now_ns() / SL_NS_PER_SECOND;
    if (atomic_exchange(&second, now) != now) {
        lines = 0;
    }
    return lines++ < SPARING_LINES_PER_SECOND &&
           poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, 0) == 1;
}

void sl_log_sparingly(sl_log_level level, const char *format, ...) {
    static atomic_size_t left_out;
    if (level < lowest_level) {
        return;
    }
    if (!has_room()) {
        left_out++;
        return;
    }
    size_t count = atomic_exchange(&left_out, 0);
    if (count > 0) {
        sl_log(SL_LOG_WARNING, "lines about clients left out of the log: %zu", count);
    }
    va_list arguments;
    va_start(arguments, format);
    write_line(level, format, arguments);
    va_end(arguments);
}
