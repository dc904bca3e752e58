#include "log_queue.h"

#include "buffer.h"
#include "fail.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    QUEUE_BYTES = 1 << 20,
    FLUSH_SECONDS = 1,
};

static struct {
    void (*report)(size_t dropped_count); /* NULL until the thread has started. */
    pthread_mutex_t lock;                 /* Guards the rest. */
    pthread_cond_t changed;
    sl_buffer lines; /* Each ends with a NUL. */
    size_t dropped_count;
    bool is_writing;
} queue = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

/* One write for each line keeps it whole on a pipe that other processes share. */
static void write_line(const char *line) {
    while (*line) {
        ssize_t written = write(STDERR_FILENO, line, strlen(line));
        if (written >= 0) {
            line += written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

static void write_and_free(sl_buffer *lines) {
    while (sl_buffer_size(lines) > 0) {
        const char *line = (const char *)sl_buffer_front(lines);
        write_line(line);
        sl_buffer_consume(lines, strlen(line) + 1);
    }
    sl_buffer_free(lines);
}

static void *run(void *unused) {
    for (;;) {
        pthread_mutex_lock(&queue.lock);
        queue.is_writing = false;
        pthread_cond_broadcast(&queue.changed);
        while (sl_buffer_size(&queue.lines) == 0) {
            pthread_cond_wait(&queue.changed, &queue.lock);
        }
        sl_buffer taken = queue.lines;
        size_t dropped_count = queue.dropped_count;
        queue.lines = (sl_buffer){0};
        queue.dropped_count = 0;
        queue.is_writing = true;
        pthread_mutex_unlock(&queue.lock);
        if (dropped_count > 0) {
            queue.report(dropped_count);
        }
        write_and_free(&taken);
    }
    return unused;
}

sl_status sl_log_queue_start(void (*report)(size_t dropped_count), sl_error *error) {
    queue.report = report;
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, run, NULL);
    if (failure) {
        queue.report = NULL;
        return SL_FAIL(error, SL_IO, "cannot start a thread: %s", strerror(failure));
    }
    /* It may be stuck in a write, so it is left to end with the process. */
    pthread_detach(thread);
    return SL_OK;
}

void sl_log_queue_add(const char *line, bool is_essential) {
    if (!queue.report) {
        write_line(line);
        return;
    }
    pthread_mutex_lock(&queue.lock);
    bool has_room = is_essential || sl_buffer_size(&queue.lines) < QUEUE_BYTES;
    queue.dropped_count += !has_room || !sl_buffer_append(&queue.lines, line, strlen(line) + 1);
    pthread_cond_broadcast(&queue.changed);
    pthread_mutex_unlock(&queue.lock);
}

void sl_log_queue_flush(void) {
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_sec += FLUSH_SECONDS;
    pthread_mutex_lock(&queue.lock);
    while ((queue.is_writing || sl_buffer_size(&queue.lines) > 0) &&
           pthread_cond_timedwait(&queue.changed, &queue.lock, &end) == 0) {
    }
    pthread_mutex_unlock(&queue.lock);
}
