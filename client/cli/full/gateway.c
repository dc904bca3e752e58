/* The gateway, and view, which is the gateway with a page. */
#include "command.h"
#include "fail.h"
#include "viewer/columns.h"
#include "viewer/files.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>

static sl_status choose_address(cli_run *run, sl_address *address, sl_error *error) {
    size_t port = 0;
    SL_TRY(cli_exclude(&run->arguments, "listen", (const char *[]){"port", NULL}, error));
    SL_TRY(cli_count(&run->arguments, "port", &port, error));
    if (port > UINT16_MAX) {
        return SL_FAIL(error, SL_INVALID, "--port takes at most %d", UINT16_MAX);
    }
    char loopback[SL_ADDRESS_TEXT_BYTES];
    snprintf(loopback, sizeof loopback, "127.0.0.1:%zu", port);
    const char *given = cli_text(&run->arguments, "listen");
    sl_addresses found;
    SL_TRY(sl_address_resolve(given ? given : loopback, &found, error));
    *address = found.items[0];
    return address->any.sa_family == AF_UNIX
               ? SL_FAIL(error, SL_INVALID, "--listen takes HOST:PORT")
               : SL_OK;
}

static void print_parameter(char *separator, const char *name, const char *value) {
    if (value) {
        printf("%c%s=", *separator, name);
        *separator = '&';
        for (const unsigned char *each = (const unsigned char *)value; *each; each++) {
            isalnum(*each) || strchr("-._", *each) ? putchar(*each) : printf("%%%02X", *each);
        }
    }
}

/* Prints the address, and serves until the process is told to end. */
static sl_status serve(cli_run *run, const gateway_options *options, sl_address address,
                       sl_error *error) {
    /* Blocked before the server's threads start, so that only sigwait sees them. */
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);

    gateway_server *server = NULL;
    SL_TRY(gateway_start(options, &address, &server, error));
    char text[SL_ADDRESS_TEXT_BYTES];
    char separator = '?';
    printf("http://%s/%s", sl_address_format(&address, text), options->page ? "" : "v1/request");
    print_parameter(&separator, "world", run->world);
    print_parameter(&separator, "instance", run->instance);
    putchar('\n');
    fflush(stdout);
    cli_report(options->page ? "open that address in a browser; Ctrl-C stops the viewer"
                             : "POST requests in JSON to that address; Ctrl-C stops the gateway");
    int ending = 0;
    sigwait(&endings, &ending);
    gateway_stop(server);
    return SL_OK;
}

static sl_status run_view(cli_run *run, sl_error *error) {
    static const gateway_page page = {viewer_file_open, viewer_write_reply};
    gateway_options options = {.timeout_ms = run->timeout_ms, .page = &page};
    sl_address address;
    SL_TRY(choose_address(run, &address, error));
    /* Report a wrong address or world here, before the page opens. */
    sl_batch *batch = cli_new_request(run);
    size_t check =
        run->world || run->instance ? sl_batch_add_movers(batch) : sl_batch_add_worlds(batch);
    SL_TRY(cli_ask(run, error));
    SL_TRY(sl_batch_get_status(batch, check, error));
    SL_TRY(viewer_files_check(error));
    SL_TRY(cli_client_options(run, &options.daemon, error));
    return serve(run, &options, address, error);
}

/* The gateway must not open to the network a daemon that trusts whoever can reach it. */
static sl_status require_tokens(cli_run *run, const sl_client_options *daemon, sl_error *error) {
    SL_TRY(sl_client_connect(daemon, &run->client, error));
    sl_status status = sl_client_call(run->client, cli_new_request(run), run->timeout_ms, error);
    if (status == SL_OK) {
        return SL_FAIL(error, SL_INVALID,
                       "to listen beyond this machine, give the daemon tokens, or pass --insecure "
                       "if the network is trusted");
    }
    return status == SL_DENIED ? SL_OK : status;
}

static sl_status run_gateway(cli_run *run, sl_error *error) {
    if (cli_has(&run->arguments, "token-file")) {
        return SL_FAIL(error, SL_INVALID, "the gateway takes no token: it passes on each caller's");
    }
    gateway_options options = {.timeout_ms = run->timeout_ms};
    sl_address address;
    SL_TRY(choose_address(run, &address, error));
    SL_TRY(cli_option_texts(run, "allow-host", &options.hosts, &options.host_count, error));
    SL_TRY(cli_client_options(run, &options.daemon, error));
    options.daemon.token = NULL;
    if (!sl_address_is_local(&address) && !cli_has(&run->arguments, "insecure")) {
        SL_TRY(require_tokens(run, &options.daemon, error));
    }
    return serve(run, &options, address, error);
}

static const sl_option port_options[] = {
    {"port", "N", .help = "On 127.0.0.1. Default: a free one."},
    {0},
};

static const sl_option network_options[] = {
    {"listen", "HOST:PORT",
     .help = "In place of --port. Beyond this machine, the daemon must have\ntokens."},
    {"insecure", .help = "Listen beyond this machine even if it has none."},
    {"allow-host", "NAME", "A name by which callers know the gateway. May be repeated.",
     .repeats = true},
    {0},
};

const cli_command cli_gateway = {
    .name = "gateway",
    .operands = CLI_NO_OPERANDS,
    .summary = "Serve the daemon over HTTP and JSON, for curl and other tools.",
    .details = "It prints its address, and runs until it is interrupted. POST a Request there, in\n"
               "protobuf's JSON mapping. It passes on each caller's bearer token.",
    .example = "sightline gateway --port 7380",
    .options = {port_options, network_options},
    .run = run_gateway,
};

const cli_command cli_view = {
    .name = "view",
    .operands = CLI_OPTIONAL_WORLD,
    .summary = "Serve a page that shows a world, and what a camera sees in it.",
    .details = "It prints the page's address, and runs until it is interrupted. Only this machine\n"
               "can open the page, and nothing done there changes the daemon.",
    .example = "sightline view sample",
    .options = {port_options, cli_instance_options},
    .run = run_view,
};
