#include "command.h"
#include "fail.h"

#include <math.h>
#include <string.h>

#define PREFIX "sightline_"

static const sl_option options[] = {
    {"all", .help = "Also show histogram buckets, and operations and errors that never came."},
    {0},
};

static bool is_detail(const char *name, double value) {
    return strstr(name, "_bucket{") || (value == 0 && strchr(name, '{'));
}

static sl_status run_stats(cli_run *run, sl_error *error) {
    size_t index = sl_batch_add_stats(cli_new_request(run));
    sl_stats_result result;
    SL_TRY(cli_ask(run, error));
    SL_TRY(sl_batch_get_stats(run->batch, index, &result, error));

    cli_table *table = &run->table;
    cli_table_columns(table, "name,value");
    for (size_t i = 0; i < result.count; i++) {
        const char *name = result.names[i];
        double value = result.values[i];
        if (is_detail(name, value) && !cli_has(&run->arguments, "all")) {
            continue;
        }
        cli_put_text(table, name + (strncmp(name, PREFIX, strlen(PREFIX)) ? 0 : strlen(PREFIX)));
        if (value == floor(value) && fabs(value) < (double)INT64_MAX) {
            cli_put_integer(table, (int64_t)value);
        } else {
            cli_put_floats(table, &(float){(float)value}, 1);
        }
    }
    return SL_OK;
}

const cli_command cli_stats = {
    .name = "stats",
    .operands = CLI_NO_OPERANDS,
    .summary = "What the daemon holds, and what it has done since it started.",
    .details = "These are its Prometheus metrics, without the prefix " PREFIX ".",
    .example = "sightline stats",
    .options = {options},
    .run = run_stats,
};
