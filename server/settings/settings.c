#include "settings.h"

#include "fail.h"
#include "net/server.h"
#include "options.h"
#include "settings/limit_flags.h"
#include "settings/resources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    HELP_COLUMN = 23
};

typedef enum flag_id {
    LISTEN_FLAG,
    THREADS_FLAG,
    ENGINE_FLAG,
    UP_FLAG,
    WINDING_FLAG,
    TOLERANCE_FLAG,
    WATCH_FLAG,
    TOKEN_FILE_FLAG,
    INSECURE_FLAG,
    METRICS_FLAG,
    LOG_LEVEL_FLAG,
    LOG_FORMAT_FLAG,
    CHECK_FLAG,
    HELP_FLAG,
    VERSION_FLAG,
    FLAG_COUNT,
} flag_id;

static const sl_option options[FLAG_COUNT + 1] = {
    [LISTEN_FLAG] = {"listen", "ADDRESS",
                     .help = "HOST:PORT or unix:PATH. May be repeated. Port 0 takes a free one.\n"
                             "Default " SL_DEFAULT_ADDRESS "."},
    [THREADS_FLAG] = {"threads", "N", .help = "Default: one for each processor that it may use."},
    [ENGINE_FLAG] = {"engine", "unity|unreal|godot",
                     .help =
                         "Serve mesh files in the coordinates of the engine that exported them."},
    [UP_FLAG] = {"up", "y|z", .help = "The up axis. Default: each format's own."},
    [WINDING_FLAG] = {"winding", "ccw|cw",
                      .help = "The order of a face's corners from the front, in mesh files.\n"
                              "Default ccw; left-handed tools write cw."},
    [TOLERANCE_FLAG] = {"tolerance", "D",
                        .help = "How far outside a cluster still counts as inside. Default 0.005."},
    [WATCH_FLAG] = {"watch", .help = "Reload a world whenever its files change."},
    [TOKEN_FILE_FLAG] = {"token-file", "FILE",
                         .help = "Require tokens. Each line is read, play or admin, a token,\n"
                                 "and perhaps owner=NAME."},
    [INSECURE_FLAG] = {"insecure", .help = "Listen beyond this machine without tokens."},
    [METRICS_FLAG] = {"metrics", "ADDRESS",
                      .help = "Serve /metrics, /livez and /readyz over HTTP."},
    [LOG_LEVEL_FLAG] = {"log-level", "LEVEL",
                        .help = "debug, info, warning or error. Default info."},
    [LOG_FORMAT_FLAG] = {"log-format", "FORMAT", .help = "text or json. Default text."},
    [CHECK_FLAG] = {"check", .help = "Load the files, report their facts and problems, and exit."},
    [HELP_FLAG] = {"help", .help = "Print this help."},
    [VERSION_FLAG] = {"version", .help = "Print the version."},
};

void sl_settings_print_help(void) {
    puts("Usage: sightlined [OPTIONS] [NAME=]FILE...\n"
         "       sightlined --check [OPTIONS] FILE...\n\n"
         "Loads game levels and answers batches of spatial queries about them over a socket.\n"
         "A world is named after its file, without the extension, unless NAME is given.\n"
         "SIGHUP reloads changed files. SIGTERM answers what has been received, then exits.\n\n"
         "Options:");
    sl_options_print(options, HELP_COLUMN);
    puts("\nLimits:");
    sl_limit_flags_print(stdout);
    puts("\nThe defaults for memory, buffers and uploads are lower where the process may use less\n"
         "than 32G. The log gives them at the start.");
    puts("\nExample:\n  sightlined --threads 2 harbour.obj arena=maps/oa_dm1.bsp");
}

static sl_status parse_threads(const char *text, size_t *count, sl_error *error) {
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > SL_MAX_THREADS) {
        return SL_FAIL(error, SL_INVALID, "--threads takes a number from 1 to %d, not '%s'",
                       SL_MAX_THREADS, text);
    }
    *count = (size_t)number;
    return SL_OK;
}

static sl_status parse_tolerance(const char *text, float *tolerance, sl_error *error) {
    char *end = NULL;
    *tolerance = strtof(text, &end);
    if (*end || !isfinite(*tolerance) || *tolerance <= 0) {
        return SL_FAIL(error, SL_INVALID, "--tolerance takes a distance above 0, not '%s'", text);
    }
    return SL_OK;
}

static sl_status parse_either(const char *flag, const char *text, const char *first,
                              const char *second, bool *is_second, sl_error *error) {
    *is_second = strcasecmp(text, second) == 0;
    if (!*is_second && strcasecmp(text, first) != 0) {
        return SL_FAIL(error, SL_INVALID, "%s takes %s or %s, not '%s'", flag, first, second, text);
    }
    return SL_OK;
}

static sl_status parse_up(const char *text, sl_file_options *read, sl_error *error) {
    bool is_z = false;
    SL_TRY(parse_either("--up", text, "y", "z", &is_z, error));
    read->up_stated = true;
    read->up = is_z ? SL_AXIS_Z : SL_AXIS_Y;
    return SL_OK;
}

static sl_status parse_engine(const char *text, int *engine, sl_error *error) {
    static const char *const names[] = {"unity", "unreal", "godot"}; /* As sl_engine, from 1. */
    for (*engine = 1; (size_t)*engine <= sizeof names / sizeof *names; ++*engine) {
        if (strcasecmp(text, names[*engine - 1]) == 0) {
            return SL_OK;
        }
    }
    return SL_FAIL(error, SL_INVALID, "--engine takes unity, unreal or godot, not '%s'", text);
}

