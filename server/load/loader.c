#include "loader.h"

#include "clock.h"
#include "fail.h"
#include "load/check.h"
#include "load/stamps.h"
#include "load/writers.h"
#include "ops/log.h"
#include "ops/notify.h"
#include "service/building.h"
#include "world_argument.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    WATCH_MS = 100,
};

typedef struct source {
    char *name;
    const char *path;
    sl_stamps stamps;
    uint64_t hash; /* Of the world that its files last gave, whatever is served now. */
    bool failed;
    bool is_waiting; /* For a writer, and the log has said so. */
} source;

struct sl_loader {
    const sl_host *host;
    sl_file_options options;
    size_t core_count;
    SL_ARRAY(source) sources;

    sem_t *requests; /* NULL until the thread has started. */
    bool watches;
    sl_writers *writers;
    pthread_t thread;
    atomic_bool stopping;
};

static void on_opening(void *stamps, const char *path) {
    sl_stamps_add(stamps, path);
}

static sl_status build(sl_loader *self, source *from, sl_world **world, sl_error *error) {
    sl_reading reading = {from->path, self->options, self->host->limits,
                          on_opening, &from->stamps, &self->stopping};
    sl_stamps_begin(&from->stamps);
    sl_stamps_add(&from->stamps, from->path);
    sl_arena arena = {0};
    sl_scene scene;
    sl_status status = sl_read_in_child(&reading, &arena, &scene, error);
    if (status == SL_OK) {
        size_t threads =
            self->requests ? sl_threads_beside_clients(self->core_count) : self->core_count;
        status = sl_build_within_limits(
            &(sl_building){from->name, from->path, self->host->limits, threads}, &scene, world,
            error);
    }
    sl_arena_free(&arena);
    return status;
}

static void log_loaded(const char *verb, const source *from, const sl_world *world) {
    const sl_description *facts = sl_world_describe(world);
    char summary[SL_SUMMARY_BYTES];
    sl_log(SL_LOG_INFO, "%s world '%s': %s, hash 0x%016" PRIx64, verb, from->name,
           sl_world_summarise(world, summary), facts->hash);
    for (size_t i = 0; i < facts->warning_count; i++) {
        sl_log(SL_LOG_WARNING, "%s", facts->warnings[i]);
    }
}

static bool has_writer(sl_loader *self, source *from) {
    const char *open = NULL;
    for (size_t i = 0; i < from->stamps.files.count; i++) {
        const char *path = from->stamps.files.items[i].path;
        open = sl_writers_have_open(self->writers, path) ? path : open;
    }
    if (open && !from->is_waiting) {
        sl_log(SL_LOG_INFO, "world '%s' waits for %s, which is open for writing", from->name, open);
    }
    from->is_waiting = open != NULL;
    return from->is_waiting;
}

/* Which files a world has is known only once it has been read. */
static sl_status build_first(sl_loader *self, source *from, sl_world **world, sl_error *error) {
    if (self->watches && !self->writers) {
        SL_TRY(sl_writers_create(&self->writers, error));
    }
    sl_status status = build(self, from, world, error);
    while (self->watches && has_writer(self, from)) {
        sl_world_release(*world);
        *world = NULL;
        while (has_writer(self, from)) {
            usleep(WATCH_MS * 1000);
        }
        status = build(self, from, world, error);
    }
    from->hash = status == SL_OK ? sl_world_describe(*world)->hash : 0;
    return status;
}

sl_status sl_loader_add(sl_loader *loader, const char *argument, sl_error *error) {
    source added = {0};
    added.name = sl_world_argument_split(argument, &added.path);
    if (!added.name || !SL_PUSH(loader->sources, added)) {
        free(added.name);
        return SL_FAIL_MEMORY(error);
    }
    sl_world *world = NULL;
    SL_TRY(build_first(loader, &loader->sources.items[loader->sources.count - 1], &world, error));
    sl_error cause;
    sl_status status = sl_registry_add(loader->host->registry, added.name, world, &cause);
    if (status == SL_OK) {
        log_loaded("loaded", &added, world);
    } else {
        sl_error_set(error, status, "%s: %.300s%s", added.path, cause.message,
                     status == SL_INVALID ? "; give it a name with NAME=FILE" : "");
    }
    sl_world_release(world);
    return status;
}

/* Reloading. */

static bool has_settled(sl_loader *self, source *from) {
    return !has_writer(self, from) &&
           sl_now_ms() - from->stamps.changed_ms >= self->host->limits->watch_ms;
}

