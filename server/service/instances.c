#include "instances.h"

#include "array.h"
#include "clock.h"
#include "compute/thread_pool.h"
#include "fail.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    /* Freeing more than this would hold a loop up. */
    QUICKLY_FREED_BYTES = 64 << 10,
    /* An instance remembers this many, and then forgets the oldest. */
    MOST_RECONNECTED_CLIENTS = 256,
    SHARDS = 256,
};

typedef struct reconnected_client {
    uint64_t id;
    uint64_t connection_number;
} reconnected_client;

typedef struct sl_named_instance {
    sl_instance *instance;
    sl_served_world *world;
    uint64_t id;
    sl_lifetime lifetime;
    const sl_lock_request *maker; /* NULL if it is lasting. */
    const sl_identity *owner;     /* NULL in a daemon without tokens. */
    uint64_t last_used_ms;
    sl_instance_census census;
    SL_ARRAY(reconnected_client) clients; /* For whoever holds the lock for writing. */

    size_t holders; /* A lock request waits only while there are some. */
    bool writing;
    TAILQ_HEAD(, sl_lock_request) queue;

    bool ended; /* It has left the table, and is freed when its last holder unlocks it. */
    struct sl_named_instance *next_unused;
    char name[];
} named_instance;

/* Instances are divided by their names' hashes, so that different matches seldom share a lock. */
typedef struct sl_instance_shard {
    /* Guards the rest, and its instances' own fields. Nothing slow is done under it. */
    _Alignas(SL_CACHE_LINE_BYTES) pthread_mutex_t lock;
    sl_instances *all;
    SL_ARRAY(named_instance *) table; /* In the order of names. */
    named_instance *unused;           /* To be freed once the lock is given up. */
} shard;

struct sl_instances {
    sl_job freeing;                   /* First, so that a pointer to it is one to this struct. */
    _Atomic(named_instance *) unused; /* What that job is to free. */
    const sl_limits *limits;
    sl_thread_pool *threads;
    atomic_size_t count;
    _Atomic uint64_t bytes;
    shard shards[SHARDS];
};

static shard *shard_of(sl_instances *instances, const char *name) {
    return &instances->shards[XXH3_64bits(name, strlen(name)) % SHARDS];
}

static void free_named(named_instance *named) {
    sl_instance_destroy(named->instance);
    sl_served_world_release(named->world);
    free(named->clients.items);
    free(named);
}

static void lock(shard *self) {
    pthread_mutex_lock(&self->lock);
}

/* The context is NULL outside the pool. */
static void free_list(named_instance *unused, sl_worker_context *context) {
    while (unused) {
        named_instance *next = unused->next_unused;
        free_named(unused);
        unused = next;
        if (context) {
            sl_thread_share_core(context, sl_now_ns());
        }
    }
}

static void run_freeing(sl_job *job, sl_worker_context *context) {
    free_list(atomic_exchange(&((sl_instances *)job)->unused, NULL), context);
}

/* Each waiting job has a thread, so instances that end together join one job. */
static void free_unused(sl_instances *instances, named_instance *first) {
    size_t bytes = 0;
    named_instance *last = NULL;
    for (named_instance *each = first; each; each = each->next_unused) {
        bytes += each->census.bytes;
        last = each;
    }
    if (!instances->threads || bytes <= QUICKLY_FREED_BYTES) {
        free_list(first, NULL);
        return;
    }
    named_instance *waiting = instances->unused;
    do {
        last->next_unused = waiting;
    } while (!atomic_compare_exchange_weak(&instances->unused, &waiting, first));
    if (!waiting) {
        sl_thread_pool_push(instances->threads, &instances->freeing);
    }
}

/* Gives the list of those that the caller must free. */
static named_instance *unlock_without_freeing(shard *self) {
    named_instance *unused = self->unused;
    self->unused = NULL;
    /* The table lies between instances, and would keep their page from the system. */
    if (unused && self->table.count == 0) {
        free(self->table.items);
        memset(&self->table, 0, sizeof self->table);
    }
    pthread_mutex_unlock(&self->lock);
    return unused;
}

static void unlock(shard *self) {
    free_unused(self->all, unlock_without_freeing(self));
}

/* Lifetimes. */

static void discard_if_unused(shard *self, named_instance *named) {
    if (named->ended && named->holders == 0) {
        self->all->bytes -= named->census.bytes;
        named->next_unused = self->unused;
        self->unused = named;
    }
}

