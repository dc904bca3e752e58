#include "command.h"
#include "fail.h"
#include "stopwatch.h"

static const sl_option options[] = {
    {"count", "N", .help = "Round trips to time. Default 1."},
    {0},
};

static sl_status run_ping(cli_run *run, sl_error *error) {
    size_t count = 1;
    SL_TRY(cli_count(&run->arguments, "count", &count, error));
    SL_TRY(cli_connect(run, error));
    cli_table_columns(&run->table, "ping,round_trip_us");
    for (size_t i = 0; i < count; i++) {
        cli_new_request(run);
        double start_us = cli_now_us();
        SL_TRY(sl_client_call(run->client, run->batch, run->timeout_ms, error));
        double end_us = cli_now_us();
        cli_put_integer(&run->table, (int64_t)i);
        cli_put_tenths(&run->table, end_us - start_us);
    }
    return SL_OK;
}

const cli_command cli_ping = {
    .name = "ping",
    .operands = CLI_OPTIONAL_WORLD,
    .summary = "Whether the daemon answers, and how soon.",
    .details = "The exit status is 0 if it does and, given a world, serves that.",
    .example = "sightline ping --count 3",
    .options = {options},
    .run = run_ping,
};
