/* sightlined: the command line, loading, and serving or checking. */
#include "address.h"
#include "fail.h"
#include "load.h"
#include "net/server.h"
#include "ops/log.h"

#include <getopt.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    EXIT_USAGE = 2,
};

/* Above every character, so that getopt's complaints about these are told from those on letters. */
enum {
    CHECK_FLAG = 256,
    HELP_FLAG,
    VERSION_FLAG,
};

static const char help[] =
    "Usage: sightlined [OPTIONS] [NAME=]FILE...\n"
    "       sightlined --check [OPTIONS] FILE...\n"
    "\n"
    "Loads game levels and answers batches of spatial queries about them over TCP.\n"
    "A world is named after its file, without the extension, unless NAME is given.\n"
    "\n"
    "  --listen HOST:PORT  Default " SL_DEFAULT_ADDRESS ". Port 0 takes a free one.\n"
    "  --threads N         Default: one for each processor.\n"
    "  --up y|z            The up axis. Default: each format's own.\n"
    "  --winding ccw|cw    The order of a face's corners from the front, in mesh files.\n"
    "                      Default ccw; left-handed tools write cw.\n"
    "  --tolerance D       How far outside a cluster still counts as inside. Default 0.005.\n"
    "  --check             Load the files, report every problem, and exit.\n"
    "  --help, --version\n"
    "\n"
    "Example:\n"
    "  sightlined --threads 2 harbour.obj arena=maps/oa_dm1.bsp\n";

typedef enum action {
    SERVE,
    CHECK,
    SHOW_HELP,
    SHOW_VERSION,
} action;

typedef struct settings {
    action action;
    sl_server_options server;
    sl_limits limits;
    sl_read_options read;
    char **files;
    size_t file_count;
} settings;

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

static sl_status parse_up(const char *text, sl_read_options *read, sl_error *error) {
    bool is_z = false;
    SL_TRY(parse_either("--up", text, "y", "z", &is_z, error));
    read->up_stated = true;
    read->up = is_z ? SL_AXIS_Z : SL_AXIS_Y;
    return SL_OK;
}

/* Within a run of letters such as -xy, getopt has not yet moved past the argument. */
static sl_status refuse_option(const char *last_argument, sl_error *error) {
    if (optopt && optopt < CHECK_FLAG) {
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

/* A mistyped address should not have to wait for a long load. */
static sl_status check_address(const char *address, sl_error *error) {
    struct addrinfo *list = NULL;
    SL_TRY(sl_address_resolve(address, &list, error));
    freeaddrinfo(list);
    return SL_OK;
}

static sl_status parse_arguments(int count, char **arguments, settings *chosen, sl_error *error) {
    static const struct option flags[] = {
        {"listen", required_argument, NULL, 'l'},
        {"threads", required_argument, NULL, 't'},
        {"up", required_argument, NULL, 'u'},
        {"winding", required_argument, NULL, 'w'},
        {"tolerance", required_argument, NULL, 'o'},
        {"check", no_argument, NULL, CHECK_FLAG},
        {"help", no_argument, NULL, HELP_FLAG},
        {"version", no_argument, NULL, VERSION_FLAG},
        {0},
    };
    for (int flag, matched = -1;
         (flag = getopt_long(count, arguments, ":h", flags, &matched)) != -1; matched = -1) {
        if (matched >= 0) {
            SL_TRY(refuse_abbreviation(arguments, flags[matched].name, error));
        }
        switch (flag) {
        case 'l':
            SL_TRY(check_address(optarg, error));
            chosen->server.address = optarg;
            break;
        case 't':
            SL_TRY(parse_threads(optarg, &chosen->server.thread_count, error));
            break;
        case 'u':
            SL_TRY(parse_up(optarg, &chosen->read, error));
            break;
        case 'w':
            SL_TRY(parse_either("--winding", optarg, "ccw", "cw", &chosen->read.clockwise, error));
            break;
        case 'o':
            SL_TRY(parse_tolerance(optarg, &chosen->read.tolerance, error));
            break;
        case CHECK_FLAG:
            chosen->action = CHECK;
            break;
        case 'h':
        case HELP_FLAG:
        case VERSION_FLAG:
            chosen->action = flag == VERSION_FLAG ? SHOW_VERSION : SHOW_HELP;
            return SL_OK;
        case ':':
            return SL_FAIL(error, SL_INVALID, "%s needs a value", arguments[optind - 1]);
        default:
            return refuse_option(arguments[optind - 1], error);
        }
    }
    chosen->files = arguments + optind;
    chosen->file_count = (size_t)(count - optind);
    return chosen->file_count ? SL_OK : SL_FAIL(error, SL_INVALID, "name at least one level file");
}

/* Goes on after a bad file, so that one run reports on them all. */
static int check(const settings *chosen) {
    bool all_good = true;
    for (size_t i = 0; i < chosen->file_count; i++) {
        all_good &= sl_check_world(chosen->files[i], &chosen->read);
    }
    return all_good ? EXIT_SUCCESS : EXIT_FAILURE;
}

static sl_status load_and_serve(const settings *chosen, sl_host *host, sl_error *error) {
    SL_TRY(sl_host_open(host, &chosen->limits, error));
    for (size_t i = 0; i < chosen->file_count; i++) {
        SL_TRY(sl_load_world(host->registry, chosen->files[i], &chosen->read, error));
    }
    return sl_server_run(&chosen->server, host, error);
}

static void exit_at_once(int number) {
    (void)number;
    _Exit(EXIT_SUCCESS);
}

static int serve(const settings *chosen) {
    /* Until the server takes these signals over, there is nothing to drain. */
    signal(SIGTERM, exit_at_once);
    signal(SIGINT, exit_at_once);
    sl_host host;
    sl_error error;
    sl_status status = load_and_serve(chosen, &host, &error);
    sl_host_close(&host);
    if (status != SL_OK) {
        sl_log(SL_LOG_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

int main(int count, char **arguments) {
    settings chosen = {.server = {.address = SL_DEFAULT_ADDRESS}, .limits = sl_default_limits};
    sl_error error;
    if (parse_arguments(count, arguments, &chosen, &error) != SL_OK) {
        sl_print_line(stderr, "sightlined", error.message, NULL);
        fputs("Try 'sightlined --help'.\n", stderr);
        return EXIT_USAGE;
    }
    switch (chosen.action) {
    case SERVE:
        return serve(&chosen);
    case CHECK:
        return check(&chosen);
    case SHOW_HELP:
        fputs(help, stdout);
        break;
    case SHOW_VERSION:
        puts("sightlined " SIGHTLINE_VERSION);
        break;
    }
    return EXIT_SUCCESS;
}