/* The caller takes it out of the table. */
static void end(shard *self, named_instance *named) {
    named->ended = true;
    self->all->count--;
    for (sl_lock_request *request; (request = TAILQ_FIRST(&named->queue));) {
        TAILQ_REMOVE(&named->queue, request, in_queue);
        request->state = SL_LOCK_REFUSED;
        request->waker.wake(request->waker.context);
    }
    discard_if_unused(self, named);
}

static void end_at(shard *self, size_t position) {
    named_instance **slot = &self->table.items[position];
    end(self, *slot);
    memmove(slot, slot + 1, (--self->table.count - position) * sizeof(named_instance *));
}

static bool has_expired(const named_instance *named) {
    return named->lifetime.idle_ms && named->holders == 0 &&
           sl_now_ms() - named->last_used_ms > named->lifetime.idle_ms;
}

/* Ends the expired ones, and the maker's unless that is NULL. */
static void end_due(shard *self, const sl_lock_request *maker) {
    size_t kept = 0;
    for (size_t i = 0; i < self->table.count; i++) {
        named_instance *named = self->table.items[i];
        if ((maker && named->maker == maker) || has_expired(named)) {
            end(self, named);
        } else {
            self->table.items[kept++] = named;
        }
    }
    self->table.count = kept;
}

/* NULL if there is none. The position is where it stands in the table, or would. */
static named_instance *find(shard *self, const char *name, size_t *position) {
    *position = 0;
    for (size_t high = self->table.count; *position < high;) {
        size_t middle = (*position + high) / 2;
        named_instance *named = self->table.items[middle];
        int order = strcmp(named->name, name);
        if (order < 0) {
            *position = middle + 1;
        } else if (order > 0) {
            high = middle;
        } else {
            *position = middle;
            if (!has_expired(named)) {
                return named;
            }
            end_at(self, middle);
            break;
        }
    }
    return NULL;
}

/* Lock requests. */

static bool admits(const named_instance *named, const sl_lock_request *request) {
    return named->holders == 0 || !(named->writing || request->writes);
}

static void grant(named_instance *named, sl_lock_request *request) {
    named->holders++;
    named->writing = request->writes;
    request->state = SL_LOCK_HELD;
    request->instance = named->instance;
    request->world = named->world;
    request->instance_id = named->id;
}

static void request_lock(named_instance *named, bool writes, sl_lock_request *request) {
    request->named = named;
    request->writes = writes;
    if (TAILQ_EMPTY(&named->queue) && admits(named, request)) {
        grant(named, request);
    } else {
        request->state = SL_LOCK_WAITING;
        TAILQ_INSERT_TAIL(&named->queue, request, in_queue);
    }
}

static void release(shard *self, sl_lock_request *request) {
    named_instance *named = request->named;
    sl_lock_state state = request->state;
    request->state = SL_LOCK_NONE;
    request->instance = NULL;
    request->world = NULL;
    request->instance_id = 0;
    if (state == SL_LOCK_HELD) {
        named->holders--;
        named->last_used_ms = named->lifetime.idle_ms ? sl_now_ms() : 0;
    } else if (state == SL_LOCK_WAITING) {
        TAILQ_REMOVE(&named->queue, request, in_queue);
    } else {
        return;
    }
    for (sl_lock_request *next; (next = TAILQ_FIRST(&named->queue)) && admits(named, next);) {
        TAILQ_REMOVE(&named->queue, next, in_queue);
        grant(named, next);
        next->waker.wake(next->waker.context);
    }
    discard_if_unused(self, named);
}

static bool may_change(const named_instance *named, const sl_credential *credential) {
    return !credential || credential->access == SL_ACCESS_ADMINISTER ||
           sl_identities_share_owner(named->owner, credential->identity);
}

sl_status sl_instances_lock(sl_instances *instances, const char *name, bool writes,
                            sl_lock_request *request, bool *held, sl_error *error) {
    shard *self = request->shard = shard_of(instances, name);
    lock(self);
    size_t position = 0;
    named_instance *named = request->state == SL_LOCK_NONE ? find(self, name, &position) : NULL;
    bool is_denied = named && writes && !may_change(named, request->credential);
    if (named && !is_denied) {
        request_lock(named, writes, request);
    }
    sl_lock_state state = request->state;
    unlock(self);
    *held = state == SL_LOCK_HELD;
    if (is_denied) {
        return SL_FAIL(
            error, SL_DENIED,
            "instance '%.200s' belongs to another token; tokens share instances if their "
            "lines have the same owner=NAME",
            name);
    }
    if (state == SL_LOCK_NONE || state == SL_LOCK_REFUSED) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no instance '%.200s'", name);
    }
    return SL_OK;
}

