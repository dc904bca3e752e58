#include "thread_pool.h"

#include "clock.h"
#include "compute/time_slice.h"
#include "fail.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum {
    CORE_TURN_NS = 500000, /* Passing a core on takes about 1% of this. */
    YIELD_INTERVAL_NS = 30000,
    YIELDING_MS = 1000,
    IDLE_SECONDS = 1, /* Then a thread ends, if the pool has more than it began with. */
};

typedef struct pool_thread {
    sl_worker_context context; /* First, so that a pointer to it is one to this struct. */
    sl_thread_pool *pool;
    pthread_t id;
    bool is_started;
    uint64_t turn_end_ns;
    uint64_t next_yield_ns;
    bool is_computing;

    /* Under the pool's lock. */
    pthread_cond_t changed;
    sl_job *job;
    bool is_reserved;
    bool has_core;
    bool wants_core;
    TAILQ_ENTRY(pool_thread) in_list; /* Of the idle, the waiting or the ended. */
} pool_thread;

TAILQ_HEAD(thread_list, pool_thread);

struct sl_thread_pool {
    const sl_host *host;
    size_t core_count;
    _Atomic uint64_t yielding_until_ms;

    pthread_mutex_t lock; /* Guards changes to the rest. */
    pthread_cond_t thread_ended;
    atomic_long free_cores; /* Less the threads that wait for one. */
    size_t thread_count;
    size_t busy_count;
    struct thread_list idle; /* The latest first, since its memory is in the cache. */
    struct thread_list waiting;
    struct thread_list ended; /* Still to be joined. New threads reuse their structs. */
    STAILQ_HEAD(, sl_job) jobs;
    bool stopping;
};

/* An idle thread has a loop's time slice, since it may have to take one over at once. */
static void set_computing(pool_thread *self, bool is_computing) {
    if (self->is_computing != is_computing) {
        self->is_computing = is_computing;
        sl_use_short_time_slice(!is_computing);
    }
}

/* Waking a thread takes microseconds, for which all the others would queue at the lock. So it comes
 * after unlocking. That is safe because a thread's struct lasts as long as the pool. */
static void unlock_and_wake(sl_thread_pool *pool, pool_thread *thread) {
    pthread_mutex_unlock(&pool->lock);
    if (thread) {
        pthread_cond_signal(&thread->changed);
    }
}

/* Cores. These are called under the lock. */

static void request_core(pool_thread *self) {
    self->has_core = self->pool->free_cores-- > 0;
    self->wants_core = !self->has_core;
    if (self->wants_core) {
        TAILQ_INSERT_TAIL(&self->pool->waiting, self, in_list);
    }
}

static void await_core(pool_thread *self) {
    while (self->wants_core) {
        pthread_cond_wait(&self->changed, &self->pool->lock);
    }
    self->turn_end_ns = sl_now_ns() + CORE_TURN_NS;
}

/* It may unlock for a moment. */
static void give_core(pool_thread *self) {
    sl_thread_pool *pool = self->pool;
    bool had_core = self->has_core;
    self->has_core = false;
    if (had_core && pool->free_cores++ < 0) {
        pool_thread *next = TAILQ_FIRST(&pool->waiting);
        TAILQ_REMOVE(&pool->waiting, next, in_list);
        next->wants_core = false;
        next->has_core = true;
        unlock_and_wake(pool, next);
        pthread_mutex_lock(&pool->lock);
    }
}

/* Threads. These too are called under the lock. */

static void become_idle(pool_thread *self) {
    self->is_reserved = false;
    self->pool->busy_count--;
    TAILQ_INSERT_HEAD(&self->pool->idle, self, in_list);
}

/* False if the thread is to end. */
static bool await_job(pool_thread *self) {
    sl_thread_pool *pool = self->pool;
    bool has_waited = false;
    while (!self->job) {
        bool is_spare = pool->thread_count - pool->busy_count > pool->core_count &&
                        pool->thread_count > 2 * pool->core_count;
        if (!self->is_reserved && (pool->stopping || (is_spare && has_waited))) {
            return false;
        }
        struct timespec due;
        clock_gettime(CLOCK_MONOTONIC, &due);
        due.tv_sec += IDLE_SECONDS;
        has_waited = pthread_cond_timedwait(&self->changed, &pool->lock, &due) != 0;
    }
    return true;
}

