/* Conversions of pairs, to and from the floats of 8 bits. */
#pragma once

#include "aivsim_device/simt/namespace.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the vendor's names
// clang-format off
struct alignas(2) hifloat8x2_t { hifloat8_t x, y; };
struct alignas(2) float8_e4m3x2_t { float8_e4m3_t x, y; };
struct alignas(2) float8_e5m2x2_t { float8_e5m2_t x, y; };

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = uint16_t;

#define AIVSIM_BYTES(way, v) uint16_t(convert<uint8_t>("convert." way, v.x) | convert<uint8_t>("convert." way, v.y) << 8)
#define AIVSIM_NARROWS(name, From, way) \
    template <class = void> AIVSIM_SIMT_FUNCTION(hifloat8x2_t, name, (From v), bit_cast<hifloat8x2_t>(AIVSIM_BYTES(way, v))) \
    template <class = void> AIVSIM_SIMT_FUNCTION(hifloat8x2_t, name##_sat, (From v), bit_cast<hifloat8x2_t>(AIVSIM_BYTES(way "_sat", v)))
#define AIVSIM_WIDENS(name, To, From, way) \
    template <class = void> AIVSIM_SIMT_FUNCTION(To, name, (From v), \
        {convert<decltype(To::x)>("convert." way, v.x.data), convert<decltype(To::x)>("convert." way, v.y.data)})

AIVSIM_NARROWS(__float22hif82_rna, float2, "hif8") AIVSIM_NARROWS(__float22hif82_rh, float2, "hif8_hybrid")
AIVSIM_NARROWS(__half22hif82_rna, half2, "hif8")   AIVSIM_NARROWS(__half22hif82_rh, half2, "hif8_hybrid")
AIVSIM_WIDENS(__hif822float2, float2, hifloat8x2_t, "hif8")      AIVSIM_WIDENS(__hif822half2, half2, hifloat8x2_t, "hif8")
AIVSIM_WIDENS(__e4m3x22float2, float2, float8_e4m3x2_t, "e4m3")  AIVSIM_WIDENS(__e5m2x22float2, float2, float8_e5m2x2_t, "e5m2")

template <class = void> AIVSIM_SIMT_FUNCTION(__asc_fp8x2_storage_t, __asc_cvt_float2_to_fp8x2,
    (float2 v, __asc_saturation_t saturation, __asc_fp8_interpretation_t type),
    saturation == __ASC_NOSAT ? (type == __ASC_E4M3 ? AIVSIM_BYTES("e4m3", v) : AIVSIM_BYTES("e5m2", v))
                              : (type == __ASC_E4M3 ? AIVSIM_BYTES("e4m3_sat", v) : AIVSIM_BYTES("e5m2_sat", v)))
// clang-format on
// NOLINTEND(bugprone-reserved-identifier)

#undef AIVSIM_WIDENS
#undef AIVSIM_NARROWS
#undef AIVSIM_BYTES
