// The high-level calls, against the C library and plain arithmetic. The kernel writes the line of
// the first check that fails, and how many it made.
#include <initializer_list>

#include "kernel_operator.h"

using namespace AscendC;

constexpr int N = 72, ROWS = 3, COLUMNS = 21, PITCH = 24;
constexpr bool ON_950 = __NPU_ARCH__ == 3510;
constexpr SinConfig REDUCING{SinAlgo::RADIAN_REDUCTION};
constexpr CumSumConfig DOWNWARDS{false, false, true};

static int failed_line, made;

static double A(int i) {
    return ((i * 37 + 5) % 101 - 50) / 16.0;
}

static double B(int i) {
    return (i % 7 + 1) / 8.0;
}

template <class T>
static void Expect(int line, const LocalTensor<T> &result, int count, double (*want)(int)) {
    double tolerance = sizeof(T) == 2 ? 1e-3 : 1e-6;
    for (int i = 0; i < count; i++) {
        double wanted = want(i);
        if (wanted == wanted && !failed_line &&
            !(__builtin_fabs(double(result.GetValue(i)) - wanted) <=
              tolerance * (1 + __builtin_fabs(wanted))))
            failed_line = line;
    }
    made++;
}

// A NaN as `want` skips the element. `x` and `y` are the elements of the tensors a and b.
#define EXPECT(result, count, want)             \
    Expect(__LINE__, result, count, [](int i) { \
        double x = A(i), y = B(i);              \
        return double(want);                    \
    })
#define CHECK(want, ...) (__VA_ARGS__, EXPECT(z, N, want))
#define IN_MATRIX(want) (i % PITCH < COLUMNS ? (want) : __builtin_nan(""))

static double RowSum(int row, double (*of)(int)) {
    double sum = 0;
    for (int i = 0; i < COLUMNS; i++)
        sum += of(row * PITCH + i);
    return sum;
}

static double RowMax(int row) {
    double most = -99;
    for (int i = 0; i < COLUMNS; i++)
        most = A(row * PITCH + i) > most ? A(row * PITCH + i) : most;
    return most;
}

static double ExpSum(int row) {
    return RowSum(row, [](int i) { return __builtin_exp(A(i)); });
}

static double Average(int row) {
    return RowSum(row, A) / COLUMNS;
}

static double Square(int row) {
    return RowSum(row, [](int i) { return A(i) * A(i); }) / COLUMNS;
}

static double Variance(int row) {
    return Square(row) - Average(row) * Average(row);
}

static double Normal(int i) {
    return (A(i) - Average(i / PITCH)) / __builtin_sqrt(Variance(i / PITCH) + 0.5);
}

static double Dot(int row) {
    return RowSum(row, [](int i) { return A(i) * B(i); });
}

// Element i, normalised among `rows` runs of `columns` elements that lie `pitch` apart.
static double Among(int i, int first, int pitch, int rows, int columns) {
    double mean = 0, square = 0;
    for (int j = 0; j < rows * columns; j++) {
        double x = A(first + j / columns * pitch + j % columns);
        mean += x / (rows * columns);
        square += x * x / (rows * columns);
    }
    return (A(i) - mean) / __builtin_sqrt(square - mean * mean + 0.5);
}

// The sum of b times a row of LayerNorm with b as gamma, once element i has moved by `step`.
static double Loss(int i, double step) {
    int row = i / PITCH;
    double mean = Average(row) + step / COLUMNS, loss = 0;
    double square = Square(row) + step * (2 * A(i) + step) / COLUMNS;
    for (int j = row * PITCH; j < row * PITCH + COLUMNS; j++)
        loss += B(j) * B(j % PITCH) * (A(j) + (j == i) * step - mean);
    return loss / __builtin_sqrt(square - mean * mean + 0.5);
}

static double Slope(int i) {
    return (Loss(i, 1e-4) - Loss(i, -1e-4)) / 2e-4;
}

struct Checks {
    Checks() {
        pipe.InitBuffer(memory, 16384);
        int used = 0;
        for (LocalTensor<float> *tensor : {&a, &b, &z, &u, &v, &w}) {
            *tensor = memory.GetWithOffset<float>(N, used);
            used += 512;
        }
        tmp = memory.GetWithOffset<uint8_t>(8192, 8192);
        for (int i = 0; i < N; i++) {
            a.SetValue(i, A(i));
            b.SetValue(i, B(i));
        }
    }

