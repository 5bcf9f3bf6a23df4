// One core does one thing `count` times, on `length` elements.
#pragma once

template <HardEvent event> __aicore__ inline void Hand() {
    SetFlag<event>(EVENT_ID0);
    WaitFlag<event>(EVENT_ID0);
}

// Each call writes what the one before it wrote, and so waits for it.
template <typename Step> __aicore__ inline void Again(int32_t count, Step step) {
    for (int32_t i = 0; i < count; i++)
        step();
}

// Neither pipe waits for the other, and each finishes a copy before it starts the next.
__aicore__ inline void CopyBothWays(GlobalTensor<half> from, GlobalTensor<half> to,
                                    LocalTensor<half> in, LocalTensor<half> out,
                                    const BoardTiling &t) {
    Duplicate(out, half(1), t.length);
    Hand<HardEvent::V_MTE3>();
    for (int64_t at = 0; at < int64_t(t.count) * t.length; at += t.length) {
        DataCopy(in, from[at], t.length);
        DataCopy(to[at], out, t.length);
        PipeBarrier<PIPE_MTE2>();
        PipeBarrier<PIPE_MTE3>();
    }
}

// The scalar unit adds the two halves of each tile of x.
__aicore__ inline void AddElements(GlobalTensor<half> x, GlobalTensor<half> y, LocalTensor<half> a,
                                   const BoardTiling &t) {
    uint32_t n = t.length;
    LocalTensor<half> b = a[n], c = a[2 * n];
    for (int64_t at = 0; at < int64_t(t.count) * n; at += n) {
        DataCopy(a, x[2 * at], 2 * n);
        Hand<HardEvent::MTE2_S>();
        for (uint32_t i = 0; i < n; i++)
            c.SetValue(i, half(float(a.GetValue(i)) + float(b.GetValue(i))));
        Hand<HardEvent::S_MTE3>();
        DataCopy(y[at], c, n);
        PipeBarrier<PIPE_ALL>();
    }
}

__aicore__ inline void OneCore(GlobalTensor<half> x, GlobalTensor<half> y, const BoardTiling &t) {
    int32_t n = t.length;
    TPipe pipe;
    TBuf<> all;
    pipe.InitBuffer(all, (t.form == COPIES ? 2 : 3) * n * sizeof(half));
    LocalTensor<half> a = all.Get<half>(), b = a[n];
    if (t.form == COPIES)
        return CopyBothWays(x, y, a, b, t);
    if (t.form == ELEMENTS)
        return AddElements(x, y, a, t);

    LocalTensor<half> c = a[2 * n];
    DataCopy(a, x, 2 * n);
    Hand<HardEvent::MTE2_V>();
    switch (t.form) {
    case SUMS: Again(t.count, [&] { Add(c, a, b, n); }); break;
    case PRODUCTS: Again(t.count, [&] { Mul(c, a, b, n); }); break;
    case MAXIMA: Again(t.count, [&] { Max(c, a, b, n); }); break;
    case MINIMA: Again(t.count, [&] { Min(c, a, b, n); }); break;
    case FUNCTIONS:
        Again(t.count, [&] {
            Exp(c, a, n);
            Ln(c, c, n);
            Sqrt(c, c, n);
            Rsqrt(c, c, n);
        });
        break;
    default:
        float value = n;
        Again(t.count, [&] { value = value * 0.75f + 1; });
        Duplicate(c, half(value), n);
    }
    Hand<HardEvent::V_MTE3>();
    DataCopy(y, c, n);
}
