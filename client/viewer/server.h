/* The viewer's web server: the page's files, and a bridge from the page to a daemon. */
#ifndef VIEWER_SERVER_H
#define VIEWER_SERVER_H

#include <sightline/client.h>

typedef struct viewer_server viewer_server;

/* Listens on 127.0.0.1, and answers from a thread of its own. Port 0 takes a free one, and is
 * replaced by it. The options' strings must outlast the server. */
sl_status viewer_start(const sl_client_options *daemon, int timeout_ms, uint16_t *port,
                       viewer_server **server, sl_error *error);

/* Accepts NULL. */
void viewer_stop(viewer_server *server);

#endif