void sl_instances_unlock(sl_lock_request *request) {
    if (request->shard) {
        lock(request->shard);
        release(request->shard, request);
        unlock(request->shard);
    }
}

static void end_all_due(sl_instances *instances, const sl_lock_request *maker) {
    named_instance *unused = NULL;
    for (shard *each = instances->shards; each < instances->shards + SHARDS; each++) {
        lock(each);
        each->unused = unused; /* One list gathers those of every shard. */
        end_due(each, maker);
        unused = unlock_without_freeing(each);
    }
    free_unused(instances, unused);
}

void sl_instances_leave(sl_instances *instances, sl_lock_request *request) {
    sl_instances_unlock(request);
    if (request->has_created) {
        end_all_due(instances, request);
    }
}

/* The table. */

sl_instances *sl_instances_create(const sl_limits *limits) {
    sl_instances *instances = sl_allocate_lines(sizeof *instances);
    if (instances) {
        instances->freeing.run = run_freeing;
        instances->limits = limits;
        for (size_t i = 0; i < SHARDS; i++) {
            instances->shards[i] = (shard){PTHREAD_MUTEX_INITIALIZER, .all = instances};
        }
    }
    return instances;
}

void sl_instances_set_threads(sl_instances *instances, sl_thread_pool *threads) {
    instances->threads = threads;
}

void sl_instances_destroy(sl_instances *instances) {
    for (size_t i = 0; instances && i < SHARDS; i++) {
        shard *each = &instances->shards[i];
        for (size_t position = 0; position < each->table.count; position++) {
            free_named(each->table.items[position]);
        }
        free(each->table.items);
    }
    free(instances);
}

static sl_status insert(shard *self, named_instance *named, sl_lock_request *request,
                        sl_error *error) {
    size_t position = 0;
    if (find(self, named->name, &position)) {
        return SL_FAIL(error, SL_INVALID, "there is already an instance '%s'", named->name);
    }
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (!SL_RESERVE(self->table, self->table.count + 1)) {
        return SL_FAIL_MEMORY(error);
    }
    size_t most = self->all->limits->instances;
    for (size_t count = self->all->count;
         count >= most || !atomic_compare_exchange_weak(&self->all->count, &count, count + 1);) {
        if (count >= most) {
            return SL_FAIL(error, SL_LIMIT, "the daemon is at its limit on instances, %zu", most);
        }
    }
    named_instance **slot = &self->table.items[position];
    memmove(slot + 1, slot, (self->table.count++ - position) * sizeof(named_instance *));
    *slot = named;
    self->all->bytes += named->census.bytes;
    request->has_created = true;
    request_lock(named, true, request);
    return SL_OK;
}

sl_status sl_instances_add(sl_instances *instances, const char *name, sl_served_world *world,
                           sl_lifetime lifetime, sl_lock_request *request, sl_error *error) {
    const sl_limits *limits = instances->limits;
    SL_TRY(sl_name_check("instance", name, limits, error));
    if (lifetime.idle_ms && !lifetime.lasting) {
        return SL_FAIL(error, SL_INVALID, "idle_ms is for a lasting instance");
    }
    size_t name_bytes = strlen(name) + 1;
    named_instance *named = calloc(1, sizeof *named + name_bytes);
    if (!named) {
        return SL_FAIL_MEMORY(error);
    }
    memcpy(named->name, name, name_bytes);
    named->world = sl_served_world_retain(world);
    while (named->id == 0 && getrandom(&named->id, sizeof named->id, 0) > 0) {
    }
    named->lifetime = lifetime;
    named->maker = lifetime.lasting ? NULL : request;
    named->owner = request->credential ? request->credential->identity : NULL;
    TAILQ_INIT(&named->queue);
    sl_instance_limits own = {.movers = limits->movers, .viewers = limits->viewers};
    sl_status status = sl_instance_create(world->world, &own, &named->instance, error);
    if (status == SL_OK) {
        named->census = sl_instance_count(named->instance);
        request->shard = shard_of(instances, name);
        lock(request->shard);
        status = insert(request->shard, named, request, error);
        unlock(request->shard);
    }
    if (status != SL_OK) {
        free_named(named);
    }
    return status;
}

