/* The process's resident memory, and giving freed memory back to the system. */
#ifndef SL_MEMORY_H
#define SL_MEMORY_H

#include "service/host.h"

uint64_t sl_resident_bytes(void);

/* Begin with zeros. */
typedef struct sl_trimmer {
    int64_t least_unused_bytes; /* Since the last trim. */
    bool is_due;
} sl_trimmer;

/* Call it now and then. It costs little unless much has been freed. */
void sl_trim_memory(sl_trimmer *trimmer, const sl_host *host);

#endif
