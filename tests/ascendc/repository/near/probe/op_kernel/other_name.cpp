#include "../helper/put.h"
#include "kernel_operator.h"
#include "probe_tiling.h"

using namespace AscendC;

#if ORIG_DTYPE_SEEN != DT_INT32 || FORMAT_X != FORMAT_ND
#error "the types and formats are not those of the run"
#endif

template <typename T, int SIZE, bool FLAG>
__global__ __aicore__ void probe(GM_ADDR x, GM_ADDR offset, GM_ADDR factors, GM_ADDR y,
                                 GM_ADDR seen, GM_ADDR workspace, GM_ADDR tiling) {
    static_assert(std::is_same_v<T, DTYPE_X> && std::is_same_v<T, DTYPE_OFFSET> && FLAG);
    REGISTER_TILING_DEFAULT(ProbeTiling);
    GET_TILING_DATA(t, tiling);
    ListTensorDesc inputs(x), outputs(y);
    T added = offset ? *(__gm__ T *)offset : 0;
    for (uint32_t i = 0; i < inputs.GetSize(); i++)
        Put(outputs.GetDataPtr<T>(i), T(*inputs.GetDataPtr<T>(i) * t.members[i].factor + added));

    uint64_t dims[2];
    TensorDesc<T> last;
    last.SetShapeAddr(dims);
    inputs.GetDesc(last, inputs.GetSize() - 1);
    int32_t facts[] = {int32_t(inputs.GetSize()), int32_t(dims[0]), int32_t(dims[1]), SIZE};
    for (int i = 0; i < 4; i++)
        Put((__gm__ int32_t *)seen + i + t.shift, facts[i]);
}
