/* Linux refuses a read lease on a file that is open for writing, but only the file's owner may ask
 * for one. For other files, inotify tells of a write that no close has followed. */
#include "writers.h"

#include "array.h"
#include "fail.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    WRITE_EVENTS = IN_MODIFY,
    END_EVENTS = IN_CLOSE_WRITE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO,
};

typedef struct open_file {
    int folder; /* Its watch descriptor. */
    char name[NAME_MAX + 1];
} open_file;

struct sl_writers {
    int inotify;
    SL_ARRAY(open_file) files;
};

sl_status sl_writers_create(sl_writers **writers, sl_error *error) {
    int inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (inotify < 0) {
        return SL_FAIL(error, SL_IO, "cannot watch files with inotify: %s", strerror(errno));
    }
    *writers = calloc(1, sizeof **writers);
    if (!*writers) {
        close(inotify);
        return SL_FAIL_MEMORY(error);
    }
    (*writers)->inotify = inotify;
    /* It comes if a writer opens a file during the moment of a lease. */
    signal(SIGIO, SIG_IGN);
    return SL_OK;
}

void sl_writers_destroy(sl_writers *writers) {
    if (writers) {
        close(writers->inotify);
        free(writers->files.items);
        free(writers);
    }
}

static open_file *find(const sl_writers *self, int folder, const char *name) {
    for (size_t i = 0; i < self->files.count; i++) {
        open_file *file = &self->files.items[i];
        if (file->folder == folder && strcmp(file->name, name) == 0) {
            return file;
        }
    }
    return NULL;
}

static void take_event(sl_writers *self, const struct inotify_event *event) {
    open_file *known = event->len ? find(self, event->wd, event->name) : NULL;
    if (event->mask & IN_Q_OVERFLOW) {
        self->files.count = 0; /* Their closes may have been lost. */
    } else if (known && (event->mask & END_EVENTS)) {
        *known = self->files.items[--self->files.count];
    } else if (!known && event->len && (event->mask & WRITE_EVENTS)) {
        open_file file = {.folder = event->wd};
        snprintf(file.name, sizeof file.name, "%s", event->name);
        (void)SL_PUSH(self->files, file);
    }
}

static bool is_written_and_unclosed(sl_writers *self, const char *path) {
    alignas(struct inotify_event) char events[4096];
    for (ssize_t size; (size = read(self->inotify, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            take_event(self, event);
            at += sizeof *event + event->len;
        }
    }
    char folder[PATH_MAX];
    char *slash = realpath(path, folder) ? strrchr(folder, '/') : NULL;
    if (!slash) {
        return false;
    }
    *slash = '\0';
    int watch = inotify_add_watch(self->inotify, *folder ? folder : "/",
                                  WRITE_EVENTS | END_EVENTS | IN_EXCL_UNLINK);
    return find(self, watch, slash + 1) != NULL;
}

bool sl_writers_have_open(sl_writers *writers, const char *path) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    int refusal = fcntl(file, F_SETLEASE, F_RDLCK) == 0 ? 0 : errno;
    /* A network file system refuses the lease whether or not there is a writer. */
    struct statfs system;
    bool is_remote = fstatfs(file, &system) == 0 &&
                     (system.f_type == NFS_SUPER_MAGIC || system.f_type == SMB2_SUPER_MAGIC ||
                      system.f_type == CIFS_SUPER_MAGIC);
    close(file);
    return (refusal == EAGAIN && !is_remote) || (refusal && is_written_and_unclosed(writers, path));
}
