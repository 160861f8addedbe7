// Counts what the library allocates on the host, through CUDA and through OpenCL, and makes any
// one of those allocations fail. The linker's --wrap brings the calls here, so the library that is
// tested is the one that is shipped.
#ifndef XA_TEST_LEDGER_H
#define XA_TEST_LEDGER_H

#include <stdbool.h>

long attempted_allocations(void);
long live_allocations(void);

// The attempt that brings attempted_allocations() to `number` fails. With 0, none does.
void fail_allocation(long number);

// For the wrappers.
bool attempt_fails(void);
void add_live(long change);

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names
#define REAL(name) __real_##name
#define WRAPPER(name) __wrap_##name
#define DECLARE_WRAPPED(name) __typeof__(name) REAL(name), WRAPPER(name)
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

#endif
