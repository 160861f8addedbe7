#include "support/quality.h"

void tally(error_rate* rate, bool counts, bool is_wrong)
{
    rate->counted += counts;
    rate->wrong += counts && is_wrong;
}

double percent(error_rate rate)
{
    assert_true(rate.counted > 0);
    return 100.0 * (double)rate.wrong / (double)rate.counted;
}

bool is_at_most(const char* name, double figure, double limit)
{
    const bool holds = figure <= limit;
    (holds ? print_message : print_error)("%s: %.3f, %s the limit of %g\n", name, figure,
                                          holds ? "within" : "past", limit);
    return holds;
}
