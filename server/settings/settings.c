#include "settings.h"

#include "fail.h"
#include "net/server.h"
#include "settings/limit_flags.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Above every character, so that getopt's complaints about these are told from those on letters. */
enum {
    LISTEN_FLAG = 256,
    THREADS_FLAG,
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
    FIRST_LIMIT_FLAG,
    MOST_FLAGS = 64,
};

void sl_settings_print_help(void) {
    fputs(
        "Usage: sightlined [OPTIONS] [NAME=]FILE...\n"
        "       sightlined --check [OPTIONS] FILE...\n"
        "\n"
        "Loads game levels and answers batches of spatial queries about them over a socket.\n"
        "A world is named after its file, without the extension, unless NAME is given.\n"
        "SIGHUP reloads changed files. SIGTERM answers what has been received, then exits.\n"
        "\n"
        "Options:\n"
        "  --listen ADDRESS     HOST:PORT or unix:PATH. May be repeated. Port 0 takes a free one.\n"
        "                       Default " SL_DEFAULT_ADDRESS ".\n"
        "  --threads N          Default: one for each processor.\n"
        "  --up y|z             The up axis. Default: each format's own.\n"
        "  --winding ccw|cw     The order of a face's corners from the front, in mesh files.\n"
        "                       Default ccw; left-handed tools write cw.\n"
        "  --tolerance D        How far outside a cluster still counts as inside. Default 0.005.\n"
        "  --watch              Reload a world whenever its files change.\n"
        "  --token-file FILE    Require tokens. Each line is read, play or admin, and a token.\n"
        "  --insecure           Listen beyond this machine without tokens.\n"
        "  --metrics ADDRESS    Serve /metrics, /livez and /readyz over HTTP.\n"
        "  --log-level LEVEL    debug, info, warning or error. Default info.\n"
        "  --log-format FORMAT  text or json. Default text.\n"
        "  --check              Load the files, report their facts and problems, and exit.\n"
        "  --help               Print this help.\n"
        "  --version            Print the version.\n"
        "\n"
        "Limits:\n",
        stdout);
    sl_limit_flags_print(stdout);
    fputs("\n"
          "Example:\n"
          "  sightlined --threads 2 harbour.obj arena=maps/oa_dm1.bsp\n",
          stdout);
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

/* Within a run of letters such as -xy, getopt has not yet moved past the argument. */
static sl_status refuse_option(const char *last_argument, sl_error *error) {
    if (optopt && optopt < LISTEN_FLAG) {
        return SL_FAIL(error, SL_INVALID, "unknown option '-%c'", optopt);
    }
    return SL_FAIL(error, SL_INVALID, "unknown option '%s'", last_argument);
}

/* getopt takes any unique prefix, which a flag added later could make ambiguous. */
static sl_status refuse_abbreviation(char **arguments, const char *name, sl_error *error) {
    const char *typed = arguments[optarg == arguments[optind - 1] ? optind - 2 : optind - 1];
    if (strcspn(typed, "=") != strlen("--") + strlen(name)) {
        return SL_FAIL(error, SL_INVALID, "unknown option '%s'; did you mean --%s?", typed, name);
    }
    return SL_OK;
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

static sl_status take_flag(int flag, const char *text, sl_settings *chosen, sl_error *error) {
    switch (flag) {
    case LISTEN_FLAG:
        return add_address(text, &chosen->listen, error);
    case METRICS_FLAG:
        return sl_address_resolve(text, &chosen->metrics, error);
    case THREADS_FLAG:
        return parse_threads(text, &chosen->thread_count, error);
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
        return sl_limit_flag_parse((size_t)(flag - FIRST_LIMIT_FLAG), text, &chosen->limits, error);
    }
}

static sl_status take_flags(int count, char **arguments, sl_settings *chosen, sl_error *error) {
    struct option flags[MOST_FLAGS] = {
        {"listen", required_argument, NULL, LISTEN_FLAG},
        {"threads", required_argument, NULL, THREADS_FLAG},
        {"up", required_argument, NULL, UP_FLAG},
        {"winding", required_argument, NULL, WINDING_FLAG},
        {"tolerance", required_argument, NULL, TOLERANCE_FLAG},
        {"watch", no_argument, NULL, WATCH_FLAG},
        {"token-file", required_argument, NULL, TOKEN_FILE_FLAG},
        {"insecure", no_argument, NULL, INSECURE_FLAG},
        {"metrics", required_argument, NULL, METRICS_FLAG},
        {"log-level", required_argument, NULL, LOG_LEVEL_FLAG},
        {"log-format", required_argument, NULL, LOG_FORMAT_FLAG},
        {"check", no_argument, NULL, CHECK_FLAG},
        {"help", no_argument, NULL, HELP_FLAG},
        {"version", no_argument, NULL, VERSION_FLAG},
    };
    for (size_t i = 0; sl_limit_flag_name(i); i++) {
        flags[FIRST_LIMIT_FLAG - LISTEN_FLAG + i] = (struct option){
            sl_limit_flag_name(i), required_argument, NULL, FIRST_LIMIT_FLAG + (int)i};
    }
    for (int flag, matched = -1;
         (flag = getopt_long(count, arguments, ":h", flags, &matched)) != -1; matched = -1) {
        if (matched >= 0 && flags[matched].name) {
            SL_TRY(refuse_abbreviation(arguments, flags[matched].name, error));
        }
        if (flag == 'h' || flag == HELP_FLAG || flag == VERSION_FLAG) {
            chosen->action = flag == VERSION_FLAG ? SL_SHOW_VERSION : SL_SHOW_HELP;
            break;
        }
        if (flag == ':') {
            return SL_FAIL(error, SL_INVALID, "%s needs a value", arguments[optind - 1]);
        }
        SL_TRY(flag == '?' ? refuse_option(arguments[optind - 1], error)
                           : take_flag(flag, optarg, chosen, error));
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
    *settings = (sl_settings){.log_level = SL_LOG_INFO, .limits = sl_default_limits};
    SL_TRY(take_flags(count, arguments, settings, error));
    if (settings->action == SL_SHOW_HELP || settings->action == SL_SHOW_VERSION) {
        return SL_OK;
    }
    settings->files = arguments + optind;
    settings->file_count = (size_t)(count - optind);
    if (settings->file_count == 0) {
        return SL_FAIL(error, SL_INVALID, "name at least one level file");
    }
    if (settings->listen.count == 0) {
        SL_TRY(add_address(SL_DEFAULT_ADDRESS, &settings->listen, error));
    }
    return settings->action == SL_SERVE ? check_exposure(settings, error) : SL_OK;
}
