/* A hint to the kernel's scheduler, which needs no privilege and can be taken back. */
#ifndef SL_TIME_SLICE_H
#define SL_TIME_SLICE_H

#include <stdbool.h>

/* For the calling thread. From Linux 6.12, one with a short slice preempts others when it wakes,
 * and gets no more time in all. Older kernels ignore it. */
void sl_use_short_time_slice(bool is_short);

#endif