static void *run_thread(void *thread) {
    pool_thread *self = thread;
    sl_thread_pool *pool = self->pool;
    sl_use_short_time_slice(true);
    pthread_mutex_lock(&pool->lock);
    while (await_job(self)) {
        await_core(self);
        sl_job *job = self->job;
        bool has_core = self->has_core;
        pthread_mutex_unlock(&pool->lock);
        set_computing(self, has_core);
        job->run(job, &self->context);
        set_computing(self, false);
        pthread_mutex_lock(&pool->lock);
        give_core(self);
        self->job = STAILQ_FIRST(&pool->jobs);
        if (self->job) {
            STAILQ_REMOVE_HEAD(&pool->jobs, in_queue);
            request_core(self);
        } else {
            become_idle(self);
        }
    }
    sl_worker_context context = self->context;
    TAILQ_REMOVE(&pool->idle, self, in_list);
    TAILQ_INSERT_TAIL(&pool->ended, self, in_list);
    pool->thread_count--;
    pthread_cond_signal(&pool->thread_ended);
    pthread_mutex_unlock(&pool->lock);
    sl_worker_context_close(&context);
    return NULL;
}

/* NULL if no thread has ended. */
static pool_thread *join_one(sl_thread_pool *pool) {
    pool_thread *ended = TAILQ_FIRST(&pool->ended);
    if (ended) {
        TAILQ_REMOVE(&pool->ended, ended, in_list);
    }
    if (ended && ended->is_started) {
        pthread_join(ended->id, NULL);
    }
    return ended;
}

static pool_thread *create_thread(sl_thread_pool *pool) {
    pool_thread *created = sl_allocate_lines(sizeof *created);
    if (created) {
        created->pool = pool;
        pthread_condattr_t attributes;
        pthread_condattr_init(&attributes);
        pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
        pthread_cond_init(&created->changed, &attributes);
    }
    return created;
}

static sl_status add_thread(sl_thread_pool *pool, sl_error *error) {
    pool_thread *added = join_one(pool);
    added = added ? added : create_thread(pool);
    if (!added) {
        return SL_FAIL_MEMORY(error);
    }
    sl_status status =
        sl_worker_context_open(&added->context, pool->host, added->context.counters, error);
    if (status == SL_OK && pthread_create(&added->id, NULL, run_thread, added) != 0) {
        status = SL_FAIL(error, SL_IO, "cannot start a thread: the system allows no more");
    }
    added->is_started = status == SL_OK;
    if (status != SL_OK) {
        sl_worker_context_close(&added->context);
        TAILQ_INSERT_TAIL(&pool->ended, added, in_list);
        return status;
    }
    pool->thread_count++;
    TAILQ_INSERT_HEAD(&pool->idle, added, in_list);
    return SL_OK;
}

static pool_thread *reserve(sl_thread_pool *pool, bool ignores_limit) {
    bool is_full = pool->busy_count >= pool->core_count + SL_MOST_COMPUTE_THREADS;
    if ((is_full && !ignores_limit) ||
        (TAILQ_EMPTY(&pool->idle) && add_thread(pool, NULL) != SL_OK)) {
        return NULL;
    }
    pool_thread *thread = TAILQ_FIRST(&pool->idle);
    TAILQ_REMOVE(&pool->idle, thread, in_list);
    thread->is_reserved = true;
    pool->busy_count++;
    return thread;
}

/* Unlocks. A thread that has to wait for a core is woken when it gets one. */
static bool start_with_core(sl_thread_pool *pool, sl_job *job, bool may_queue) {
    pool_thread *thread = may_queue || pool->free_cores > 0 ? reserve(pool, false) : NULL;
    if (thread) {
        thread->job = job;
        request_core(thread);
    } else if (may_queue) {
        STAILQ_INSERT_TAIL(&pool->jobs, job, in_queue);
    }
    unlock_and_wake(pool, thread && thread->has_core ? thread : NULL);
    return thread != NULL;
}

/* The pool. */