    void Mathematics() {
        CHECK(__builtin_sin(x), Sin(z, a));
        CHECK(__builtin_cos(x), Cos(z, a, N));
        CHECK(__builtin_tanh(x), Tanh(z, a, tmp));
        CHECK(__builtin_erf(x), Erf(z, a, tmp, N));
        CHECK(__builtin_exp(x), Exp<float, 10>(z, a, tmp, N));
        CHECK(__builtin_pow(y, x), Power(z, b, a, N));
        CHECK(x * x * x, Power(z, a, 3.0f, tmp));
        CHECK(__builtin_exp2(x), Power(z, 2.0f, a));
        CHECK(__builtin_fmod(x, y), Fmod(z, a, b, tmp, N));
        CHECK(x > 1 ? 1 : x, ClampMax(z, a, tmp, 1.0f, N));
        CHECK(x / (1 + __builtin_exp(-2 * x)), Swish(z, a, N, 2.0f));
        CHECK(x * y / (1 + __builtin_exp(-2 * y)), SwiGLU(z, a, b, 2.0f, N));
        CHECK(1 + i / 4.0, Arange(z, 1.0f, 0.25f, N));
        CHECK(1 + i / 4.0 + 3 * x, Axpy(z, a, 3.0f, tmp, N));
        LocalTensor<half> h = u.ReinterpretCast<half>(), g = v.ReinterpretCast<half>();
        Cast(h, a, RoundMode::CAST_NONE, N);
        Gelu(g, h, N);
        EXPECT(g, N, x / 2 * (1 + __builtin_tanh(0.7978845608 * (x + 0.044715 * x * x * x))));
    }

#if __NPU_ARCH__ == 3510
    void OnlyOn950() {
        LocalTensor<bool> truths = u.ReinterpretCast<bool>();
        CHECK(__builtin_sin(x), Sin<float, false, REDUCING>(z, a, N));
        CHECK(x * y + x, Fma(z, a, b, a, N));
        CHECK(x < -1 ? -1 : x > y ? y : x, Clamp(z, a, -1.0f, b, N));
        CHECK(__builtin_cos(x), SinCos(v, z, a, N));
        CHECK(x != 0 ? y : 7, LogicalAnds(truths, a, 2.0f, N), Where(z, b, 7.0f, truths, N));
        CHECK(1, IsFinite(z, a, N));

        uint32_t to[] = {2, 3, 4, 3}, from[] = {2, 1, 4, 1};
        BroadcastTiling tiling;
        GetBroadcastTilingInfo<float>(4, to, from, false, tiling);
        CHECK(A(i / 36 * 4 + i / 3 % 4), Broadcast(z, a, to, from, &tiling));

        // The known answer of Random123 for ten rounds with every bit set.
        LocalTensor<uint32_t> words = u.ReinterpretCast<uint32_t>();
        PhiloxRandom<10>(words, {~0U, ~0U}, {~0U - 2, ~0U, ~0U, ~0U}, {8, 2, 4});
        if (words.GetValue(4) != 0x408f276d || words.GetValue(7) != 0x6d5451fd)
            failed_line = __LINE__;
    }
#endif

    void Reductions() {
        uint32_t padded[] = {ROWS, ON_950 ? PITCH : COLUMNS}, down[] = {9, 8};
        ReduceSum<float, Pattern::Reduce::AR>(z, a, tmp, padded, true);
        EXPECT(z, ROWS,
               RowSum(i, A) + ON_950 * (A(i * PITCH + 21) + A(i * PITCH + 22) + A(i * PITCH + 23)));
        ReduceMin<float, Pattern::Reduce::RA>(z, b, down, true);
        EXPECT(z, 8, 0.125);
        Mean(z, a, MeanParams{ROWS, PITCH, COLUMNS});
        EXPECT(z, ROWS, Average(i));
        CHECK(x + (i < 24 ? 0 : A(i - 24)) + (i < 48 ? 0 : A(i - 48)),
              CumSum<float, DOWNWARDS>(z, u, a, CumSumInfo{ROWS, PITCH}));
        EXPECT(u, PITCH, x + A(i + 24) + A(i + 48));
        uint32_t column[] = {9, 1};
        CHECK(A(i / 8), Broadcast<float, 2, 1>(z, a, down, column));
    }

