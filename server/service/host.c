#include "host.h"

#include "compute/thread_pool.h"
#include "fail.h"

sl_status sl_host_open(sl_host *host, const sl_limits *limits, sl_error *error) {
    *host = (sl_host){
        .limits = limits,
        .registry = sl_registry_create(limits),
        .instances = sl_instances_create(limits),
        .metrics = sl_metrics_create(),
    };
    host->budget = sl_budget_create(limits, host->metrics);
    if (!host->registry || !host->instances || !host->metrics || !host->budget) {
        return SL_FAIL_MEMORY(error);
    }
    return sl_uploads_create(host->registry, limits, &host->uploads, error);
}

sl_status sl_host_start_threads(sl_host *host, size_t core_count, sl_error *error) {
    SL_TRY(sl_thread_pool_create(host, core_count, &host->threads, error));
    sl_uploads_set_cores(host->uploads, core_count);
    sl_instances_set_threads(host->instances, host->threads);
    return SL_OK;
}

void sl_host_close(sl_host *host) {
    sl_thread_pool_destroy(host->threads);
    sl_budget_destroy(host->budget);
    sl_uploads_destroy(host->uploads);
    sl_instances_destroy(host->instances);
    sl_registry_destroy(host->registry);
    sl_metrics_destroy(host->metrics);
    sl_tokens_destroy(host->tokens);
    *host = (sl_host){0};
}
