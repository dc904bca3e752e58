/* What libFuzzer calls and offers. It has no header for C. */
#ifndef TEST_LIBFUZZER_H
#define TEST_LIBFUZZER_H

#include <sightline/base.h>

SL_API int LLVMFuzzerInitialize(int *argument_count, char ***arguments);
SL_API int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
SL_API size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed);
SL_API size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);

#endif
