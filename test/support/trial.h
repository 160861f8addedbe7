// Runs a request on the back end under test, and holds the outcome against the reference's.
#ifndef XA_TEST_TRIAL_H
#define XA_TEST_TRIAL_H

#include "support/random_requests.h"

bool offers(const fixture* f, function which);

#define FOR_EACH_FUNCTION(which, f)                                                                \
    for (function which = 0; (which) < FUNCTIONS; (which)++)                                       \
        if (offers(f, which))

// For a program that tries every function: each back end offers this operation.
#define ANY_OPERATION XA_OPERATION_MINMAX

typedef struct trial {
    request expected; // on the host
    request placed;
    uint64_t seed; // printed on failure
} trial;

// Copies a host request's inputs, and makes poisoned outputs, as place_input and place_output do.
trial place_trial(fixture* f, request host);

// The same, but leaves some arguments on the host, and may not ask for the count.
trial place_mixed_trial(fixture* f, request host);

// Packed copies of every argument, for measuring: a call may have to copy a random layout first.
trial place_packed_trial(fixture* f, request host);

// Fills `expected`'s outputs from the reference. Fails unless `status` and the placed outputs agree
// with them bit for bit, and nothing else was written. Returns the count.
xa_count assert_as_reference(fixture* f, const trial* t, xa_status status);

// Of a host request that has been run. Zero for a function that has no count.
xa_count count_of(const request* host, int32_t item);

// Places, runs and checks a request, and then poisons the scratch.
xa_count check_request(fixture* f, request host);

void assert_outputs_untouched(fixture* f, const request* placed);

// Spoils a copy `r` of the request `valid`, and expects a refusal.
#define REFUSED(change, words)                                                                     \
    do {                                                                                           \
        request r = valid;                                                                         \
        (change);                                                                                  \
        assert_refused(f, submit(f->context, &r), XA_ERROR_ARGUMENT, words);                       \
    } while (0)

#endif
