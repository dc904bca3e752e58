#include "memory.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    WORTH_TRIMMING_BYTES = 1 << 20
};

uint64_t sl_resident_bytes(void) {
    char sizes[64] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    const char *second = file && fgets(sizes, sizeof sizes, file) ? strchr(sizes, ' ') : NULL;
    if (file) {
        fclose(file);
    }
    return second ? strtoull(second, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

/* What is resident beyond what worlds, instances and connections hold. */
static int64_t unused_bytes(const sl_host *host) {
    uint64_t held = sl_registry_bytes(host->registry) + sl_instances_total(host->instances).bytes +
                    host->metrics->buffered_bytes;
    return (int64_t)sl_resident_bytes() - (int64_t)held;
}

/* glibc keeps freed pages that lie below one in use, until it is told to trim. */
void sl_trim_memory(sl_trimmer *trimmer, const sl_host *host) {
    int64_t unused = unused_bytes(host);
    bool has_grown = unused > trimmer->least_unused_bytes + WORTH_TRIMMING_BYTES;
    if (has_grown || trimmer->is_due) {
        malloc_trim(0);
        trimmer->least_unused_bytes = unused_bytes(host);
    } else if (unused < trimmer->least_unused_bytes) {
        trimmer->least_unused_bytes = unused;
    }
    /* Another thread may be in the middle of freeing, so one more trim follows. */
    trimmer->is_due = has_grown;
}