    void Softmax() {
        SoftMaxTiling tiling;
        SoftMaxShapeInfo shape = {ROWS, PITCH, ROWS, COLUMNS};
        CHECK(IN_MATRIX(__builtin_exp(x) / ExpSum(i / PITCH)), SoftMax(z, u, v, a, tiling, shape));
        EXPECT(v, 8 * ROWS, RowMax(i / 8));
        CHECK(IN_MATRIX(__builtin_exp(x) / ExpSum(i / PITCH)),
              SimpleSoftMax(z, u, v, a, tmp, tiling, shape));
        // The same data again doubles the sum.
        CHECK(IN_MATRIX(__builtin_exp(x - RowMax(i / PITCH))),
              SoftmaxFlashV2<float, true>(z, u, v, a, w, u, v, tmp, tiling, shape));
        EXPECT(u, 8 * ROWS, 2 * ExpSum(i / 8) / __builtin_exp(RowMax(i / 8)));
        EXPECT(w, 8 * ROWS, 1);
        CHECK(IN_MATRIX(__builtin_exp(x) / ExpSum(i / PITCH) / 3),
              SoftmaxFlash(z, u, v, a, w, u, v, tiling, true, shape));
        EXPECT(w, 8 * ROWS, 2 / 3.0);
        CHECK(IN_MATRIX((y - Dot(i / PITCH)) * x), SoftmaxGrad(z, b, a, tiling, false, shape));
        Duplicate(v[8], 1.0f, 8);
        CHECK(i / PITCH == 1 ? 9 : __builtin_nan(""),
              AdjustSoftMaxRes(z, v, 0x3f800000, 9.0f, shape));
    }

    void Normalisation() {
        CHECK(IN_MATRIX(Normal(i) * B(i % PITCH) + A(i % PITCH)),
              LayerNorm(z, u, v, a, b, a, tmp, 0.5f, LayerNormTiling{1, ROWS, PITCH, COLUMNS}));
        EXPECT(v, ROWS, Variance(i));
        CHECK(IN_MATRIX(Normal(i)), Normalize<float, float, false, NLCFG_NOOPT>(
                                        z, w, u, v, a, b, b, 0.5f, {ROWS, COLUMNS, PITCH}));
        LayerNorm(z, u, v, a, b, a, 0.5f, {ROWS, COLUMNS, PITCH}, LayerNormSeparateTiling());
        EXPECT(v, ROWS, 1 / __builtin_sqrt(Variance(i) + 0.5));
        CHECK(IN_MATRIX(x * B(i % PITCH) / __builtin_sqrt(Square(i / PITCH) + 0.5)),
              RmsNorm(z, a, b, 0.5f, RmsNormTiling{ROWS, 1, PITCH, COLUMNS}));

        // The first row's 21 elements, eight at a time.
        Duplicate(u, 0.0f, 8);
        Duplicate(v, 0.0f, 8);
        for (uint32_t step = 0; step < 3; step++)
            WelfordUpdate(u, v, u, v, a[8 * step], {1, 8, step < 2 ? 8U : 5U, 1.0f / (step + 1)});
        WelfordFinalize(z, w, u, v, {3, 8, 3, 5, 2, 3, 1.0f / 8, 1.0f / COLUMNS});
        EXPECT(z, 1, Average(0));
        EXPECT(w, 1, Variance(0));
        static constexpr WelfordUpdateConfig copying = {true};
        CHECK(i < 5 ? (x + y) / 2 : x,
              WelfordUpdate<float, float, false, copying>(z, w, a, a, b, {1, N, 5, 0.5f}));
    }

    void AcrossRows() {
        // Each of 24 columns has three elements, and each of two groups two rows of six.
        CHECK(Among(i, i % 24, 24, 3, 1) * B(i / 24) + A(i / 24),
              BatchNorm(z, u, v, a, b, a, tmp, 0.5f, BatchNormTiling{3, 24}));
        EXPECT(u, 24, (x + A(i + 24) + A(i + 48)) / 3);
        GroupNorm(z, u, v, a, b, a, 0.5f, GroupNormTiling{1, 4, 6, 2, 2, 8});
        EXPECT(z, 32,
               i % 8 < 6 ? Among(i, i / 16 * 16, 8, 2, 6) * B(i / 8) + A(i / 8)
                         : __builtin_nan(""));

        LayerNorm(z, u, v, a, b, a, tmp, 0.5f, LayerNormTiling{1, ROWS, PITCH, COLUMNS});
        LayerNormGrad(z, w, b, a, v, u, b, 0.5f, LayerNormGradTiling{0, 1, ROWS, PITCH, COLUMNS});
        EXPECT(z, N, IN_MATRIX(Slope(i)));
        LayerNormGradBeta(u, v, w, b, LayerNormGradBetaTiling{0, 1, ROWS, PITCH, COLUMNS});
        EXPECT(u, COLUMNS, y * Normal(i) + B(i + 24) * Normal(i + 24) + B(i + 48) * Normal(i + 48));
        EXPECT(v, COLUMNS, y + B(i + 24) + B(i + 48));
    }

