/* Comparing a served world with its exported copy. */
#ifndef TEST_SAME_AFTER_EXPORT_H
#define TEST_SAME_AFTER_EXPORT_H

#include "harness/daemon.h"

/* Exports and uploads through the command, then asks both for sight, ground and visible objects. */
void assert_same_after_export(const test_daemon *daemon, const char *world);

#endif
