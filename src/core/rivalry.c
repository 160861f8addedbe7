#include "core/rivalry.h"

#include <math.h>

// Before a trial is repeated, the favourite works for this many times what one of the trial's two
// calls lost. So trials add about 2%.
static const double patience = 100;
// A trial also finds cold caches, so it is taken to lose at least this part of a call.
static const double least_loss = 0.3;

static xa_rival other_than(xa_rival rival)
{
    return rival == XA_RIVAL_CPU ? XA_RIVAL_GPU : XA_RIVAL_CPU;
}

// 0 until it has been timed twice.
static double time_of(const xa_rivalry* rivalry, xa_rival rival)
{
    return fmin(rivalry->times[rival][0], rivalry->times[rival][1]);
}

static void set_times(xa_rivalry* rivalry, xa_rival rival, double latest, double before)
{
    rivalry->times[rival][0] = latest;
    rivalry->times[rival][1] = before;
}

xa_rivalry* xa_rivalry_for(xa_rivalries* all, xa_call_kind kind, xa_rival favourite)
{
    for (xa_rivalry* known = all->of; known < all->of + XA_RIVALRIES; known++)
        if (known->kind.function == kind.function && known->kind.work_octave == kind.work_octave &&
            known->kind.bytes_octave == kind.bytes_octave && known->kind.threads == kind.threads)
            return known;
    xa_rivalry* fresh = &all->of[all->oldest];
    all->oldest = (all->oldest + 1) % XA_RIVALRIES;
    *fresh = (xa_rivalry){.kind = kind, .favourite = favourite};
    return fresh;
}

xa_rival xa_next_rival(const xa_rivalry* rivalry, const double at_best[2])
{
    const xa_rival favourite = rivalry->favourite, other = other_than(favourite);
    const bool is_due =
        time_of(rivalry, other) == 0 && at_best[other] < time_of(rivalry, favourite);
    return is_due ? other : favourite;
}

void xa_note_time(xa_rivalry* rivalry, xa_rival rival, double time)
{
    if (!rivalry->has_started[rival]) {
        rivalry->has_started[rival] = true;
        return;
    }
    set_times(rivalry, rival, time, rivalry->times[rival][0]);
    const xa_rival other = other_than(rivalry->favourite);
    const double lead = time_of(rivalry, rivalry->favourite), behind = time_of(rivalry, other);
    rivalry->since_trial = rival == other ? 0 : rivalry->since_trial + time;
    if (behind == 0)
        return;
    if (behind < lead) {
        // A favourite that has slowed down may only have been interrupted. So its defeat counts as
        // narrow, and it soon gets a trial.
        const double narrow = fmin(lead, behind * (1 + least_loss));
        if (rival == rivalry->favourite)
            set_times(rivalry, rival, narrow, narrow);
        rivalry->favourite = other;
        rivalry->since_trial = 0;
    } else if (rivalry->since_trial > patience * fmax(behind - lead, least_loss * lead)) {
        set_times(rivalry, other, 0, 0);
    }
}

void xa_put_off_trial(xa_rivalry* rivalry)
{
    const double lost = 2 * time_of(rivalry, rivalry->favourite);
    set_times(rivalry, other_than(rivalry->favourite), lost, lost);
    rivalry->since_trial = 0;
}
