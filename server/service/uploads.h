/* Uploads: scenes that arrive in slices, and the thread that builds them into worlds. */
#ifndef SL_UPLOADS_H
#define SL_UPLOADS_H

#include "layout.h"
#include "service/registry.h"
#include "service/waker.h"

typedef struct sl_uploads sl_uploads;

/* One connection's upload. */
typedef struct sl_upload sl_upload;

/* Starts the thread. The registry and the limits must outlive it. */
sl_status sl_uploads_create(sl_registry *registry, const sl_limits *limits, sl_uploads **uploads,
                            sl_error *error);

/* Until then, a build has one thread. */
void sl_uploads_set_cores(sl_uploads *uploads, size_t core_count);

/* Accepts NULL. Every upload must have been ended. Waits for a build that has begun. */
void sl_uploads_destroy(sl_uploads *uploads);

typedef struct sl_upload_progress {
    bool building; /* Call again with the same slice once the waker has been called. */
    uint64_t hash; /* Not 0 once the world is served. */
} sl_upload_progress;

/* Takes a slice for the named world. `*upload` is the connection's: NULL at first, and again after
 * the last slice or a failure. */
sl_status sl_uploads_receive(sl_uploads *uploads, sl_upload **upload, const char *name,
                             const sl_upload_slice *slice, sl_waker waker,
                             sl_upload_progress *progress, sl_error *error);

/* Abandons the upload, if there is one. Its waker is not called after this. */
void sl_uploads_end(sl_uploads *uploads, sl_upload **upload);

#endif
