/* The log: a line on standard error for each event. Any thread may write. */
#ifndef SL_LOG_H
#define SL_LOG_H

typedef enum sl_log_level {
    SL_LOG_INFO,
    SL_LOG_WARNING,
    SL_LOG_ERROR,
} sl_log_level;

/* Control characters are escaped, so a name from a file or a client cannot forge a line. */
__attribute__((format(printf, 2, 3))) void sl_log(sl_log_level level, const char *format, ...);

#endif
