#include "time_slice.h"

#include <linux/sched.h>
#include <linux/sched/types.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SHORTEST_SLICE_NS = 100000
};

/* The policy and the niceness that the operator chose are kept. */
void sl_use_short_time_slice(bool is_short) {
    struct sched_attr attributes = {0};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0 &&
        attributes.sched_policy == SCHED_NORMAL) {
        attributes.sched_runtime = is_short ? SHORTEST_SLICE_NS : 0;
        syscall(SYS_sched_setattr, 0, &attributes, 0);
    }
}