    void Rearranging() {
        LocalTensor<uint8_t> mask = u.ReinterpretCast<uint8_t>();
        for (int i = 0; i < 96; i++)
            mask.SetValue(i, i % 3 == 0);
        CHECK((i / 24 * 32 + i % 24) % 3 ? x : 7,
              Select(z, a, 7.0f, mask, tmp, SelectWithBytesMaskShapeInfo{3, 24, 32}));
        CHECK(i % 3 ? 0 : 4 * x, DropOut(z, a, mask, 0.25f, {3, 24, 24}));
        CHECK(i % 24 ? 0 : 2 * x, DropOut<float, true, 3>(z, a, mask, tmp, 0.5f, {3, 24, 3}));
        CHECK(i % 24 < 1 || i % 24 > 21 ? 5 : A(i / 24 * 21 + i % 24 - 1),
              Pad(z, a, {1, 2, 5}, PadTiling{3, 21, 21}));
        UnPad(z, a, {0, 3}, tmp, UnPadTiling{3, 24});
        EXPECT(z, 63, A(i / 21 * 24 + i % 21));
        CHECK(A(i % 9 * 8 + i / 9), Transpose(z, a, TransposeType::TRANSPOSE_ND2ND_ONLY,
                                              ConfusionTransposeTiling{8, 9, 8}));

        LocalTensor<int32_t> places = u.ReinterpretCast<int32_t>();
        TopK<float>(z, places, b, {}, {}, tmp, 8, {}, {2, 32, 32}, false);
        EXPECT(places, 8, i < 5 ? 7 * i : 7 * i - 34);
        EXPECT(z, 16, i % 8 < 5 ? 0.125 : 0.25);
#if __NPU_ARCH__ == 3510
        LocalTensor<uint32_t> order = u.ReinterpretCast<uint32_t>();
        Sort(z, order, b, tmp, 70);
        EXPECT(order, 70, i % 10 * 7 + __builtin_floor(i / 10.0));
#endif
    }

    void Quantisation() {
        LocalTensor<int8_t> small = u.ReinterpretCast<int8_t>();
        LocalTensor<half> h = v.ReinterpretCast<half>();
        AscendQuant(small, a, tmp, 64.0f, 2.0f, 64);
        EXPECT(small, 64, __builtin_fmin(__builtin_fmax(64 * x + 2, -128), 127));
        AscendQuant(small, a, b, 1.0f, 32, 64);
        EXPECT(small, 64, __builtin_rint(x * B(i % 32) + 1));
        small.SetSize(64);
        AscendAntiQuant<int8_t, half, false>(h, small, half(1), half(0.5), 2);
        EXPECT(h, 64, __builtin_rint(x * B(i % 32) + 1) / 2 + 0.5);
        LocalTensor<int32_t> whole = w.ReinterpretCast<int32_t>();
        Arange(whole, 0, 1, N);
        CHECK(IN_MATRIX(i * B(i % PITCH)), AscendDequant(z, whole, b, {ROWS, PITCH, COLUMNS}));
#if __NPU_ARCH__ == 3510
        static constexpr QuantizeConfig floors = {QuantizePolicy::PER_TOKEN, false,
                                                  RoundMode::CAST_FLOOR};
        Quantize<floors>(small, a, b, 9.0f, {2, 32});
        EXPECT(small, 64, __builtin_floor(x * B(i / 32)));
        static constexpr DequantizeConfig grouped = {DequantizePolicy::PER_GROUP};
        CHECK(i * B(i / 32), Dequantize<grouped>(z, whole, b, 0, {1, N, 32}));
        // The pairs 1 and -6, by 2 to the powers 0 and 1.
        Duplicate(small, int8_t(0xF2), 64);
        w.ReinterpretCast<uint16_t>().SetValue(0, 0x807F);
        AscendAntiQuant<fp4x2_e2m1_t, half, true>(h, small.ReinterpretCast<fp4x2_e2m1_t>()[64],
                                                  w.ReinterpretCast<fp8_e8m0_t>(), 64);
        EXPECT(h, 64, (i % 2 ? -6 : 1) * (i < 32 ? 1 : 2));
#else
        Duplicate(u.ReinterpretCast<uint16_t>(), uint16_t(0xF2F2), 32);
        AscendAntiQuant<int4b_t, half, false>(h, small.ReinterpretCast<int4b_t>(), half(3), tmp, 2);
        EXPECT(h, 128, i % 2 ? -3 : 6);
#endif
    }

    TPipe pipe;
    TBuf<> memory;
    LocalTensor<float> a, b, z, u, v, w;
    LocalTensor<uint8_t> tmp;
};

extern "C" __global__ __aicore__ void kernel(GM_ADDR y) {
    GlobalTensor<int32_t> out;
    out.SetGlobalBuffer((__gm__ int32_t *)y);
    Checks checks;
    checks.Mathematics();
    checks.Reductions();
    checks.Softmax();
    checks.Normalisation();
    checks.AcrossRows();
    checks.Rearranging();
    checks.Quantisation();
#if __NPU_ARCH__ == 3510
    checks.OnlyOn950();
#endif
    out.SetValue(0, failed_line);
    out.SetValue(1, made);
    DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(out);
}