sl_status sl_thread_pool_create(const sl_host *host, size_t core_count, sl_thread_pool **pool,
                                sl_error *error) {
    sl_thread_pool *self = *pool = malloc(sizeof *self);
    if (!self) {
        return SL_FAIL_MEMORY(error);
    }
    *self =
        (sl_thread_pool){host, core_count, .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                         .thread_ended = PTHREAD_COND_INITIALIZER, .free_cores = (long)core_count};
    TAILQ_INIT(&self->idle);
    TAILQ_INIT(&self->waiting);
    TAILQ_INIT(&self->ended);
    STAILQ_INIT(&self->jobs);
    sl_status status = SL_OK;
    pthread_mutex_lock(&self->lock);
    while (status == SL_OK && self->thread_count < 2 * core_count) {
        status = add_thread(self, error);
    }
    pthread_mutex_unlock(&self->lock);
    return status;
}

void sl_thread_pool_destroy(sl_thread_pool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pool_thread *each = NULL;
    TAILQ_FOREACH(each, &pool->idle, in_list) {
        pthread_cond_signal(&each->changed);
    }
    while (pool->thread_count > 0) {
        pthread_cond_wait(&pool->thread_ended, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    while ((each = join_one(pool))) {
        pthread_cond_destroy(&each->changed);
        free(each);
    }
    pthread_cond_destroy(&pool->thread_ended);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

size_t sl_thread_pool_core_count(const sl_thread_pool *pool) {
    return pool->core_count;
}

/* When no thread is to be had, at least one is computing, and takes the job when it finishes. */
void sl_thread_pool_push(sl_thread_pool *pool, sl_job *job) {
    pthread_mutex_lock(&pool->lock);
    start_with_core(pool, job, true);
}

bool sl_thread_pool_try(sl_thread_pool *pool, sl_job *job) {
    if (pool->free_cores <= 0) {
        return false;
    }
    pthread_mutex_lock(&pool->lock);
    return start_with_core(pool, job, false);
}

sl_worker_context *sl_thread_pool_reserve(sl_thread_pool *pool, bool ignores_limit) {
    pthread_mutex_lock(&pool->lock);
    pool_thread *thread = reserve(pool, ignores_limit);
    pthread_mutex_unlock(&pool->lock);
    return thread ? &thread->context : NULL;
}

void sl_thread_start_loop(sl_worker_context *reserved, sl_job *job) {
    pool_thread *thread = (pool_thread *)reserved;
    sl_thread_pool *pool = thread->pool;
    pthread_mutex_lock(&pool->lock);
    thread->job = job;
    unlock_and_wake(pool, thread);
}

void sl_thread_take_core(sl_worker_context *context) {
    pool_thread *self = (pool_thread *)context;
    set_computing(self, true);
    pthread_mutex_lock(&self->pool->lock);
    give_core(self);
    request_core(self);
    await_core(self);
    pthread_mutex_unlock(&self->pool->lock);
}

void sl_thread_give_core(sl_worker_context *context) {
    pool_thread *self = (pool_thread *)context;
    pthread_mutex_lock(&self->pool->lock);
    give_core(self);
    pthread_mutex_unlock(&self->pool->lock);
}

void sl_thread_share_core(sl_worker_context *context, uint64_t now_ns) {
    pool_thread *self = (pool_thread *)context;
    if (now_ns >= self->turn_end_ns && self->pool->free_cores < 0) {
        sl_thread_take_core(context);
    } else if (now_ns >= self->next_yield_ns &&
               now_ns / SL_NS_PER_MS < self->pool->yielding_until_ms) {
        sched_yield();
        /* It runs for at least as long as it was away, so a busy machine cannot starve it. */
        uint64_t back_ns = sl_now_ns();
        self->next_yield_ns = back_ns + (back_ns - now_ns) + YIELD_INTERVAL_NS;
    }
}

void sl_thread_pool_favor_loops(sl_thread_pool *pool, uint64_t now_ns) {
    uint64_t until_ms = now_ns / SL_NS_PER_MS + YIELDING_MS;
    if (pool->yielding_until_ms < until_ms) {
        pool->yielding_until_ms = until_ms;
    }
}
