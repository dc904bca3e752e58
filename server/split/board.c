#include "board.h"

#include "array.h"
#include "clock.h"
#include "fail.h"
#include "split/cuts.h"
#include "split/pieces.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    /* Waking a thread takes tens of microseconds, so less work than this is not worth sharing. */
    WORTH_HELP_NS = 200000,
    /* Items that have been cheap so far may not stay so. They are never taken to be more than this
     * many times cheaper than the guess. */
    MOST_DISCOUNT = 4,
    WAVE_ITEMS = 64, /* Kernels work in groups, so longer slices are multiples of this. */
};

struct sl_split {
    sl_board *board;
    const sl_call *call;
    const sl_wire_operation *operation;
    const sl_cutter *cutter;
    size_t total;
    atomic_size_t result_bytes;

    /* Under the board's lock. */
    TAILQ_ENTRY(sl_split) in_board;
    bool open; /* It has items that nobody has taken, and is in the board's list. */
    bool awaited;
    size_t taken_count;
    size_t running_count;
    size_t item_ns;
    SL_ARRAY(sl_piece *) pieces; /* In the order of their items. NULL until answered. */
    size_t counted_items;
    uint64_t steps;
    sl_error failure;
};

struct sl_board {
    pthread_mutex_t lock;
    pthread_cond_t slice_ended;
    TAILQ_HEAD(, sl_split) open; /* Oldest first. */
    LIST_HEAD(, sl_helper) helpers;
};

typedef struct slice {
    sl_cut cut;
    size_t number;
    sl_piece *piece;
    size_t counted_items;
    uint64_t steps;
    uint64_t duration_ns;
    sl_error failure;
} slice;

sl_board *sl_board_create(void) {
    sl_board *board = calloc(1, sizeof *board);
    if (board) {
        pthread_mutex_init(&board->lock, NULL);
        pthread_cond_init(&board->slice_ended, NULL);
        TAILQ_INIT(&board->open);
    }
    return board;
}

void sl_board_destroy(sl_board *board) {
    if (board) {
        pthread_cond_destroy(&board->slice_ended);
        pthread_mutex_destroy(&board->lock);
        free(board);
    }
}

void sl_board_add_helper(sl_helper *helper) {
    sl_board *board = helper->hand->host->board;
    pthread_mutex_lock(&board->lock);
    LIST_INSERT_HEAD(&board->helpers, helper, in_board);
    pthread_mutex_unlock(&board->lock);
}

void sl_board_remove_helper(sl_helper *helper) {
    sl_board *board = helper->hand->host->board;
    pthread_mutex_lock(&board->lock);
    LIST_REMOVE(helper, in_board);
    pthread_mutex_unlock(&board->lock);
}

/* Slices. */

static sl_status keep_piece(void *context, const ProtobufCMessage *result, sl_error *error) {
    slice *self = context;
    self->piece = sl_piece_create(result);
    return self->piece ? SL_OK : SL_FAIL_MEMORY(error);
}

static sl_status answer_slice(const sl_split *split, sl_hand *hand, slice *self) {
    unsigned kind = split->operation->kind_case;
    sl_wire_operation operation = SIGHTLINE__V1__OPERATION__INIT;
    void *query = split->cutter->cut(sl_message_member(&split->operation->base, kind), &self->cut);
    if (self->cut.failed) {
        return hand->result_arena.out_of_memory ? SL_FAIL_MEMORY(&self->failure)
                                                : SL_FAIL(&self->failure, SL_INVALID, "unfit");
    }
    sl_message_set_member(&operation.base, kind, query);
    sl_call call = {
        .host = hand->host,
        .request = split->call->request,
        .world = split->call->world,
        .items_left = split->call->items_left,
        .reply = &(sl_reply){.take_result = keep_piece, .taker = self},
        .scratch = hand->scratch,
        .arena = &hand->result_arena,
    };
    SL_TRY(sl_operation_answer(&call, &operation, &self->failure));
    self->counted_items = split->call->items_left - call.items_left;
    return SL_OK;
}

static void close_split(sl_split *split) {
    if (split->open) {
        split->open = false;
        TAILQ_REMOVE(&split->board->open, split, in_board);
    }
}

static bool take_slice(sl_split *split, uint64_t slice_ns, slice *self) {
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (!SL_PUSH(split->pieces, NULL)) {
        (void)SL_FAIL_MEMORY(&split->failure);
        close_split(split);
        return false;
    }
    size_t count = 1 + slice_ns / split->item_ns;
    count -= count > WAVE_ITEMS ? count % WAVE_ITEMS : 0;
    size_t left = split->total - split->taken_count;
    if (count >= left) {
        count = left;
        close_split(split);
    }
    self->cut = (sl_cut){.total = split->total, .first = split->taken_count, .count = count};
    self->number = split->pieces.count - 1;
    split->taken_count += count;
    split->running_count++;
    return true;
}

static void hand_in(sl_split *split, const slice *self) {
    const sl_limits *limits = split->call->host->limits;
    split->pieces.items[self->number] = self->piece;
    split->result_bytes += self->piece ? sl_piece_bytes(self->piece) : 0;
    split->counted_items += self->counted_items;
    split->steps += self->steps;
    size_t measured_ns = (split->item_ns + self->duration_ns / self->cut.count) / 2;
    size_t least_ns = split->cutter->item_ns / MOST_DISCOUNT;
    split->item_ns = measured_ns > least_ns ? measured_ns : least_ns;

    sl_error *first_failure = split->failure.status == SL_OK ? &split->failure : NULL;
    if (self->failure.status != SL_OK) {
        sl_error_set(first_failure, self->failure.status, "%s", self->failure.message);
    } else if (!split->cutter->finish && split->result_bytes > limits->reply_bytes) {
        sl_reply_refuse_size(limits->reply_bytes, first_failure);
    } else if (split->open) {
        sl_call_check_work(split->call, split->steps, first_failure);
    }
    if (split->failure.status != SL_OK) {
        close_split(split);
    }
    if (--split->running_count == 0) {
        pthread_cond_broadcast(&split->board->slice_ended);
        if (split->awaited) {
            split->call->waker.wake(split->call->waker.context);
        }
    }
}

