/* The memory of requests and replies on their way, and the queue for it at the limit.
 *
 * While memory is short, a connection may hold a little without asking. For more it waits, in
 * order, until there is room for one whole request. Half-received frames could fill the budget and
 * never finish, so when nobody has been promised room, the first in the queue may pass the limit.
 * Each of those can take seconds to be found out, so one small request at a time may pass them too.
 * Any thread may call. */
#ifndef SL_BUDGET_H
#define SL_BUDGET_H

#include "ops/metrics.h"
#include "service/limits.h"
#include "service/waker.h"

#include <sys/queue.h>

typedef struct sl_budget sl_budget;

/* One connection's. Begin with zeros and a waker, and do not move it. */
typedef struct sl_budget_account {
    sl_waker waker; /* Called when its room is granted. */
    size_t held_bytes;
    size_t unread_bytes; /* Of those, the ones that wait for its client to read. */

    /* Private. */
    size_t wanted_bytes; /* 0 unless it waits or has been granted them. */
    atomic_bool is_granted;
    TAILQ_ENTRY(sl_budget_account) in_queue, in_small;
} sl_budget_account;

/* NULL when memory ran out. It counts in the metrics' `buffered_bytes`. */
sl_budget *sl_budget_create(const sl_limits *limits, sl_metrics *metrics);

/* Accepts NULL. */
void sl_budget_destroy(sl_budget *budget);

/* Whether a connection may hold that much without waiting. */
bool sl_budget_allows(const sl_budget *budget, size_t bytes);

bool sl_budget_is_awaited(const sl_budget *budget);

void sl_budget_count(sl_budget *budget, sl_budget_account *account, size_t held_bytes,
                     size_t unread_bytes);

/* Joins the queue. The account must have nothing asked for or granted. */
void sl_budget_ask(sl_budget *budget, sl_budget_account *account, size_t bytes);

static inline bool sl_budget_is_granted(const sl_budget_account *account) {
    return account->is_granted;
}

/* Gives up its room or its place in the queue, if it has either. Its waker is not called again. */
void sl_budget_return(sl_budget *budget, sl_budget_account *account);

#endif
