// OpenMP in the child of a fork.
//
// GCC's runtime keeps a team of workers for each thread that has used it. A fork copies only the
// thread that forks, the *survivor*, which would then wait for its workers for ever. A new thread
// gets a new team, so the survivor hands its parallel work to one: its *stand-in*.
#ifndef XA_PLATFORM_FORK_H
#define XA_PLATFORM_FORK_H

#include <stdbool.h>

// Also true if the fork came before this library was loaded.
bool xa_is_fork_survivor(void);

// For the survivor alone. Waits for run(argument), or returns false if no thread can be started.
bool xa_run_on_stand_in(void (*run)(void*), void* argument);

#endif
