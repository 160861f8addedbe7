#include "platform/fork.h"

#ifdef __linux__
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_forked;

static struct {
    bool has_started;
    pthread_barrier_t meeting; // with the survivor, before and after each piece of work
    void (*run)(void*);        // null tells it to end
    void* argument;
} stand_in;

// The kernel flags a process that has forked and not called exec since. See proc_pid_stat(5).
static bool kernel_says_forked(void)
{
    enum { PF_FORKNOEXEC = 0x40, FIELDS_FROM_NAME_TO_FLAGS = 7 };
    char line[256] = "";
    FILE* file = fopen("/proc/self/stat", "re");
    if (!file)
        return false;
    const size_t length = fread(line, 1, sizeof line - 1, file);
    fclose(file);
    const char* field = length ? strrchr(line, ')') : NULL; // the name may itself hold ") "
    for (int i = 0; field && i < FIELDS_FROM_NAME_TO_FLAGS; i++)
        field = strchr(field + 1, ' ');
    return field && strtoul(field, NULL, 10) & PF_FORKNOEXEC;
}

static void enter_child(void)
{
    is_forked = true;
    stand_in.has_started = false; // the parent's is gone too
}

// A process ends with its last thread, so the stand-in must not outlive the survivor.
static void dismiss_stand_in(void* unused)
{
    (void)unused;
    if (!stand_in.has_started)
        return;
    stand_in.has_started = false;
    stand_in.run = NULL;
    pthread_barrier_wait(&stand_in.meeting);
}

static void start_watching(void)
{
    is_forked = kernel_says_forked();
    pthread_atfork(NULL, NULL, enter_child);
}

bool xa_is_fork_survivor(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_watching);
    return is_forked && syscall(SYS_gettid) == getpid();
}

static void* serve(void* unused)
{
    for (;;) {
        pthread_barrier_wait(&stand_in.meeting);
        if (!stand_in.run)
            return unused;
        stand_in.run(stand_in.argument);
        pthread_barrier_wait(&stand_in.meeting);
    }
}

static bool start_stand_in(void)
{
    pthread_t thread;
    pthread_key_t survivors_end; // only for the sake of its destructor
    if (pthread_key_create(&survivors_end, dismiss_stand_in))
        return false;
    if (!pthread_setspecific(survivors_end, &stand_in) &&
        !pthread_barrier_init(&stand_in.meeting, NULL, 2) &&
        !pthread_create(&thread, NULL, serve, NULL))
        return true;
    pthread_key_delete(survivors_end);
    return false;
}

bool xa_run_on_stand_in(void (*run)(void*), void* argument)
{
    stand_in.has_started = stand_in.has_started || start_stand_in();
    if (!stand_in.has_started)
        return false;
    stand_in.run = run;
    stand_in.argument = argument;
    pthread_barrier_wait(&stand_in.meeting);
    pthread_barrier_wait(&stand_in.meeting);
    return true;
}

#else // Windows has no fork, and LLVM's runtime, which other systems use, mends itself after one.

bool xa_is_fork_survivor(void)
{
    return false;
}

bool xa_run_on_stand_in(void (*run)(void*), void* argument)
{
    (void)run, (void)argument;
    return false;
}

#endif
