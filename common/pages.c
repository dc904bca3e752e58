#include "pages.h"

#include <stdint.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20
};

void sl_prefer_huge_pages(void *block, size_t bytes) {
    size_t skipped = -(uintptr_t)block % HUGE_PAGE_BYTES;
    if (block && bytes >= skipped + HUGE_PAGE_BYTES) {
        madvise((char *)block + skipped, (bytes - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
                MADV_HUGEPAGE);
    }
}
