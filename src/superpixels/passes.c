// The passes on the host.
#include "superpixels/passes.h"

#include "platform/vectors.h"

// The copy of the state tells the compiler that no store changes it.
#define DEFINE_LOOP(function)                                                                      \
    static XA_VECTORISED(void, function##_loop, (const xa_sp_state* state, xa_sp_pass pass),       \
                         (state, pass))                                                            \
    {                                                                                              \
        const xa_sp_state s = *state;                                                              \
        for (int32_t y = pass.top; y < pass.bottom; y++)                                           \
            for (int32_t x = pass.left; x < pass.right; x++)                                       \
                function(&s, x, y);                                                                \
    }
XA_SP_PASSES(DEFINE_LOOP)

void xa_sp_run_pass(const xa_sp_state* s, xa_sp_pass pass)
{
#define LIST_LOOP(function) function##_loop,
    static void (*const loops[])(const xa_sp_state*, xa_sp_pass) = {XA_SP_PASSES(LIST_LOOP)};
    loops[pass.name](s, pass);
}
