/* Reporting the metrics, to Prometheus and to the stats operation. Any thread may call these. */
#ifndef SL_STATS_H
#define SL_STATS_H

#include "service/host.h"

#include <stdio.h>

/* In Prometheus's text format. */
sl_status sl_stats_print(const sl_host *host, FILE *stream, sl_error *error);

/* The same series, each named as it is there. The result lives in the arena. */
sl_status sl_stats_list(const sl_host *host, sl_arena *arena, sl_stats_result *result,
                        sl_error *error);

#endif
