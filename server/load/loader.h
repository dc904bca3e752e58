/* Loading the worlds that the command line names, and the thread that loads them anew. */
#ifndef SL_LOADER_H
#define SL_LOADER_H

#include "reader/records.h"
#include "service/host.h"

#include <semaphore.h>

typedef struct sl_loader sl_loader;

/* NULL when memory ran out. The host must outlive it. With `watch`, it looks for changes by itself,
 * and loads no file that is still being written. */
sl_loader *sl_loader_create(const sl_host *host, sl_file_options options, size_t core_count,
                            bool watch);

/* Reads [NAME=]FILE, builds its world, serves it and logs that. The argument must outlive the
 * loader. */
sl_status sl_loader_add(sl_loader *loader, const char *argument, sl_error *error);

/* Starts the thread. Whenever the semaphore is posted, which a signal handler may do, it reloads
 * the tokens and the worlds whose files have changed. */
sl_status sl_loader_start(sl_loader *loader, sem_t *requests, sl_error *error);

/* Accepts NULL. Ends any read, but waits for a build that has begun. */
void sl_loader_destroy(sl_loader *loader);

#endif
