#include "base/spread.h"

#include "fail.h"

typedef struct shared_loop {
    const sl_scratch *caller;
    sl_items_function *function;
    void *context;
    sl_items items;
    atomic_bool has_failed;
    sl_error failure; /* Written by the thread that set that. */
} shared_loop;

static void run(void *loop, sl_scratch *scratch) {
    shared_loop *self = loop;
    if (scratch != self->caller) {
        sl_scratch_begin_call(scratch);
    }
    sl_error error;
    sl_status status = self->function(self->context, scratch, &self->items, &error);
    bool is_stopped = sl_work_is_stopped(&scratch->work);
    if ((status != SL_OK || is_stopped) && !atomic_exchange(&self->has_failed, true)) {
        self->failure = is_stopped ? scratch->work.stop : error;
        self->items.next = self->items.count;
    }
}

sl_status sl_spread(sl_scratch *scratch, size_t count, sl_items_function *function, void *context,
                    sl_error *error) {
    shared_loop self = {scratch, function, context, .items.count = count};
    if (scratch->spreader && count > 1) {
        scratch->spreader(scratch->spreader_context, run, &self);
    } else {
        run(&self, scratch);
    }
    return self.has_failed ? SL_FAIL(error, self.failure.status, "%s", self.failure.message)
                           : SL_OK;
}
