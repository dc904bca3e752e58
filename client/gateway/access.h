/* Who may use a gateway. */
#ifndef GATEWAY_ACCESS_H
#define GATEWAY_ACCESS_H

#include "server.h"

/* What a request says of itself. Each is NULL if its header is absent. */
typedef struct gateway_caller {
    const char *host;
    const char *origin;
    bool posts;
} gateway_caller;

/* Keeps the pages of other sites out. `is_local` says whether the gateway listens on loopback. */
sl_status gateway_check_caller(const gateway_options *options, bool is_local, gateway_caller caller,
                               sl_error *error);

/* Whether the gateway has a way to the daemon that other users of this machine may lack. */
bool gateway_lends_access(const gateway_options *options);

sl_status gateway_check_request(const gateway_options *options, const sl_wire_request *request,
                                sl_error *error);

#endif