static sl_status parse_log_level(const char *text, sl_log_level *level, sl_error *error) {
    for (*level = SL_LOG_DEBUG; *level <= SL_LOG_ERROR; ++*level) {
        if (strcasecmp(text, sl_log_level_name(*level)) == 0) {
            return SL_OK;
        }
    }
    return SL_FAIL(error, SL_INVALID, "--log-level takes debug, info, warning or error, not '%s'",
                   text);
}

static sl_status add_address(const char *text, sl_addresses *list, sl_error *error) {
    sl_addresses found;
    SL_TRY(sl_address_resolve(text, &found, error));
    if (list->count == SL_MAX_ADDRESSES) {
        return SL_FAIL(error, SL_LIMIT, "--listen may be given %d times", SL_MAX_ADDRESSES);
    }
    list->items[list->count++] = found.items[0];
    return SL_OK;
}

static sl_status take_flag(flag_id given, const char *text, sl_settings *chosen, sl_error *error) {
    switch (given) {
    case LISTEN_FLAG:
        return add_address(text, &chosen->listen, error);
    case METRICS_FLAG:
        return sl_address_resolve(text, &chosen->metrics, error);
    case THREADS_FLAG:
        return parse_threads(text, &chosen->thread_count, error);
    case ENGINE_FLAG:
        return parse_engine(text, &chosen->file_options.engine, error);
    case UP_FLAG:
        return parse_up(text, &chosen->file_options, error);
    case WINDING_FLAG:
        return parse_either("--winding", text, "ccw", "cw", &chosen->file_options.clockwise, error);
    case TOLERANCE_FLAG:
        return parse_tolerance(text, &chosen->file_options.tolerance, error);
    case LOG_LEVEL_FLAG:
        return parse_log_level(text, &chosen->log_level, error);
    case LOG_FORMAT_FLAG:
        return parse_either("--log-format", text, "text", "json", &chosen->log_json, error);
    case TOKEN_FILE_FLAG:
        chosen->token_file = text;
        return SL_OK;
    case WATCH_FLAG:
        chosen->watch = true;
        return SL_OK;
    case INSECURE_FLAG:
        chosen->insecure = true;
        return SL_OK;
    case CHECK_FLAG:
        chosen->action = SL_CHECK;
        return SL_OK;
    default:
        chosen->action = given == VERSION_FLAG ? SL_SHOW_VERSION : SL_SHOW_HELP;
        return SL_OK;
    }
}

/* It stops at --help or --version. The files are gathered in `arguments`, over those already read.
 */
static sl_status take_arguments(int count, char **arguments, sl_settings *chosen, sl_error *error) {
    sl_option limits[SL_MAX_OPTIONS] = {0};
    for (size_t i = 0; sl_limit_flag_name(i); i++) {
        limits[i] = (sl_option){.name = sl_limit_flag_name(i), .value = ""};
    }
    sl_option_reader reader = {.argc = count, .argv = arguments};
    sl_options_add(&reader, options);
    sl_options_add(&reader, limits);
    chosen->files = arguments + 1;
    while (chosen->action == SL_SERVE || chosen->action == SL_CHECK) {
        sl_argument next;
        SL_TRY(sl_options_read(&reader, &next, error));
        if (!next.value) {
            break;
        }
        if (!next.option) {
            chosen->files[chosen->file_count++] = (char *)next.value;
        } else if (next.position < FLAG_COUNT) {
            SL_TRY(take_flag((flag_id)next.position, next.value, chosen, error));
        } else {
            SL_TRY(sl_limit_flag_parse(next.position - FLAG_COUNT, next.value, &chosen->limits,
                                       error));
        }
    }
    return SL_OK;
}

static sl_status check_exposure(const sl_settings *chosen, sl_error *error) {
    for (size_t i = 0; i < chosen->listen.count && !chosen->token_file && !chosen->insecure; i++) {
        char text[SL_ADDRESS_TEXT_BYTES];
        if (!sl_address_is_local(&chosen->listen.items[i])) {
            return SL_FAIL(error, SL_INVALID,
                           "anyone who reaches %s could replace or unload worlds; give "
                           "--token-file FILE, or --insecure if the network is trusted",
                           sl_address_format(&chosen->listen.items[i], text));
        }
    }
    return SL_OK;
}

sl_status sl_settings_parse(int count, char **arguments, sl_settings *settings, sl_error *error) {
    size_t processors = sl_usable_processors();
    *settings =
        (sl_settings){.thread_count = processors < SL_MAX_THREADS ? processors : SL_MAX_THREADS,
                      .log_level = SL_LOG_INFO,
                      .limits = sl_limits_for_memory(sl_usable_memory_bytes())};
    SL_TRY(take_arguments(count, arguments, settings, error));
    if (settings->action == SL_SHOW_HELP || settings->action == SL_SHOW_VERSION) {
        return SL_OK;
    }
    if (settings->file_count == 0) {
        return SL_FAIL(error, SL_INVALID, "name at least one level file");
    }
    if (settings->listen.count == 0) {
        SL_TRY(add_address(SL_DEFAULT_ADDRESS, &settings->listen, error));
    }
    return settings->action == SL_SERVE ? check_exposure(settings, error) : SL_OK;
}
