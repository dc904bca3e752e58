#include "notify.h"

#include "address.h"
#include "ops/log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void sl_notify(const char *state) {
    const char *path = getenv("NOTIFY_SOCKET");
    sl_address address;
    if (!path || sl_address_of_path(path, &address, NULL) != SL_OK) {
        return;
    }
    int descriptor = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0 ||
        sendto(descriptor, state, strlen(state), MSG_DONTWAIT, &address.any, address.size) < 0) {
        sl_log(SL_LOG_WARNING, "cannot send %s to %s: %s", state, path, strerror(errno));
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
}
