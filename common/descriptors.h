/* The process's limit on open files. */
#ifndef SL_DESCRIPTORS_H
#define SL_DESCRIPTORS_H

#include <sys/resource.h>

/* Raises it as far as the system allows, and returns it. */
static inline rlim_t sl_raise_descriptor_limit(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur;
}

#endif
