#include "host.h"

#include "compute/job_queue.h"
#include "fail.h"

sl_status sl_host_open(sl_host *host, const sl_limits *limits, sl_error *error) {
    *host = (sl_host){
        .limits = limits,
        .registry = sl_registry_create(limits),
        .instances = sl_instances_create(limits),
        .metrics = sl_metrics_create(),
    };
    if (!host->registry || !host->instances || !host->metrics) {
        return SL_FAIL_MEMORY(error);
    }
    return sl_uploads_create(host->registry, limits, &host->uploads, error);
}

void sl_host_close(sl_host *host) {
    sl_job_queue_destroy(host->jobs);
    sl_uploads_destroy(host->uploads);
    sl_instances_destroy(host->instances);
    sl_registry_destroy(host->registry);
    sl_metrics_destroy(host->metrics);
    sl_tokens_destroy(host->tokens);
    *host = (sl_host){0};
}
