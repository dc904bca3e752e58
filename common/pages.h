/* Advice to the system about large blocks of memory. */
#ifndef SL_PAGES_H
#define SL_PAGES_H

#include <stddef.h>

/* Call before the block is filled. Huge pages are quicker to get, and quicker to read at random. */
void sl_prefer_huge_pages(void *block, size_t bytes);

#endif