static void reload_world(sl_loader *self, source *from, bool is_requested) {
    sl_metrics *metrics = self->host->metrics;
    sl_world *world = NULL;
    sl_error error;
    sl_status status = build(self, from, &world, &error);
    /* Writing may have begun again during the read, or go on in a file that is new to the world. */
    if (!is_requested && (sl_stamps_differ(&from->stamps) || !has_settled(self, from))) {
        from->stamps.is_stale = true;
        sl_world_release(world);
        return;
    }
    /* Files that give what they gave before must not undo an upload or an unload. */
    bool same = status == SL_OK && sl_world_describe(world)->hash == from->hash;
    if (status == SL_OK && !same) {
        status = sl_registry_replace(self->host->registry, from->name, world, &error);
    }
    from->failed = status != SL_OK;
    if (from->failed) {
        metrics->failed_reloads++;
        sl_log(SL_LOG_ERROR, "cannot reload world '%s', which stays as it was: %s", from->name,
               error.message);
    } else if (same) {
        sl_log(SL_LOG_INFO, "world '%s' is the same as before", from->name);
    } else {
        metrics->reloads++;
        from->hash = sl_world_describe(world)->hash;
        log_loaded("reloaded", from, world);
    }
    sl_world_release(world);
}

/* A failure may be temporary, so a failed load is tried again even if no file has changed. */
static void reload_on_request(sl_loader *self) {
    sl_notify("RELOADING=1");
    sl_log(SL_LOG_INFO, "reloading on SIGHUP");
    sl_error error;
    if (self->host->tokens && sl_tokens_reload(self->host->tokens, &error) != SL_OK) {
        sl_log(SL_LOG_ERROR, "cannot reload the tokens, which stay as they were: %s",
               error.message);
    }
    for (size_t i = 0; i < self->sources.count && !self->stopping; i++) {
        source *each = &self->sources.items[i];
        if (each->failed || sl_stamps_differ(&each->stamps)) {
            reload_world(self, each, true);
        }
    }
    sl_log(SL_LOG_INFO, "finished reloading");
    if (self->host->metrics->ready) {
        sl_notify("READY=1");
    }
}

static void reload_settled(sl_loader *self) {
    for (size_t i = 0; i < self->sources.count && !self->stopping; i++) {
        source *each = &self->sources.items[i];
        if (sl_stamps_differ(&each->stamps) && has_settled(self, each)) {
            reload_world(self, each, false);
        }
    }
}

/* False if the wait ended because it is time to check the files for changes. */
static bool await_request(sl_loader *self) {
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_nsec += (long)WATCH_MS * SL_NS_PER_MS;
    end.tv_sec += end.tv_nsec / SL_NS_PER_SECOND;
    end.tv_nsec %= SL_NS_PER_SECOND;
    bool requested =
        !(self->watches ? sem_timedwait(self->requests, &end) : sem_wait(self->requests));
    while (requested && sem_trywait(self->requests) == 0) {
    }
    return requested;
}

static void *run(void *loader) {
    sl_loader *self = loader;
    sl_give_way_to_clients();
    while (!self->stopping) {
        if (await_request(self) && !self->stopping) {
            reload_on_request(self);
        } else if (self->watches) {
            reload_settled(self);
        }
    }
    return NULL;
}

sl_status sl_loader_start(sl_loader *loader, sem_t *requests, sl_error *error) {
    loader->requests = requests;
    int failure = pthread_create(&loader->thread, NULL, run, loader);
    if (failure) {
        loader->requests = NULL;
        return SL_FAIL(error, SL_IO, "cannot start a thread: %s", strerror(failure));
    }
    return SL_OK;
}

sl_loader *sl_loader_create(const sl_host *host, sl_file_options options, size_t core_count,
                            bool watch) {
    sl_loader *loader = calloc(1, sizeof *loader);
    if (loader) {
        loader->host = host;
        loader->options = options;
        loader->core_count = core_count;
        loader->watches = watch;
    }
    return loader;
}

void sl_loader_destroy(sl_loader *loader) {
    if (!loader) {
        return;
    }
    if (loader->requests) {
        loader->stopping = true;
        sem_post(loader->requests);
        pthread_join(loader->thread, NULL);
    }
    for (size_t i = 0; i < loader->sources.count; i++) {
        free(loader->sources.items[i].name);
        sl_stamps_free(&loader->sources.items[i].stamps);
    }
    free(loader->sources.items);
    sl_writers_destroy(loader->writers);
    free(loader);
}
