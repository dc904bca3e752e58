#include "access.h"

#include "codec.h"
#include "fail.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    HOST_BYTES = 256
};

/* Any port will do, for tunnels. */
static bool cut_port(const char *host, char name[HOST_BYTES]) {
    size_t length = *host == '[' ? strcspn(host, "]") + 1 : strcspn(host, ":");
    if (length > strlen(host) || length >= HOST_BYTES) {
        return false;
    }
    snprintf(name, HOST_BYTES, "%.*s", (int)length, host);
    const char *port = host + length;
    return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
}

/* Another site can point a name of its own at this machine, but cannot go by its numbers. */
static bool is_our_host(const gateway_options *options, bool is_local, const char *host) {
    char name[HOST_BYTES];
    if (!host || !cut_port(host, name)) {
        return false;
    }
    bool is_ours = strcasecmp(name, "localhost") == 0 || strcmp(name, "[::1]") == 0;
    for (size_t i = 0; i < options->host_count; i++) {
        is_ours |= strcasecmp(name, options->hosts[i]) == 0;
    }
    struct in_addr numbers;
    if (inet_pton(AF_INET, name, &numbers) == 1) {
        is_ours |= !is_local || ntohl(numbers.s_addr) >> 24 == 127;
    }
    return is_ours || (!is_local && *name == '[');
}

/* Browsers name the origin of every POST, and pages cannot forge it. Other programs name none. */
static bool is_our_origin(const gateway_options *options, gateway_caller caller) {
    if (!caller.origin) {
        return !options->page || !caller.posts;
    }
    size_t scheme = strlen("http://");
    return strncmp(caller.origin, "http://", scheme) == 0 &&
           strcmp(caller.origin + scheme, caller.host) == 0;
}

sl_status gateway_check_caller(const gateway_options *options, bool is_local, gateway_caller caller,
                               sl_error *error) {
    bool has_our_host = is_our_host(options, is_local, caller.host);
    if (has_our_host && is_our_origin(options, caller)) {
        return SL_OK;
    }
    if (options->page) {
        return SL_FAIL(error, SL_DENIED,
                       "the viewer answers only its own page, at 127.0.0.1 or localhost");
    }
    return has_our_host
               ? SL_FAIL(error, SL_DENIED, "the gateway answers no page of another origin")
               : SL_FAIL(error, SL_DENIED,
                         "the gateway does not go by the name in Host, '%.100s'; see --allow-host",
                         caller.host ? caller.host : "");
}

/* A token, or a socket file's permissions, may let this user in and keep others out. */
bool gateway_lends_access(const gateway_options *options) {
    const sl_client_options *daemon = &options->daemon;
    const char *address = daemon->address ? daemon->address : getenv("SIGHTLINE_SERVER");
    return daemon->token || (address && strncmp(address, "unix:", strlen("unix:")) == 0);
}

sl_status gateway_check_request(const gateway_options *options, const sl_wire_request *request,
                                sl_error *error) {
    for (size_t i = 0; options->page && i < request->n_operations; i++) {
        const sl_operation *operation = sl_operation_find(request->operations[i]->kind_case);
        if (operation && operation->access != SL_ACCESS_READ) {
            return SL_FAIL(error, SL_DENIED, "the viewer does not pass on '%s'", operation->name);
        }
    }
    return SL_OK;
}
