#include "listener.h"

#include "fail.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

static int new_socket(const sl_address *address) {
    return socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static bool has_file(const sl_address *address) {
    return address->any.sa_family == AF_UNIX && address->local.sun_path[0];
}

static void remove_if_abandoned(const sl_address *address) {
    struct stat facts;
    if (lstat(address->local.sun_path, &facts) != 0 || !S_ISSOCK(facts.st_mode)) {
        return;
    }
    int probe = new_socket(address);
    if (connect(probe, &address->any, address->size) != 0 && errno == ECONNREFUSED) {
        unlink(address->local.sun_path);
    }
    close(probe);
}

sl_status sl_listener_open(sl_address *address, int *descriptor, sl_error *error) {
    if (has_file(address)) {
        remove_if_abandoned(address);
    }
    int opened = new_socket(address);
    if (opened >= 0 && setsockopt(opened, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(opened, &address->any, address->size) == 0 && listen(opened, SOMAXCONN) == 0) {
        getsockname(opened, &address->any, &(socklen_t){address->size});
        *descriptor = opened;
        return SL_OK;
    }
    const char *cause = uv_strerror(uv_translate_sys_error(errno));
    if (opened >= 0) {
        close(opened);
    }
    char text[SL_ADDRESS_TEXT_BYTES];
    return SL_FAIL(error, SL_IO, "cannot listen on %s: %s", sl_address_format(address, text),
                   cause);
}

void sl_listener_close(const sl_address *address, int descriptor) {
    if (has_file(address)) {
        unlink(address->local.sun_path);
    }
    close(descriptor);
}
