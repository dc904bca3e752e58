/* Telling systemd how the daemon stands, if it asked. */
#ifndef SL_NOTIFY_H
#define SL_NOTIFY_H

/* Such as "READY=1". */
void sl_notify(const char *state);

#endif
