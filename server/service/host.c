#include "host.h"

#include "fail.h"

sl_status sl_host_open(sl_host *host, const sl_limits *limits, sl_error *error) {
    *host = (sl_host){limits, sl_registry_create(limits), sl_instances_create(limits), NULL};
    if (!host->registry || !host->instances) {
        return SL_FAIL_MEMORY(error);
    }
    return sl_uploads_create(host->registry, limits, &host->uploads, error);
}

void sl_host_close(sl_host *host) {
    sl_uploads_destroy(host->uploads);
    sl_instances_destroy(host->instances);
    sl_registry_destroy(host->registry);
    *host = (sl_host){0};
}
