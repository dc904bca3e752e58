/* How many matches one of the daemon's threads serves, while 99% of ticks return within 2 ms.
 *
 * Each match ticks by the clock, at a random phase. A tick's time runs from when it was due, so one
 * that could not be sent because the last was late counts as late too. */
#include "bench/rows.h"
#include "bench/shooter.h"
#include "descriptors.h"

#include <math.h>
#include <sys/epoll.h>
#include <unistd.h>

#define TICK_NS (1e9 / TICKS_A_SECOND)
#define DEADLINE_NS 2e6

enum {
    MAX_MATCHES = 1024,
    SPAWN_PLACES = 2000,
    WARM_UP_TICKS = 8,
    TRIAL_TICKS = 48,
    TRIALS = 6, /* Each halves the range, so they find the figure to 1/64 of the ceiling. */
};

typedef struct paced_match {
    shooter match;
    size_t answered; /* Ticks of this trial. */
    bool is_waiting;
} paced_match;

typedef struct load_test {
    level *map;
    runners spawns;
    bench_daemon daemon;
    int poller;
    paced_match *matches;
    size_t started;
} load_test;

/* Starts matches until there are that many, and plays the ticks in which their sets settle. */
static void start_matches(load_test *all, size_t count) {
    for (; all->started < count; all->started++) {
        shooter *match = &all->matches[all->started].match;
        shooter_start(match, &all->daemon, all->map, &all->spawns, all->started);
        for (int i = 0; i < WARM_UP_TICKS; i++) {
            shooter_send(match);
            shooter_receive(match, SL_FOREVER);
        }
        struct epoll_event event = {EPOLLIN, {.u64 = all->started}};
        if (epoll_ctl(all->poller, EPOLL_CTL_ADD, sl_client_descriptor(match->client), &event) !=
            0) {
            quit("cannot watch a connection");
        }
    }
}

/* The daemon's time for a tick, when it never waits for one. */
static double busy_tick_ns(load_test *all) {
    double start = daemon_cpu_ns(&all->daemon);
    for (int tick = 0; tick < TRIAL_TICKS; tick++) {
        for (size_t i = 0; i < all->started; i++) {
            shooter_send(&all->matches[i].match);
        }
        for (size_t i = 0; i < all->started; i++) {
            shooter_receive(&all->matches[i].match, SL_FOREVER);
        }
    }
    return (daemon_cpu_ns(&all->daemon) - start) / TRIAL_TICKS / (double)all->started;
}

/* Ticks are numbered in the order in which they are due. */
typedef struct trial {
    size_t count;   /* Of matches. */
    double *phases; /* Rising, with the trial's start in them. */
    size_t due;
    size_t answered;
    double *times;
} trial;

static double due_ns(const trial *run, size_t match, size_t tick) {
    return run->phases[match] + TICK_NS * (double)tick;
}

static void send_if_due(load_test *all, const trial *run, size_t match) {
    paced_match *own = &all->matches[match];
    if (!own->is_waiting && own->answered * run->count + match < run->due) {
        shooter_send(&own->match);
        own->is_waiting = true;
    }
}

static void take_replies(load_test *all, trial *run) {
    struct epoll_event events[16];
    int ready = epoll_wait(all->poller, events, sizeof events / sizeof *events, 0);
    for (int i = 0; i < ready; i++) {
        size_t match = events[i].data.u64;
        paced_match *own = &all->matches[match];
        if (shooter_receive(&own->match, 0)) {
            run->times[run->answered++] = now_ns() - due_ns(run, match, own->answered++);
            own->is_waiting = false;
            send_if_due(all, run, match);
        }
    }
}

/* Returns the time within which 99% of ticks were answered. It never sleeps, since waking would
 * count against the daemon. */
static double play_trial(load_test *all, size_t count) {
    start_matches(all, count);
    size_t total = count * TRIAL_TICKS;
    trial run = {count, allocate(count, sizeof(double)), .times = allocate(total, sizeof(double))};
    double start = now_ns() + TICK_NS;
    for (size_t i = 0; i < count; i++) {
        run.phases[i] = start + rng_between(&all->map->random, 0, TICK_NS);
        all->matches[i].answered = 0;
    }
    percentile(run.phases, count, 0);
    while (run.answered < total) {
        if (run.due < total && due_ns(&run, run.due % count, run.due / count) <= now_ns()) {
            send_if_due(all, &run, run.due++ % count);
        }
        take_replies(all, &run);
    }
    double time = percentile(run.times, total, 0.99);
    free(run.phases);
    free(run.times);
    return time;
}

/* A match whose players fell out of the level, or never saw each other, would be too easy. */
static void check_play(const load_test *all) {
    size_t moves = 0;
    size_t grounded = 0;
    size_t told = 0;
    for (size_t i = 0; i < all->started; i++) {
        moves += SHOOTER_PLAYERS * all->matches[i].match.tick;
        grounded += all->matches[i].match.grounded_count;
        told += all->matches[i].match.told_count;
    }
    if (grounded < moves / 4 || told <= SHOOTER_PLAYERS * all->started) {
        quit("%s: %zu of %zu moves ended on the ground, and the sets have %zu members",
             all->map->name, grounded, moves, told);
    }
}

figures row_matches(level *map) {
    if (!level_has_cells(map)) {
        return (figures){0};
    }
    sl_raise_descriptor_limit();
    load_test all = {map, runners_create(map, SPAWN_PLACES, 1), daemon_start(map->path, 1),
                     epoll_create1(EPOLL_CLOEXEC),
                     .matches = allocate(MAX_MATCHES, sizeof(paced_match))};
    start_matches(&all, 64);
    double tick_ns = busy_tick_ns(&all);
    size_t served = 0;
    size_t too_many = (size_t)fmin(TICK_NS / tick_ns + 1, MAX_MATCHES);
    double served_ns = NAN;
    for (int i = 0; i < TRIALS && served + 1 < too_many; i++) {
        size_t count = (served + too_many) / 2;
        double time = play_trial(&all, count);
        *(time <= DEADLINE_NS ? &served : &too_many) = count;
        served_ns = time <= DEADLINE_NS ? time : served_ns;
    }
    check_play(&all);

    /* It has no peer. Half a match says that none was served, since 0 would hide the row. */
    figures found = {.ours = fmax((double)served, 0.5), .unit = "matches"};
    snprintf(found.remark, sizeof found.remark,
             "matches; 99%% within %.2f ms. A tick takes %.0f us, so %.0f would fill the thread",
             served_ns / 1e6, tick_ns / 1e3, TICK_NS / tick_ns);
    for (size_t i = 0; i < all.started; i++) {
        shooter_stop(&all.matches[i].match);
    }
    free(all.matches);
    close(all.poller);
    daemon_stop(&all.daemon);
    runners_destroy(&all.spawns);
    return found;
}
