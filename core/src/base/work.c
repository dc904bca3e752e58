#include "base/work.h"

#include <sched.h>

bool sl_work_check(sl_work *work) {
    if (work->checkpoint && !sl_work_is_stopped(work)) {
        sl_status status = work->checkpoint(work->checkpoint_context, &work->stop);
        work->stop.status = work->committed ? SL_OK : status;
    }
    if (sl_work_is_stopped(work)) {
        work->next_checkpoint = 0;
        return false;
    }
    work->next_checkpoint = work->checkpoint ? work->steps + work->interval : UINT64_MAX;
    return true;
}

bool sl_work_claim(sl_work *work, atomic_bool *is_claimed) {
    while (atomic_exchange(is_claimed, true)) {
        if (!sl_work_check(work)) {
            return false;
        }
        sched_yield();
    }
    return true;
}
