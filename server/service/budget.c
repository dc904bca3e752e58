#include "budget.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    /* What connections hold without asking comes to a quarter of the limit, or this much each. */
    LEAST_ALLOWED_BYTES = 1 << 10,
    ALLOWED_PARTS = 4,
    SMALL_PARTS = 32, /* A small request wants at most this part of the limit. */
};

struct sl_budget {
    const sl_limits *limits;
    sl_metrics *metrics;
    atomic_size_t unread_bytes;

    pthread_mutex_t lock; /* Guards changes to the rest. */
    TAILQ_HEAD(, sl_budget_account) queue;
    TAILQ_HEAD(, sl_budget_account) small; /* Those of the queue that are. */
    const sl_budget_account *overtaker;    /* Granted out of turn. Its bytes are not promised. */
    atomic_size_t waiting_count;
    size_t promised_bytes;
};

sl_budget *sl_budget_create(const sl_limits *limits, sl_metrics *metrics) {
    sl_budget *budget = malloc(sizeof *budget);
    if (budget) {
        *budget = (sl_budget){limits, metrics, .lock = PTHREAD_MUTEX_INITIALIZER};
        TAILQ_INIT(&budget->queue);
        TAILQ_INIT(&budget->small);
    }
    return budget;
}

void sl_budget_destroy(sl_budget *budget) {
    free(budget);
}

bool sl_budget_is_awaited(const sl_budget *budget) {
    return budget->waiting_count > 0;
}

bool sl_budget_allows(const sl_budget *budget, size_t bytes) {
    size_t limit_bytes = budget->limits->buffered_bytes;
    return bytes <= LEAST_ALLOWED_BYTES ||
           (budget->metrics->buffered_bytes <= limit_bytes && !sl_budget_is_awaited(budget)) ||
           bytes <= limit_bytes / ALLOWED_PARTS / (budget->metrics->connections + 1);
}

/* Replies that are being read will make room by themselves, so the limit is not passed for them. */
static bool has_room(const sl_budget *self, size_t bytes) {
    size_t limit_bytes = self->limits->buffered_bytes;
    return self->metrics->buffered_bytes + self->promised_bytes + bytes <= limit_bytes ||
           (self->promised_bytes == 0 && self->unread_bytes <= limit_bytes / 2);
}

static bool is_small(const sl_budget *self, const sl_budget_account *account) {
    return account->wanted_bytes <= self->limits->buffered_bytes / SMALL_PARTS;
}

static void dequeue(sl_budget *self, sl_budget_account *account) {
    TAILQ_REMOVE(&self->queue, account, in_queue);
    if (is_small(self, account)) {
        TAILQ_REMOVE(&self->small, account, in_small);
    }
    self->waiting_count--;
}

static void let_in(sl_budget *self, sl_budget_account *account) {
    dequeue(self, account);
    account->is_granted = true;
    account->waker.wake(account->waker.context);
}

static void grant(sl_budget *self) {
    for (sl_budget_account *first;
         (first = TAILQ_FIRST(&self->queue)) && has_room(self, first->wanted_bytes);) {
        self->promised_bytes += first->wanted_bytes;
        let_in(self, first);
    }
    sl_budget_account *small = TAILQ_FIRST(&self->small);
    if (small && small != TAILQ_FIRST(&self->queue) && !self->overtaker &&
        self->unread_bytes <= self->limits->buffered_bytes / 2) {
        self->overtaker = small;
        let_in(self, small);
    }
}

void sl_budget_count(sl_budget *budget, sl_budget_account *account, size_t held_bytes,
                     size_t unread_bytes) {
    if (held_bytes == account->held_bytes && unread_bytes == account->unread_bytes) {
        return;
    }
    bool has_fallen = held_bytes < account->held_bytes || unread_bytes < account->unread_bytes;
    budget->metrics->buffered_bytes += held_bytes - account->held_bytes;
    if (unread_bytes != account->unread_bytes) {
        budget->unread_bytes += unread_bytes - account->unread_bytes;
    }
    account->held_bytes = held_bytes;
    account->unread_bytes = unread_bytes;
    if (has_fallen && sl_budget_is_awaited(budget)) {
        pthread_mutex_lock(&budget->lock);
        grant(budget);
        pthread_mutex_unlock(&budget->lock);
    }
}

void sl_budget_ask(sl_budget *budget, sl_budget_account *account, size_t bytes) {
    pthread_mutex_lock(&budget->lock);
    account->wanted_bytes = bytes + 1;
    TAILQ_INSERT_TAIL(&budget->queue, account, in_queue);
    if (is_small(budget, account)) {
        TAILQ_INSERT_TAIL(&budget->small, account, in_small);
    }
    budget->waiting_count++;
    budget->metrics->pauses++;
    grant(budget);
    pthread_mutex_unlock(&budget->lock);
}

void sl_budget_return(sl_budget *budget, sl_budget_account *account) {
    if (account->wanted_bytes == 0) {
        return;
    }
    pthread_mutex_lock(&budget->lock);
    if (account == budget->overtaker) {
        budget->overtaker = NULL;
    } else if (account->is_granted) {
        budget->promised_bytes -= account->wanted_bytes;
    } else {
        dequeue(budget, account);
    }
    account->wanted_bytes = 0;
    account->is_granted = false;
    grant(budget);
    pthread_mutex_unlock(&budget->lock);
}
