// Writes the final labels on the CPU.
#include "superpixels/cpu/stages.h"

static void write_regions(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const xa_sp_span rows = xa_sp_share(bands, band, s.height);
    for (int32_t y = rows.begin; y < rows.end; y++) {
        int32_t* numbers = XA_ROW(int32_t, s.views.labels, y);
        for (int32_t x = 0; x < s.width; x++)
            numbers[x] = s.targets[s.labels[y * s.width + x]];
    }
}

xa_status xa_sp_cpu_number(xa_engine* engine, const xa_sp_state* s)
{
    xa_sp_reference_number_regions(s);
    xa_sp_run_bands(engine, s, write_regions, NULL);
    return XA_OK;
}
