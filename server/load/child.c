#include "child.h"

#include "clock.h"
#include "codec/scene.h"
#include "fail.h"
#include "ops/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_BYTES = 256 << 10,
    LOOK_MS = 100,       /* Between looks at the clock and at cancellation. */
    OUTPUT_BYTES = 1024, /* A longer line of its output is logged in parts. */
    EXIT_MS = 1000,      /* For a child that has finished to end by itself. */
};

typedef struct child {
    const sl_reading *reading;
    pid_t id;
    int socket;
    int output; /* A pipe from its standard output and error, or -1 once that has ended. */
    char line[OUTPUT_BYTES];
    size_t line_length;
    sl_buffer received;
    sl_buffer scene; /* Its pieces so far. */
    sl_progress progress;
    bool silent;         /* It ended without a scene or a failure. */
    sl_record_head head; /* Of the last record, whose bytes are at the front of `received`. */
} child;

/* Relative to the daemon's own file, so that an installed tree can be moved. */
static void find_program(char path[PATH_MAX]) {
    static const char relative[] = "/" SIGHTLINE_READER_FROM_DAEMON;
    memset(path, 0, PATH_MAX);
    bool found = readlink("/proc/self/exe", path, PATH_MAX - sizeof relative) > 0;
    memcpy(found ? strrchr(path, '/') : path, relative, sizeof relative);
}

