#include "command.h"
#include "fail.h"
#include "viewer/server.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>

static const sl_option options[] = {
    {"port", "N", .help = "On 127.0.0.1. Default: a free one."},
    {0},
};

static void print_parameter(char *separator, const char *name, const char *value) {
    if (value) {
        printf("%c%s=", *separator, name);
        *separator = '&';
        for (const unsigned char *each = (const unsigned char *)value; *each; each++) {
            isalnum(*each) || strchr("-._", *each) ? putchar(*each) : printf("%%%02X", *each);
        }
    }
}

static sl_status run_view(cli_run *run, sl_error *error) {
    size_t asked_port = 0;
    SL_TRY(cli_count(&run->arguments, "port", &asked_port, error));
    if (asked_port > UINT16_MAX) {
        return SL_FAIL(error, SL_INVALID, "--port takes at most %d", UINT16_MAX);
    }
    /* Report a wrong address or world here, before the page opens. */
    sl_batch *batch = cli_new_request(run);
    size_t check =
        run->world || run->instance ? sl_batch_add_movers(batch) : sl_batch_add_worlds(batch);
    SL_TRY(cli_ask(run, error));
    SL_TRY(sl_batch_get_status(batch, check, error));

    /* Blocked before the server's thread starts, so that only sigwait sees them. */
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);

    sl_client_options daemon;
    uint16_t port = (uint16_t)asked_port;
    viewer_server *server = NULL;
    SL_TRY(cli_client_options(run, &daemon, error));
    SL_TRY(viewer_start(&daemon, run->timeout_ms, &port, &server, error));
    char separator = '?';
    printf("http://127.0.0.1:%u/", (unsigned)port);
    print_parameter(&separator, "world", run->world);
    print_parameter(&separator, "instance", run->instance);
    putchar('\n');
    fflush(stdout);
    cli_report("open that address in a browser; Ctrl-C stops the viewer");
    int ending = 0;
    sigwait(&endings, &ending);
    viewer_stop(server);
    return SL_OK;
}

const cli_command cli_view = {
    .name = "view",
    .operands = CLI_OPTIONAL_WORLD,
    .summary = "Serve a page that shows a world, and what a camera sees in it.",
    .details = "It prints the page's address, and runs until it is interrupted. Only this machine\n"
               "can open the page, and nothing done there changes the daemon.",
    .example = "sightline view sample",
    .options = {options, cli_instance_options},
    .run = run_view,
};
