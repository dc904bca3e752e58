/* How another thread tells a connection that its suspended request can go on. */
#ifndef SL_WAKER_H
#define SL_WAKER_H

/* `wake` runs on any thread, under one of the service's locks, so it must not call the service. */
typedef struct sl_waker {
    void (*wake)(void *context);
    void *context;
} sl_waker;

#endif
