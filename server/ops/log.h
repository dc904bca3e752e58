/* The log: a line on standard error for each event. Any thread may write. */
#ifndef SL_LOG_H
#define SL_LOG_H

#include <sightline/base.h>

typedef enum sl_log_level {
    SL_LOG_DEBUG,
    SL_LOG_INFO,
    SL_LOG_WARNING,
    SL_LOG_ERROR,
    SL_LOG_ANNOUNCE, /* Shown as info at every level, since scripts wait for it. */
} sl_log_level;

const char *sl_log_level_name(sl_log_level level);

/* Call before any thread starts. The default is text, from info upward. */
void sl_log_configure(sl_log_level lowest, bool json);

/* From now on, logging never waits for the log's reader. Call before any thread starts. */
sl_status sl_log_start(sl_error *error);

/* Call before exiting. It waits for at most a second. */
void sl_log_flush(void);

/* Control characters are escaped, so a name from a file or a client cannot forge a line. */
__attribute__((format(printf, 2, 3))) void sl_log(sl_log_level level, const char *format, ...);

/* For what clients can cause at will. Rather than flood the log, it leaves lines out, and later
 * says how many. */
__attribute__((format(printf, 2, 3))) void sl_log_sparingly(sl_log_level level, const char *format,
                                                            ...);

typedef struct sl_progress {
    uint64_t shown_ms;
    bool is_on_terminal;
} sl_progress;

sl_progress sl_log_begin_progress(void);

/* For a long task. On a terminal it keeps one line up to date, and elsewhere it logs a line each
 * second. */
void sl_log_progress(sl_progress *progress, const char *verb, const char *name, unsigned percent);

/* Clears the terminal's line. */
void sl_log_end_progress(const sl_progress *progress);

#endif
