/* Reporting the daemon's state to systemd, if NOTIFY_SOCKET is set. */
#ifndef SL_NOTIFY_H
#define SL_NOTIFY_H

/* Such as "READY=1". */
void sl_notify(const char *state);

#endif
