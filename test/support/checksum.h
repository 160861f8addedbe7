// Checksums that pin the results of stereo and superpixels.
//
// All back ends share their arithmetic, so comparing them cannot show that it has changed. A
// checksum can. These two operations are estimates, which may improve: renew a checksum only in a
// commit that means to change the result, when all back ends print the same new value, and when the
// floors in test_*_quality.c and test/command/test_quality.py hold without being lowered. A
// mismatch on only some back ends or platforms is a fault.
#ifndef XA_TEST_CHECKSUM_H
#define XA_TEST_CHECKSUM_H

#include "support/harness.h"

// Compares the checksum of a host image, of XA_U8, XA_I16 or XA_I32, with the pinned one. A
// mismatch prints the new value and returns false, so that a test can list them all before it
// fails.
bool is_as_pinned(const xa_image* image, uint32_t pinned, const char* case_name,
                  const char* output_name);

#endif
