#include "base/parallel.h"

#include <sched.h>
#include <signal.h>

typedef struct shared_loop {
    sl_team *team;
    size_t count;
    size_t grain;
    sl_range_function *function;
    void *context;
    atomic_size_t next;
    atomic_size_t running; /* Threads that are still taking ranges. */
    atomic_bool has_failed;
} shared_loop;

static size_t usable_processors(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

void sl_team_begin(sl_team *team, const sl_build_options *options) {
    *team = (sl_team){.options = *options, .report_lock = PTHREAD_MUTEX_INITIALIZER};
    team->spare_threads = (options->threads > 0 ? options->threads : usable_processors()) - 1;
}

void sl_team_end(sl_team *team) {
    pthread_mutex_destroy(&team->report_lock);
}

void sl_team_advance(sl_team *team, size_t work) {
    if (!team || !team->options.progress) {
        return;
    }
    size_t done = atomic_fetch_add(&team->done_work, work) + work;
    unsigned percent =
        done < team->expected_work ? (unsigned)(100 * done / team->expected_work) : 99;
    if (percent <= team->reported_percent) {
        return;
    }
    pthread_mutex_lock(&team->report_lock);
    if (percent > team->reported_percent) {
        team->reported_percent = percent;
        team->options.progress(team->options.context, percent);
    }
    pthread_mutex_unlock(&team->report_lock);
}

static bool take_spare_thread(sl_team *team) {
    size_t spare = team ? team->spare_threads : 0;
    while (spare > 0 && !atomic_compare_exchange_weak(&team->spare_threads, &spare, spare - 1)) {
    }
    return spare > 0;
}

static void *take_ranges(void *loop);

/* The program's signals are left to its own threads. If no thread can be had, the others do its
 * share. */
static bool start_helper(shared_loop *loop, pthread_t *helper) {
    if (!take_spare_thread(loop->team)) {
        return false;
    }
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &callers);
    loop->running++;
    bool started = pthread_create(helper, NULL, take_ranges, loop) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    loop->running -= !started;
    return started;
}

/* Each thread starts at most one more, and waits for it. */
static void *take_ranges(void *loop) {
    shared_loop *self = loop;
    pthread_t helper;
    bool has_helper = false;
    for (size_t first; (first = atomic_fetch_add(&self->next, self->grain)) < self->count;) {
        size_t end = self->count - first > self->grain ? first + self->grain : self->count;
        has_helper = has_helper || (self->next < self->count && start_helper(self, &helper));
        if (!self->function(self->context, first, end)) {
            self->has_failed = true;
            self->next = self->count;
        }
    }
    /* The last to finish keeps its place in the team for the caller, who may be waiting. */
    if (--self->running > 0) {
        self->team->spare_threads++;
    }
    if (has_helper) {
        pthread_join(helper, NULL);
    }
    return NULL;
}

bool sl_parallel_for(sl_team *team, size_t count, size_t grain, sl_range_function *function,
                     void *context) {
    shared_loop loop = {team, count, grain, function, context, .running = 1};
    take_ranges(&loop);
    return !loop.has_failed;
}
