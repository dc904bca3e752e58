#include "runner.h"

#include "clock.h"
#include "fail.h"

#include <semaphore.h>
#include <time.h>

enum {
    CHECKPOINT_STEPS = 1024, /* A few microseconds. */
    /* A team counts its steps in one word, which sixteen threads would otherwise queue for. */
    HELPER_CHECKPOINT_STEPS = 8 * CHECKPOINT_STEPS,
    BYTES_PER_NS = 1,      /* Of encoding or freeing, with the page faults. */
    WORTH_HELP_NS = 30000, /* About what it takes to wake a thread. */
    NAP_NS = 2 * SL_NS_PER_MS,
};

/* The threads that share one call of sl_runner_spread. */
typedef struct sl_team {
    sl_job job; /* First, so that a pointer to it is one to the team. */
    void (*work)(void *context, sl_runner *runner);
    void *context;
    const sl_runner *leader;
    uint64_t start_ns;
    size_t helper_count;
    sem_t finished;
} team;

/* Counting. */

static uint64_t count_steps(sl_runner *self) {
    uint64_t steps = sl_scratch_steps(self->context->scratch);
    uint64_t added = steps - self->counted_steps;
    self->counted_steps = steps;
    sl_count(&self->context->counters->steps, added);
    return atomic_fetch_add_explicit(&self->work->steps, added, memory_order_relaxed) + added;
}

static sl_checkpoint checkpoint;
static sl_spreader spread_for_core;

/* Sets the next checkpoint no later than the limit. */
static sl_status allow_more(sl_runner *self, uint64_t steps, sl_error *error) {
    size_t limit = self->host->limits->work_steps;
    if (steps > limit) {
        return SL_FAIL(error, SL_LIMIT, "the request passes the limit on work, %zu steps", limit);
    }
    if (self->work->is_abandoned) {
        return SL_FAIL(error, SL_IO, "the connection has closed");
    }
    bool helps = self->team && self->team->leader != self;
    uint64_t most = helps ? HELPER_CHECKPOINT_STEPS : CHECKPOINT_STEPS;
    uint64_t interval = limit - steps < most ? limit - steps + 1 : most;
    sl_scratch_set_checkpoint(self->context->scratch, interval, checkpoint, self);
    return SL_OK;
}

/* Giving way. */

static bool must_leave_loop(const sl_runner *self, uint64_t now_ns) {
    return self->place == SL_RUNNER_ON_LOOP && now_ns >= self->turn_end_ns;
}

static sl_status leave_loop(sl_runner *self, bool can_repeat, sl_error *error) {
    if (self->hand_over(self, !can_repeat)) {
        self->place = SL_RUNNER_ON_CORE;
        sl_thread_take_core(self->context);
    } else if (can_repeat) {
        self->is_postponed = true;
        return SL_FAIL(error, SL_TIMEOUT, "no compute thread is free");
    }
    return SL_OK;
}

static void find_helpers(sl_runner *self, uint64_t now_ns) {
    team *led = self->team;
    sl_thread_pool *pool = self->host->threads;
    while (led && led->leader == self && now_ns > led->start_ns + WORTH_HELP_NS &&
           led->helper_count + 1 < sl_thread_pool_core_count(pool) &&
           sl_thread_pool_try(pool, &led->job)) {
        led->helper_count++;
    }
}

/* The call waits for another thread, which may need this core. */
static void nap(const sl_runner *self) {
    sl_thread_give_core(self->context);
    nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    sl_thread_take_core(self->context);
}

/* An update that has begun to change things ignores a failure. It is known by its coming here
 * again, and must still give way. */
static sl_status checkpoint(void *runner, sl_error *error) {
    sl_runner *self = runner;
    uint64_t now_ns = sl_now_ns();
    if (must_leave_loop(self, now_ns)) {
        SL_TRY(leave_loop(self, !self->is_postponed, error));
    }
    bool is_waiting = sl_scratch_steps(self->context->scratch) == self->counted_steps;
    if (self->place == SL_RUNNER_ON_CORE && is_waiting) {
        nap(self);
    } else if (self->place == SL_RUNNER_ON_CORE) {
        find_helpers(self, now_ns);
        sl_thread_share_core(self->context, now_ns);
    }
    return allow_more(self, count_steps(self), error);
}

sl_status sl_runner_begin(sl_runner *runner, sl_error *error) {
    runner->counted_steps = sl_scratch_steps(runner->context->scratch);
    sl_scratch_set_spreader(runner->context->scratch, spread_for_core, runner);
    return allow_more(runner, runner->work->steps, error);
}

void sl_runner_end(sl_runner *runner) {
    count_steps(runner);
}

sl_status sl_runner_expect(sl_runner *runner, size_t bytes, bool can_repeat, sl_error *error) {
    return runner->place == SL_RUNNER_ON_LOOP && bytes > runner->turn_ns * BYTES_PER_NS
               ? leave_loop(runner, can_repeat, error)
               : SL_OK;
}

bool sl_runner_was_postponed(sl_runner *runner, sl_status status) {
    bool was_postponed = runner->is_postponed && status == SL_TIMEOUT;
    runner->is_postponed = false;
    return was_postponed;
}

bool sl_runner_give_way(sl_runner *runner) {
    if (runner->place == SL_RUNNER_ON_CORE) {
        sl_thread_share_core(runner->context, sl_now_ns());
    }
    return !must_leave_loop(runner, sl_now_ns());
}

/* Spreading. */

static void help(sl_job *job, sl_worker_context *context) {
    team *joined = (team *)job;
    sl_runner self = {joined->leader->host, context, joined->leader->work, SL_RUNNER_ON_CORE,
                      .team = joined};
    sl_count(&context->counters->helps, 1);
    joined->work(joined->context, &self);
    sem_post(&joined->finished);
}

size_t sl_runner_thread_count(const sl_runner *runner) {
    return runner->place == SL_RUNNER_ALONE || runner->team
               ? 1
               : sl_thread_pool_core_count(runner->host->threads);
}

void sl_runner_spread(sl_runner *runner, void (*work)(void *context, sl_runner *runner),
                      void *context) {
    if (sl_runner_thread_count(runner) == 1) {
        work(context, runner);
        return;
    }
    team led = {{.run = help}, work, context, runner, .start_ns = sl_now_ns()};
    sem_init(&led.finished, 0, 0);
    runner->team = &led;
    work(context, runner);
    runner->team = NULL;
    if (led.helper_count > 0) {
        /* A helper may be waiting for this core. */
        sl_thread_give_core(runner->context);
        while (led.helper_count > 0) {
            led.helper_count -= sem_wait(&led.finished) == 0;
        }
        sl_thread_take_core(runner->context);
    }
    sem_destroy(&led.finished);
}

typedef struct core_job {
    const sl_runner *leader;
    sl_spread_job *run;
    void *context;
} core_job;

static void run_core_job(void *job, sl_runner *runner) {
    const core_job *self = job;
    if (runner == self->leader) {
        self->run(self->context, runner->context->scratch);
    } else if (sl_runner_begin(runner, NULL) == SL_OK) {
        self->run(self->context, runner->context->scratch);
        sl_runner_end(runner);
    }
}

static void spread_for_core(void *runner, sl_spread_job *job, void *job_context) {
    sl_runner_spread(runner, run_core_job, &(core_job){runner, job, job_context});
}
