/* An assertion for code that tests share with fuzz targets, which have no cmocka. */
#ifndef TEST_INSIST_H
#define TEST_INSIST_H

#include <stdio.h>
#include <stdlib.h>

#define INSIST(condition)                                                                          \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#endif