/* Called under the lock, which it gives up while it works. */
static void work_on_slice(sl_split *split, sl_hand *hand, uint64_t slice_ns) {
    slice self = {0};
    if (!take_slice(split, slice_ns, &self)) {
        return;
    }
    pthread_mutex_unlock(&split->board->lock);
    self.cut.arena = &hand->result_arena;
    uint64_t steps_before = sl_scratch_steps(hand->scratch);
    uint64_t start_ns = sl_now_ns();
    self.failure.status = answer_slice(split, hand, &self);
    self.duration_ns = sl_now_ns() - start_ns;
    self.steps = sl_scratch_steps(hand->scratch) - steps_before;
    sl_arena_recycle(&hand->result_arena);
    sl_count(&hand->counters->slices, 1);
    pthread_mutex_lock(&split->board->lock);
    hand_in(split, &self);
}

bool sl_board_help(sl_hand *hand, uint64_t slice_ns) {
    sl_board *board = hand->host->board;
    pthread_mutex_lock(&board->lock);
    sl_split *split = TAILQ_FIRST(&board->open);
    if (split) {
        sl_count(&hand->counters->helped_slices, 1);
        work_on_slice(split, hand, slice_ns);
    }
    pthread_mutex_unlock(&board->lock);
    return split != NULL;
}

/* Splits. */

static void post(sl_split *split, const sl_hand *own_hand) {
    sl_board *board = split->board;
    size_t wanted_helpers = split->total * split->item_ns / WORTH_HELP_NS;
    pthread_mutex_lock(&board->lock);
    TAILQ_INSERT_TAIL(&board->open, split, in_board);
    for (sl_helper *each = LIST_FIRST(&board->helpers); each && wanted_helpers > 0;
         each = LIST_NEXT(each, in_board)) {
        if (each->hand != own_hand) {
            each->waker.wake(each->waker.context);
            wanted_helpers--;
        }
    }
    pthread_mutex_unlock(&board->lock);
}

sl_split *sl_split_begin(const sl_hand *hand, const sl_call *call,
                         const sl_wire_operation *operation, uint64_t slice_ns) {
    size_t total = 0;
    const sl_cutter *cutter = sl_cutter_find(operation, &total);
    /* One that will be refused takes no time. */
    if (!cutter || total * cutter->item_ns / 2 <= slice_ns || total > call->items_left ||
        !call->world || sl_message_check(&operation->base, NULL) != SL_OK) {
        return NULL;
    }
    sl_split *split = malloc(sizeof *split);
    if (split) {
        *split = (sl_split){hand->host->board,         call, operation, cutter, total, .open = true,
                            .item_ns = cutter->item_ns};
        post(split, hand);
    }
    return split;
}

sl_split_state sl_split_work(sl_split *split, sl_hand *hand, uint64_t slice_ns) {
    pthread_mutex_lock(&split->board->lock);
    if (split->open) {
        work_on_slice(split, hand, slice_ns);
    }
    sl_status status = split->failure.status;
    bool is_faulty = status != SL_OK && status != SL_LIMIT && status != SL_NO_MEMORY;
    sl_split_state state = split->open                ? SL_SPLIT_GOING
                           : split->running_count > 0 ? SL_SPLIT_WAITING
                           : is_faulty                ? SL_SPLIT_UNFIT
                                                      : SL_SPLIT_DONE;
    split->awaited = state == SL_SPLIT_WAITING;
    pthread_mutex_unlock(&split->board->lock);
    return state;
}

sl_status sl_split_finish(sl_split *split, sl_call *call, sl_error *error) {
    call->items_left -=
        split->counted_items < call->items_left ? split->counted_items : call->items_left;
    call->steps += split->steps;
    if (split->failure.status != SL_OK) {
        return SL_FAIL(error, split->failure.status, "%s", split->failure.message);
    }
    unsigned kind = split->operation->kind_case;
    const void *query = sl_message_member(&split->operation->base, kind);
    ProtobufCMessage *result =
        sl_pieces_join(split->pieces.items, split->pieces.count, call->arena);
    if (!result || (split->cutter->finish && !split->cutter->finish(query, result, call->arena))) {
        if (call->arena->over_limit) {
            return sl_reply_refuse_size(call->host->limits->reply_bytes, error);
        }
        return SL_FAIL_MEMORY(error);
    }
    return sl_reply_add_result(call->reply, kind, result, error);
}

size_t sl_split_bytes(const sl_split *split) {
    return split->result_bytes;
}

void sl_split_destroy(sl_split *split) {
    if (!split) {
        return;
    }
    pthread_mutex_lock(&split->board->lock);
    close_split(split);
    split->awaited = false;
    while (split->running_count > 0) {
        pthread_cond_wait(&split->board->slice_ended, &split->board->lock);
    }
    pthread_mutex_unlock(&split->board->lock);
    for (size_t i = 0; i < split->pieces.count; i++) {
        free(split->pieces.items[i]);
    }
    free(split->pieces.items);
    free(split);
}