sl_status sl_instances_check_order(sl_lock_request *request, uint64_t client_id,
                                   uint64_t connection_number, sl_error *error) {
    named_instance *named = request->named;
    reconnected_client *clients = named->clients.items;
    for (size_t i = 0; i < named->clients.count; i++) {
        if (clients[i].id != client_id) {
            continue;
        }
        if (connection_number < clients[i].connection_number) {
            return SL_FAIL(error, SL_INVALID,
                           "a later connection of this client has changed instance '%.200s'",
                           named->name);
        }
        clients[i].connection_number = connection_number;
        return SL_OK;
    }
    if (client_id == 0 || connection_number == 0) {
        return SL_OK;
    }
    if (named->clients.count == MOST_RECONNECTED_CLIENTS) {
        memmove(clients, clients + 1, --named->clients.count * sizeof *clients);
    }
    reconnected_client added = {client_id, connection_number};
    return SL_PUSH(named->clients, added) ? SL_OK : SL_FAIL_MEMORY(error);
}

void sl_instances_drop(sl_lock_request *request) {
    shard *self = request->shard;
    lock(self);
    size_t position = 0;
    /* Its maker may have left meanwhile, and another instance may have taken the name. */
    if (find(self, request->named->name, &position) == request->named) {
        end_at(self, position);
    }
    request->instance = NULL;
    unlock(self);
}

void sl_instances_recount(sl_lock_request *request) {
    shard *self = request->shard;
    sl_instance_census census = sl_instance_count(request->instance);
    lock(self);
    /* Most ticks leave the size as it was, and then write nothing that all threads share. */
    if (census.bytes != request->named->census.bytes) {
        self->all->bytes += census.bytes - request->named->census.bytes;
    }
    request->named->census = census;
    unlock(self);
}

sl_status sl_instances_check_room(sl_instances *instances, sl_error *error) {
    if (sl_instances_total(instances).bytes >= instances->limits->instance_bytes) {
        return SL_FAIL(error, SL_LIMIT, "the daemon is at its limit on instance memory, %zu bytes",
                       instances->limits->instance_bytes);
    }
    return SL_OK;
}

sl_instance_totals sl_instances_total(sl_instances *instances) {
    return (sl_instance_totals){instances->count, instances->bytes};
}

void sl_instances_sweep(sl_instances *instances) {
    end_all_due(instances, NULL);
}

/* Listing. */

static sl_instance_summary summarize(const named_instance *named, sl_arena *arena) {
    return (sl_instance_summary){
        .name = sl_arena_copy_text(arena, named->name, strlen(named->name)),
        .world = sl_arena_copy_text(arena, named->world->name, strlen(named->world->name)),
        .world_hash = sl_world_describe(named->world->world)->hash,
        .lifetime = named->lifetime,
        .shut_door_count = named->census.shut_doors,
        .mover_count = named->census.movers,
        .viewer_count = named->census.viewers,
        .memory_bytes = named->census.bytes,
    };
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const sl_instance_summary *)a)->name, ((const sl_instance_summary *)b)->name);
}

sl_status sl_instances_list(sl_instances *instances, sl_arena *arena, sl_instances_result *result,
                            sl_error *error) {
    SL_ARRAY(sl_instance_summary) found = {0};
    bool is_whole = true;
    for (shard *each = instances->shards; each < instances->shards + SHARDS; each++) {
        lock(each);
        end_due(each, NULL);
        for (size_t i = 0; is_whole && i < each->table.count; i++) {
            is_whole = SL_PUSH(found, summarize(each->table.items[i], arena));
        }
        unlock(each);
    }
    sl_instance_summary *rows = sl_arena_allocate(arena, found.count, sizeof *rows);
    is_whole &= rows && !arena->over_limit && !arena->out_of_memory;
    if (is_whole && found.count > 0) {
        memcpy(rows, found.items, found.count * sizeof *rows);
        qsort(rows, found.count, sizeof *rows, by_name);
    }
    free(found.items);
    *result = (sl_instances_result){rows, found.count};
    return is_whole ? SL_OK : SL_FAIL_MEMORY(error);
}