static int spawn(child *self, char *program, int socket, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const int copies[][2] = {{socket, STDIN_FILENO},
                             {output, STDOUT_FILENO},
                             {output, STDERR_FILENO},
                             {socket, SL_RECORD_DESCRIPTOR}};
    int failure = 0;
    for (size_t i = 0; i < sizeof copies / sizeof *copies && !failure; i++) {
        failure = posix_spawn_file_actions_adddup2(&actions, copies[i][0], copies[i][1]);
    }
    char *arguments[] = {program, (char *)self->reading->path, NULL};
    failure =
        failure ? failure : posix_spawn(&self->id, program, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void close_if_open(int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
    }
    *descriptor = -1;
}

static sl_status start(child *self, sl_error *error) {
    const sl_reading *reading = self->reading;
    char program[PATH_MAX];
    find_program(program);
    int ends[2] = {-1, -1};
    int output[2] = {-1, -1};
    bool opened = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 &&
                  pipe2(output, O_CLOEXEC) == 0 && fcntl(output[0], F_SETFL, O_NONBLOCK) == 0;
    int failure = opened ? 0 : errno;
    if (!failure) {
        sl_reader_order order = {SIGHTLINE_VERSION, reading->options,
                                 reading->limits->reader_bytes};
        send(ends[0], &order, sizeof order, MSG_NOSIGNAL);
        failure = spawn(self, program, ends[1], output[1]);
    }
    self->socket = ends[0];
    self->output = output[0];
    close_if_open(&ends[1]);
    close_if_open(&output[1]);
    if (failure) {
        close_if_open(&self->socket);
        close_if_open(&self->output);
        return SL_FAIL(error, SL_IO, "%.200s: cannot run the reader %.200s: %s", reading->path,
                       program, strerror(failure));
    }
    return SL_OK;
}

static void log_line(child *self) {
    if (self->line_length > 0) {
        sl_log(SL_LOG_WARNING, "the reader of %s says: %.*s", self->reading->path,
               (int)self->line_length, self->line);
    }
    self->line_length = 0;
}

/* What the child prints goes through the log, so that it neither waits for the log's reader nor
 * forges a line. Returns whether more may be waiting. */
static bool log_output(child *self) {
    char bytes[PIPE_BUF];
    ssize_t count = read(self->output, bytes, sizeof bytes);
    for (ssize_t i = 0; i < count; i++) {
        if (bytes[i] == '\n' || self->line_length == sizeof self->line) {
            log_line(self);
        }
        if (bytes[i] != '\n') {
            self->line[self->line_length++] = bytes[i];
        }
    }
    if (count == 0) {
        close_if_open(&self->output);
    }
    return count > 0;
}

/* Waits until that many bytes have come. */
static sl_status receive(child *self, size_t size, uint64_t deadline_ms, sl_error *error) {
    const sl_reading *reading = self->reading;
    sl_buffer *received = &self->received;
    while (sl_buffer_size(received) < size) {
        if (reading->cancelled && *reading->cancelled) {
            return SL_FAIL(error, SL_IO, "%s: the daemon is stopping", reading->path);
        }
        if (sl_now_ms() >= deadline_ms) {
            return SL_FAIL(error, SL_LIMIT, "%s: reading it passed the reader time-out, %zu ms",
                           reading->path, reading->limits->reader_ms);
        }
        if (!sl_buffer_reserve(received, READ_BYTES)) {
            return SL_FAIL_MEMORY(error);
        }
        struct pollfd ready[] = {{self->socket, POLLIN, 0}, {self->output, POLLIN, 0}};
        poll(ready, 2, LOOK_MS);
        if (ready[1].revents) {
            log_output(self);
        }
        if (ready[0].revents) {
            ssize_t count = read(self->socket, received->block + received->end, READ_BYTES);
            self->silent = count <= 0;
            if (self->silent) {
                return SL_IO;
            }
            received->end += (size_t)count;
        }
    }
    return SL_OK;
}

/* The child has parsed a file that may be hostile, so nothing that it says is trusted. */
static sl_status receive_record(child *self, uint64_t deadline_ms, sl_error *error) {
    sl_record_head *head = &self->head;
    sl_buffer_consume(&self->received, head->bytes);
    SL_TRY(receive(self, sizeof *head, deadline_ms, error));
    memcpy(head, sl_buffer_front(&self->received), sizeof *head);
    sl_buffer_consume(&self->received, sizeof *head);
    SL_TRY(receive(self, head->bytes, deadline_ms, error));
    bool is_text = head->bytes > 0 && !sl_buffer_front(&self->received)[head->bytes - 1];
    if (head->kind != SL_RECORD_SCENE && head->kind != SL_RECORD_END && !is_text) {
        return SL_FAIL(error, SL_PROTOCOL, "%s: the reader's answer is garbled",
                       self->reading->path);
    }
    return SL_OK;
}

static sl_status receive_scene(child *self, sl_error *error) {
    const sl_reading *reading = self->reading;
    for (uint64_t deadline_ms = sl_now_ms() + reading->limits->reader_ms;;) {
        SL_TRY(receive_record(self, deadline_ms, error));
        const char *text = (const char *)sl_buffer_front(&self->received);
        if (self->head.kind == SL_RECORD_END) {
            return SL_OK;
        }
        if (self->head.kind == SL_RECORD_SCENE &&
            !sl_buffer_append(&self->scene, text, self->head.bytes)) {
            return SL_FAIL_MEMORY(error);
        }
        if ((self->head.kind == SL_RECORD_FAILURE && self->head.number == SL_NO_MEMORY) ||
            sl_buffer_size(&self->scene) > reading->limits->reader_bytes) {
            return SL_FAIL(error, SL_LIMIT,
                           "%s: reading it passed the limit on reader memory, %zu bytes",
                           reading->path, reading->limits->reader_bytes);
        }
        if (self->head.kind == SL_RECORD_FAILURE) {
            return SL_FAIL(error, SL_INVALID, "%s", text);
        }
        if (self->head.kind == SL_RECORD_OPENING && reading->opening) {
            reading->opening(reading->context, text);
        }
        if (self->head.kind == SL_RECORD_PROGRESS) {
            sl_log_progress(&self->progress, "reading", text, self->head.number);
        }
    }
}

static void explain_silence(const char *path, int ending, sl_error *error) {
    if (WIFSIGNALED(ending)) {
        sl_error_set(error, SL_IO, "%s: the reader was ended by signal %d (%s)", path,
                     WTERMSIG(ending), strsignal(WTERMSIG(ending)));
    } else {
        sl_error_set(error, SL_IO, "%s: the reader gave up with status %d", path,
                     WEXITSTATUS(ending));
    }
}

sl_status sl_read_in_child(const sl_reading *reading, sl_arena *arena, sl_scene *scene,
                           sl_error *error) {
    child self = {.reading = reading, .progress = sl_log_begin_progress()};
    SL_TRY(start(&self, error));
    sl_log(SL_LOG_DEBUG, "reading %s in process %d", reading->path, (int)self.id);
    sl_status status = receive_scene(&self, error);
    sl_log_end_progress(&self.progress);
    if (status == SL_OK) {
        poll(&(struct pollfd){.fd = self.socket}, 1, EXIT_MS);
    }
    close(self.socket);
    /* One that is already on its way out keeps its own status. */
    kill(self.id, SIGKILL);
    int ending = 0;
    waitpid(self.id, &ending, 0);
    while (log_output(&self)) {
    }
    log_line(&self);
    close_if_open(&self.output);
    if (self.silent) {
        explain_silence(reading->path, ending, error);
    }
    sl_buffer_free(&self.received);
    sl_error cause;
    *arena = (sl_arena){.limit_bytes = reading->limits->reader_bytes};
    if (status == SL_OK &&
        sl_scene_decode(sl_buffer_front(&self.scene), sl_buffer_size(&self.scene), arena, scene,
                        &cause) != SL_OK) {
        status = SL_FAIL(error, cause.status, "%s: %.300s", reading->path, cause.message);
    }
    sl_buffer_free(&self.scene);
    return status;
}
