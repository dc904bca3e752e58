/* Lines on their way to standard error. A thread of its own writes them, so that nothing else waits
 * for the log's reader. Any thread may add lines. */
#ifndef SL_LOG_QUEUE_H
#define SL_LOG_QUEUE_H

#include <sightline/base.h>

/* Until this is called, adding a line writes it at once. After dropping lines, the thread calls
 * `report` as soon as there is room again. */
sl_status sl_log_queue_start(void (*report)(size_t dropped_count), sl_error *error);

/* The line includes its end. If the queue is full, it is dropped unless it is essential. */
void sl_log_queue_add(const char *line, bool is_essential);

/* Waits until the queue is empty, but for at most a second. */
void sl_log_queue_flush(void);

#endif
