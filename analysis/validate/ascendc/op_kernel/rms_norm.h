// RMS norm of `count` rows of `length` halves, then a scale and a shift to int8. In x the weights
// follow the rows, and then come the scale and the shift, a line of L2 each.
// A tile is `batch` rows, and each queue has `buffers` of them.
#pragma once

constexpr float EPSILON = 1e-5f;
constexpr int32_t LANES = 64, BLOCK_FLOATS = 8, APART = 256;

constexpr Reg::CastTrait WIDEN = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                  Reg::MaskMergeMode::ZEROING, RoundMode::UNKNOWN};
constexpr Reg::CastTrait NARROW = {Reg::RegLayout::ZERO, Reg::SatMode::SAT,
                                   Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

struct Quantisation {
    float gain, shift;
};

using Floats = Reg::RegTensor<float>;

__simd_callee__ inline void LoadWidened(Floats &wide, __ubuf__ half *from, Reg::MaskReg &mask) {
    Reg::RegTensor<half> narrow;
    Reg::LoadAlign<half, Reg::LoadDist::DIST_UNPACK_B16>(narrow, from);
    Reg::Cast<float, half, WIDEN>(wide, narrow, mask);
}

__simd_vf__ inline void MeasureRows(__ubuf__ float *norms, __ubuf__ half *x, uint16_t rows,
                                    uint32_t length) {
    for (uint16_t row = 0; row < rows; row++) {
        Floats v, total;
        Reg::MaskReg all = Reg::CreateMask<float>();
        Reg::Duplicate(total, 0.0f);
        for (uint32_t at = 0, left = length; at < length; at += LANES) {
            Reg::MaskReg mask = Reg::UpdateMask<float>(left);
            LoadWidened(v, x + row * length + at, mask);
            Reg::Mul(v, v, v, mask);
            Reg::Add(total, total, v, all);
        }
        Reg::ReduceSum(total, total, all);
        Reg::Muls(total, total, 1.0f / length, all);
        Reg::Adds(total, total, EPSILON, all);
        Reg::Sqrt(total, total, all);
        Reg::StoreAlign<float, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(norms + row * BLOCK_FLOATS,
                                                                       total, all);
    }
}

__simd_vf__ inline void QuantiseRows(__ubuf__ int8_t *y, __ubuf__ half *x, __ubuf__ float *weights,
                                     __ubuf__ float *norms, uint16_t rows, uint32_t length,
                                     Quantisation to) {
    for (uint16_t row = 0; row < rows; row++) {
        Floats v, weight, norm;
        Reg::RegTensor<half> halves;
        Reg::RegTensor<int8_t> bytes;
        Reg::LoadAlign<float, Reg::LoadDist::DIST_BRC_B32>(norm, norms + row * BLOCK_FLOATS);
        for (uint32_t at = 0, left = length; at < length; at += LANES) {
            Reg::MaskReg mask = Reg::UpdateMask<float>(left);
            LoadWidened(v, x + row * length + at, mask);
            Reg::LoadAlign(weight, weights + at);
            Reg::Div(v, v, norm, mask);
            Reg::Mul(v, v, weight, mask);
            Reg::Muls(v, v, to.gain, mask);
            Reg::Adds(v, v, to.shift, mask);
            Reg::Cast<half, float, NARROW>(halves, v, mask);
            Reg::Cast<int8_t, half, NARROW>(bytes, halves, mask);
            Reg::StoreAlign<int8_t, Reg::StoreDist::DIST_PACK4_B32>(y + row * length + at, bytes,
                                                                    mask);
        }
    }
}

// One row, in thirteen calls that each cover all of it. `work` has room for three rows.
__aicore__ inline void NormByTensors(LocalTensor<int8_t> y, LocalTensor<half> x,
                                     LocalTensor<float> weights, LocalTensor<float> norm,
                                     LocalTensor<float> work, int32_t n, Quantisation to) {
    LocalTensor<float> v = work, w = work[n], spare = work[2 * n];
    Cast(v, x, RoundMode::CAST_NONE, n);
    Mul(w, v, v, n);
    ReduceSum(norm, w, spare, n);
    Duplicate(w, norm, n);
    Muls(w, w, 1.0f / n, n);
    Adds(w, w, EPSILON, n);
    Sqrt(w, w, n);
    Div(v, v, w, n);
    Mul(v, v, weights, n);
    Muls(v, v, to.gain, n);
    Adds(v, v, to.shift, n);
    Cast(w.ReinterpretCast<half>(), v, RoundMode::CAST_NONE, n);
    Cast(y, w.ReinterpretCast<half>(), RoundMode::CAST_RINT, n);
}

template <typename Queue>
__aicore__ inline LocalTensor<half> Fetch(Queue &queue, GlobalTensor<half> from, int32_t count) {
    LocalTensor<half> fresh = queue.template AllocTensor<half>();
    DataCopy(fresh, from, count);
    queue.EnQue(fresh);
    return queue.template DeQue<half>();
}

template <typename T> __aicore__ inline __ubuf__ T *InUb(const LocalTensor<T> &tensor) {
    return (__ubuf__ T *)tensor.GetPhyAddr();
}

__aicore__ inline void RmsNorm(GlobalTensor<half> x, GlobalTensor<int8_t> y, const BoardTiling &t) {
    int32_t n = t.length, tile = t.batch * n;
    TPipe pipe;
    TQue<TPosition::VECIN, 1> rows, narrowWeights;
    TQue<TPosition::VECOUT, 1> results;
    TBuf<> floats;
    pipe.InitBuffer(rows, t.buffers, tile * sizeof(half));
    pipe.InitBuffer(narrowWeights, 1, n * sizeof(half));
    pipe.InitBuffer(results, t.buffers, tile);
    pipe.InitBuffer(floats, ((t.form == BY_REGISTERS ? 1 : 4) * n + LANES) * sizeof(float));
    LocalTensor<float> norms = floats.Get<float>(), weights = norms[LANES];

    int64_t all = int64_t(t.count) * n, share = all / GetBlockNum(), first = GetBlockIdx() * share;
    Quantisation to = {x.GetValue(all + n), x.GetValue(all + n + APART)};
    for (int64_t at = first; at < first + share; at += tile) {
        if (at == first || t.form == RELOADING) {
            LocalTensor<half> narrow = Fetch(narrowWeights, x[all], n);
            Cast(weights, narrow, RoundMode::CAST_NONE, n);
            narrowWeights.FreeTensor(narrow);
        }
        LocalTensor<half> in = Fetch(rows, x[at], tile);
        LocalTensor<int8_t> out = results.AllocTensor<int8_t>();
        if (t.form == BY_REGISTERS) {
            MeasureRows(InUb(norms), InUb(in), t.batch, n);
            QuantiseRows(InUb(out), InUb(in), InUb(weights), InUb(norms), t.batch, n, to);
        } else {
            NormByTensors(out, in, weights, norms, weights[n], n, to);
        }
        rows.FreeTensor(in);
        results.EnQue(out);
        out = results.DeQue<int8_t>();
        DataCopy(y[at], out, tile);
        results.FreeTensor(out);
    }
}
