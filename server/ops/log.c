#include "log.h"

#include "clock.h"
#include "log_queue.h"
#include "text.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LINE_BYTES = 2048, /* A longer message is cut. */
    SPARING_LINES_PER_SECOND = 20,
    LOGGED_PROGRESS_MS = 1000,
    SHOWN_PROGRESS_MS = 100,
    SHOWN_NAME_BYTES = 60, /* A line that wraps could not be cleared. */
};

#define CLEAR_LINE "\r\033[K"

static sl_log_level lowest_level = SL_LOG_INFO;
static bool writes_json;
static atomic_bool has_progress_line;

const char *sl_log_level_name(sl_log_level level) {
    static const char *const names[] = {"debug", "info", "warning", "error", "info"};
    return names[level];
}

void sl_log_configure(sl_log_level lowest, bool json) {
    lowest_level = lowest;
    writes_json = json;
}

static void clear_progress_line(void) {
    if (atomic_exchange(&has_progress_line, false)) {
        sl_log_queue_add(CLEAR_LINE, true);
    }
}

/* To be freed. NULL when memory ran out. */
static char *format_line(const char *stamp, const char *level, const char *message) {
    char *line = NULL;
    if (!writes_json) {
        return asprintf(&line, "%s %s: %s\n", stamp, level, message) < 0 ? NULL : line;
    }
    json_t *object =
        json_pack("{s:s, s:s, s:s}", "time", stamp, "level", level, "message", message);
    char *json = json_dumps(object, 0);
    bool formatted = json && asprintf(&line, "%s\n", json) >= 0;
    free(json);
    json_decref(object);
    return formatted ? line : NULL;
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
    char *line =
        format_line(stamp, sl_log_level_name(level), printable ? printable : "out of memory");
    clear_progress_line();
    if (line) {
        sl_log_queue_add(line, level == SL_LOG_ANNOUNCE);
    }
    free(line);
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

static void report_dropped(size_t count) {
    sl_log(lowest_level > SL_LOG_WARNING ? lowest_level : SL_LOG_WARNING,
           "lines dropped because the log was not being read: %zu", count);
}

sl_status sl_log_start(sl_error *error) {
    return sl_log_queue_start(report_dropped, error);
}

void sl_log_flush(void) {
    sl_log_queue_flush();
}

static bool has_room(void) {
    static _Atomic uint64_t second;
    static atomic_uint lines;
    uint64_t now = sl_now_ns() / SL_NS_PER_SECOND;
    if (atomic_exchange(&second, now) != now) {
        lines = 0;
    }
    return lines++ < SPARING_LINES_PER_SECOND;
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

sl_progress sl_log_begin_progress(void) {
    return (sl_progress){sl_now_ms(),
                         !writes_json && lowest_level <= SL_LOG_INFO && isatty(STDERR_FILENO)};
}

void sl_log_progress(sl_progress *progress, const char *verb, const char *name, unsigned percent) {
    uint64_t now_ms = sl_now_ms();
    if (now_ms <
        progress->shown_ms + (progress->is_on_terminal ? SHOWN_PROGRESS_MS : LOGGED_PROGRESS_MS)) {
        return;
    }
    progress->shown_ms = now_ms;
    if (!progress->is_on_terminal) {
        sl_log(SL_LOG_INFO, "%s %s: %u%%", verb, name, percent);
        return;
    }
    size_t length = strlen(name);
    char *printable =
        sl_text_printable(name + (length > SHOWN_NAME_BYTES ? length - SHOWN_NAME_BYTES : 0));
    char line[LINE_BYTES];
    snprintf(line, sizeof line, CLEAR_LINE "%s %s: %u%%", verb, printable ? printable : "",
             percent);
    free(printable);
    sl_log_queue_add(line, false);
    has_progress_line = true;
}

void sl_log_end_progress(const sl_progress *progress) {
    if (progress->is_on_terminal) {
        clear_progress_line();
    }
}
