// Floors on the quality of an estimate, which hold even when its checksums are renewed.
#ifndef XA_TEST_QUALITY_H
#define XA_TEST_QUALITY_H

#include "support/harness.h"

// How often something is wrong, among the cases that count.
typedef struct error_rate {
    int64_t wrong, counted;
} error_rate;

void tally(error_rate* rate, bool counts, bool is_wrong);
double percent(error_rate rate);

// Prints a figure beside its limit, and returns whether it keeps it. Limits lie a little above
// the present figures: tighten them when the estimate improves.
bool is_at_most(const char* name, double figure, double limit);

// The main of a program that measures quality. All back ends give the same bits, so one will do.
#define RUN_ON_THE_CPU(operation, tests, argv)                                                     \
    RUN_ON_EVERY_BACK_END(operation, tests, 2, ((char*[]){(argv)[0], "cpu"}))

#endif
