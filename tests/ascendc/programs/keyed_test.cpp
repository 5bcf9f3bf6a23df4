/* As a kernel's unit test is written. With an argument, it gives the kernel a stray pointer. */
#include <cstdio>

#ifdef __CCE_KT_TEST__
#include "tikicpulib.h"
#endif

extern "C" __global__ __aicore__ void keyed(GM_ADDR x, GM_ADDR tiling);

int main(int count, char **) {
    auto *x = static_cast<int32_t *>(AscendC::GmAlloc(64));
    auto *tiling = static_cast<int32_t *>(AscendC::GmAlloc(32));
    *x = 5;
    *tiling = 1;
    auto wrapped = [](int32_t *x, int32_t *tiling) { keyed((GM_ADDR)x, (GM_ADDR)tiling); };
    for (int key : {1, 2}) {
        ICPU_SET_TILING_KEY(key);
        ICPU_RUN_KF(wrapped, 1, x + (count > 1 ? 100 : 0), tiling);
        printf("%d\n", *x);
    }
    AscendC::GmFree(x);
    AscendC::GmFree(tiling);
}
