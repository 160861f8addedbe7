// The labels of a row in both views, and from them the left view's checked estimates.
#include "stereo/cpu/stages.h"

#include "stereo/maths/check.h"
#include "stereo/maths/decide.h"

enum { CHUNK = 256 };

// Decides the labels of the `count` pixels of row y at `columns`. Their ballots are transposed into
// an array for each word, so that the loop over xa_stereo_elect vectorises.
XA_INLINE void settle(const xa_cpu_matcher* matcher, int view, int32_t y, const int32_t* columns,
                      int32_t count, int16_t* labels)
{
    enum { WORDS = sizeof(xa_stereo_ballot) / sizeof(int32_t) };
    typedef union {
        xa_stereo_ballot ballot;
        int32_t words[WORDS];
    } record;
    int32_t words[WORDS][CHUNK], elected[CHUNK];
    for (int32_t i = 0; i < count; i++) {
        const record polled = {xa_stereo_poll(matcher->job, &matcher->pyramid, view,
                                              (xa_voxel){.x = columns[i], .y = y})};
        XA_UNROLL
        for (int word = 0; word < WORDS; word++)
            words[word][i] = polled.words[word];
    }
    const xa_stereo_level pixels = matcher->job->levels[0];
    for (int32_t i = 0; i < count; i++) {
        record polled;
        XA_UNROLL
        for (int word = 0; word < WORDS; word++)
            polled.words[word] = words[word][i];
        elected[i] = xa_stereo_elect(&pixels, &polled.ballot);
    }
    for (int32_t i = 0; i < count; i++)
        labels[columns[i]] = (int16_t)elected[i];
}

XA_INLINE void decide_row(const xa_cpu_matcher* matcher, int view, int32_t y, int16_t* labels)
{
    const xa_stereo_job* job = matcher->job;
    const xa_stereo_ranking* rankings = matcher->pyramid.rankings[view][1];
    const int32_t last = job->levels[1].width - 1;
    const xa_stereo_ranking* parents = rankings + xa_stereo_voter(job, 0, y, 0);
    const xa_stereo_ranking* across = rankings + xa_stereo_voter(job, 0, y, 2);
    for (int32_t left = 0; left < job->width; left += CHUNK) {
        // Most pixels' voters all have the same winner, which settles the label. The other pixels
        // are listed, without a branch, for a full election.
        int32_t disputed[CHUNK + 1], count = 0;
        const int32_t end = xa_min(left + CHUNK, job->width);
        for (int32_t x = left; x < end; x++) {
            const int16_t winner = labels[x] = parents[x >> 1].winner;
            const int16_t beside = parents[xa_clamp((x >> 1) + 2 * (x & 1) - 1, 0, last)].winner;
            disputed[count] = x;
            count += (winner != beside) | (winner != across[x >> 1].winner);
        }
        settle(matcher, view, y, disputed, count, labels);
    }
}

XA_INLINE void leave_out_masked(const xa_image* mask, int32_t y, int16_t* restrict labels)
{
    const uint8_t* row = XA_ROW(const uint8_t, *mask, y);
    for (int32_t x = 0; x < mask->width; x++)
        labels[x] = row[x] ? labels[x] : XA_STEREO_NO_LABEL;
}

// Checks and refines a row of the left view, turning its labels into estimates in place. A pixel
// that is not refined keeps differences of 0, which give a fraction of 0.
XA_INLINE void check_row(const xa_cpu_matcher* matcher, int32_t y, const int16_t* right_labels,
                         int16_t* restrict row)
{
    const xa_stereo_job* job = matcher->job;
    const uint32_t* own = matcher->pyramid.descriptors[XA_STEREO_LEFT] + y * job->levels[0].width;
    const uint32_t* other =
        matcher->pyramid.descriptors[XA_STEREO_RIGHT] + y * job->levels[0].width;
    const uint32_t* colours =
        matcher->pyramid.colours[XA_STEREO_LEFT][0] + y * job->levels[0].width;
    for (int32_t left = 0; left < job->width; left += CHUNK) {
        const int32_t count = xa_min(CHUNK, job->width - left);
        int32_t differences[3][CHUNK] = {0};
        for (int32_t i = 0, x = left; i < count; i++, x++) {
            const int32_t label = row[x], match = xa_stereo_match(job, XA_STEREO_LEFT, x, label);
            const int32_t start = xa_stereo_texture_start(job, x);
            const int32_t texture =
                start < 0 ? XA_STEREO_MIN_TEXTURE
                          : xa_block_difference(own + start, own + start + 1, XA_STEREO_RUN, 1, 0);
            row[x] = xa_stereo_check_label(job, right_labels, x, label, colours[x], texture);
            if (xa_stereo_is_agreed(row[x], label) && xa_stereo_can_refine(job, x, label))
                XA_UNROLL
            for (int step = 0; step < 3; step++)
                differences[step][i] =
                    xa_block_difference(own + x - 1, other + match - step, XA_STEREO_RUN, 1, 0);
        }
        for (int32_t i = 0; i < count; i++)
            row[left + i] += xa_stereo_estimate(
                xa_stereo_fraction(differences[0][i], differences[1][i], differences[2][i]), false);
    }
}

XA_VECTORISED(void, xa_cpu_stereo_decide_and_check, (const xa_stereo_pass* pass, int32_t y),
              (pass, y))
{
    // Local copies: the compiler can tell that no store changes them, and need not reload them.
    const xa_stereo_job job = *pass->matcher->job;
    xa_cpu_matcher copy = *pass->matcher;
    copy.job = &job;
    const xa_cpu_matcher* matcher = &copy;
    int16_t* right_labels = matcher->planes.right_labels + y * matcher->job->width;
    int16_t* row = matcher->planes.checked + y * matcher->job->width;
    if (matcher->job->solved_views == XA_STEREO_VIEWS)
        decide_row(matcher, XA_STEREO_RIGHT, y, right_labels);
    if (job.solved_views == XA_STEREO_VIEWS && job.masks[XA_STEREO_RIGHT].data)
        leave_out_masked(&job.masks[XA_STEREO_RIGHT], y, right_labels);
    decide_row(matcher, XA_STEREO_LEFT, y, row);
    check_row(matcher, y, right_labels, row);
}
