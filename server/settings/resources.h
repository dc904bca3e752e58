/* The memory and processors that this process may use, and the default limits that follow. */
#ifndef SL_RESOURCES_H
#define SL_RESOURCES_H

#include "service/limits.h"

/* By its affinity and its control groups' quotas, rounded up. */
size_t sl_usable_processors(void);

/* The least of the machine's memory, its control groups' limits and its resource limits. */
uint64_t sl_usable_memory_bytes(void);

/* The default limits, lowered where they would not fit together in that much memory. */
sl_limits sl_limits_for_memory(uint64_t memory_bytes);

#endif
