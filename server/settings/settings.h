/* The daemon's command line. */
#ifndef SL_SETTINGS_H
#define SL_SETTINGS_H

#include "address.h"
#include "ops/log.h"
#include "reader/records.h"
#include "service/limits.h"

typedef enum sl_action {
    SL_SERVE,
    SL_CHECK,
    SL_SHOW_HELP,
    SL_SHOW_VERSION,
} sl_action;

typedef struct sl_settings {
    sl_action action;
    char **files;
    size_t file_count;
    sl_file_options file_options;
    bool watch;

    sl_addresses listen;
    sl_addresses metrics; /* None, or the first counts. */
    size_t thread_count;  /* Of network threads, and of compute threads. */
    const char *token_file;
    bool insecure;

    sl_log_level log_level;
    bool log_json;
    sl_limits limits;
} sl_settings;

sl_status sl_settings_parse(int count, char **arguments, sl_settings *settings, sl_error *error);

void sl_settings_print_help(void);

#endif
