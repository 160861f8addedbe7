// What a context has learnt about whether the CPU or the GPU is faster for calls on host data.
//
// No formula can tell: on the CPU, labelling noise takes five times as long as labelling an empty
// mask, and either device may be busy. So each kind of call has a *rivalry*. Its *favourite* takes
// the calls, which are timed. The other device gets a *trial* if it could be faster, and another
// once the favourite has worked for so long that a trial's cost is negligible.
#ifndef XA_CORE_RIVALRY_H
#define XA_CORE_RIVALRY_H

#include <stdbool.h>
#include <stdint.h>

typedef enum xa_rival { XA_RIVAL_CPU, XA_RIVAL_GPU } xa_rival;

// Calls that should take about as long as each other.
typedef struct xa_call_kind {
    const char* function;
    int32_t work_octave, bytes_octave, threads;
} xa_call_kind;

// Times are in any unit that is the same for the whole rivalry.
typedef struct xa_rivalry {
    xa_call_kind kind;
    xa_rival favourite;
    bool has_started[2]; // a rival's first call allocates, so its time is dropped
    // Each rival's last two times, or 0. The lesser counts, since any call may be interrupted.
    double times[2][2];
    double since_trial; // the favourite's time
} xa_rivalry;

enum { XA_RIVALRIES = 32 };

typedef struct xa_rivalries {
    xa_rivalry of[XA_RIVALRIES];
    int oldest;
} xa_rivalries;

// Finds the rivalry of this kind, or else begins one, in place of the oldest, with this favourite.
xa_rivalry* xa_rivalry_for(xa_rivalries* all, xa_call_kind kind, xa_rival favourite);

// Who takes the next call. `at_best` has the least time that each rival could need.
xa_rival xa_next_rival(const xa_rivalry* rivalry, const double at_best[2]);

void xa_note_time(xa_rivalry* rivalry, xa_rival rival, double time);

// Ends a trial that cannot take place, as if it had been lost.
void xa_put_off_trial(xa_rivalry* rivalry);

#endif
