// Highway compiles this file once for each instruction set, by including it again.

// All but these. SVE's vectors have no size, so they cannot be members; the rest would add nothing.
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_WASM | HWY_EMU128 | HWY_SCALAR))
// Keeps the scalar set even where a vector one is the baseline.
#ifndef HWY_COMPILE_ONLY_STATIC
#define HWY_COMPILE_ALL_ATTAINABLE
#endif

#include "core/runtime/pose/kernels.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/runtime/pose/kernels.cc"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/runtime/pose/capture_kernels-inl.h"
#include "core/runtime/pose/crowd_kernel-inl.h"
#include "core/runtime/pose/hitbox_kernel-inl.h"
#include "core/runtime/pose/local_kernels-inl.h"
#include "core/runtime/pose/lone_kernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

// A few characters take narrow vectors, which move less memory for the same bits.
template <Scales kKind>
static void OutputChangingScales(const OutputJob& job) {
  if (job.lanes.size() <= 4) {
    CrowdKernel<hn::CappedTag<float, 4>, kKind>(job).Run();
  } else {
    CrowdKernel<Wide, kKind>(job).Run();
  }
}

static void Output(const OutputJob& job) {
  if (job.assets->scale_kind == ScaleKind::kGeneral) {
    OutputChangingScales<Scales::kGeneral>(job);
  } else if (job.local || job.extent.components > kScale) {
    OutputChangingScales<Scales::kUniform>(job);
  } else if (job.lanes.size() > 2) {
    CrowdKernel<Wide, Scales::kFixed>(job).Run();
  } else {
    for (const OutputLane& character : job.lanes) LoneKernel(job, character).Run();
  }
}

static void CopyNonTemporal(std::span<const std::byte> from, std::byte* to) {
  const size_t head =
      std::min(from.size(), (0 - reinterpret_cast<uintptr_t>(to)) % kCacheLineBytes);
  const size_t tail = from.size() - (from.size() - head) % kCacheLineBytes;
  for (size_t at = head; at < tail; at += kLanes * sizeof(float)) {
    const Floats floats = hn::LoadU(Wide(), reinterpret_cast<const float*>(&from[at]));
    hn::Stream(floats, Wide(), reinterpret_cast<float*>(to + at));
  }
  hwy::FlushStream();
  std::memcpy(to, from.data(), head);
  std::memcpy(to + tail, from.data() + tail, from.size() - tail);
}

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace posewire::HWY_NAMESPACE {

static const Kernels* GetKernels() {
  static constexpr Kernels kKernels = {kLanes, &MixLayers,    &Offset,         &Output,
                                       &Bound, &NearHitboxes, &CopyNonTemporal};
  return &kKernels;
}

}  // namespace posewire::HWY_NAMESPACE

#if HWY_ONCE
#ifdef HWY_COMPILE_ONLY_STATIC
// Highway's library would define this, for its assertions.
void hwy::Abort(const char* /*file*/, int /*line*/, const char* /*format*/, ...) { std::abort(); }
#endif

// The compiler asks the CPU, so that the runtime needs none of Highway's library.
std::vector<posewire::KernelSet> posewire::SupportedKernelSets() {
  std::vector<KernelSet> sets;
  const auto add = [&sets](const char* name, bool supported, const Kernels* (*get)()) {
    if (supported && get != nullptr) sets.push_back({name, get()});
  };
#ifdef HWY_COMPILE_ONLY_STATIC
  add(hwy::TargetName(HWY_STATIC_TARGET), true, HWY_STATIC_DISPATCH(GetKernels));
#else
#if HWY_ARCH_X86
  __builtin_cpu_init();
  // Each of Highway's targets may use all of these.
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("aes") &&
                    __builtin_cpu_supports("pclmul");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("f16c");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512cd");
  add("avx512", avx512, HWY_CHOOSE_AVX3(GetKernels));
  add("avx2", avx2, HWY_CHOOSE_AVX2(GetKernels));
  add("sse4", sse4, HWY_CHOOSE_SSE4(GetKernels));
#elif HWY_ARCH_ARM_A64
  add("neon", true, HWY_STATIC_DISPATCH(GetKernels));
#endif
  add("scalar", true, HWY_CHOOSE_FALLBACK(GetKernels));
#endif
  return sets;
}
#endif
