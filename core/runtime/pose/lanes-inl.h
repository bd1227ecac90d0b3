// Vectors and quaternions whose components are SIMD vectors. Included once per instruction set.
#if defined(POSEWIRE_CORE_POSE_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEWIRE_CORE_POSE_LANES_INL_H_
#undef POSEWIRE_CORE_POSE_LANES_INL_H_
#else
#define POSEWIRE_CORE_POSE_LANES_INL_H_
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace posewire::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The widest vector, up to a block.
using Wide = hn::CappedTag<float, 16>;
inline constexpr int kLanes = hn::MaxLanes(Wide());

template <class D>
struct Vec3s {
  hn::Vec<D> x, y, z;
};

template <class D>
struct Quats {
  hn::Vec<D> x, y, z, w;
};

template <class D>
struct Matrices {
  Vec3s<D> x, y, z;
};

template <class V>
HWY_INLINE V Mix(V a, V b, V t) {
  return a + (b - a) * t;
}

template <class D>
HWY_INLINE Vec3s<D> Plus(const Vec3s<D>& a, const Vec3s<D>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class D>
HWY_INLINE Vec3s<D> Times(const Vec3s<D>& v, hn::Vec<D> s) {
  return {v.x * s, v.y * s, v.z * s};
}

template <class D>
HWY_INLINE hn::Vec<D> SquaredLength(const Vec3s<D>& v) {
  return v.x * v.x + v.y * v.y + v.z * v.z;
}

template <class D>
HWY_INLINE Vec3s<D> CrossProduct(const Vec3s<D>& a, const Vec3s<D>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class D>
HWY_INLINE hn::Vec<D> DotProduct(const Quats<D>& a, const Quats<D>& b) {
  return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

// The rotation `b` followed by `a`. lone_kernel-inl.h repeats this and Rotated(), rounding for
// rounding.
template <class D>
HWY_INLINE Quats<D> Product(const Quats<D>& a, const Quats<D>& b) {
  return {(a.w * b.x - a.z * b.y) + (a.x * b.w + a.y * b.z),
          (a.w * b.y - a.x * b.z) + (a.y * b.w + a.z * b.x),
          (a.w * b.z - a.y * b.x) + (a.z * b.w + a.x * b.y),
          (a.w * b.w - a.z * b.z) - (a.x * b.x + a.y * b.y)};
}

template <class D>
HWY_INLINE Vec3s<D> Rotated(const Quats<D>& q, const Vec3s<D>& v) {
  const Vec3s<D> axis{q.x, q.y, q.z};
  const Vec3s<D> cross = CrossProduct(axis, v);
  const Vec3s<D> twice = Plus(cross, cross);
  return Plus(Plus(v, Times(twice, q.w)), CrossProduct(axis, twice));
}

// A true square root and division: the CPUs' estimates differ from one maker to the next.
template <class D>
HWY_INLINE Quats<D> Unit(const Quats<D>& q) {
  const auto factor = hn::Set(D(), 1.0F) / hn::Sqrt(DotProduct(q, q));
  return {q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

// `value`, negated where `side` is negative.
template <class V>
HWY_INLINE V OnSide(V value, V side) {
  return hn::Xor(value, hn::And(side, hn::SignBit(hn::DFromV<V>())));
}

template <class D>
HWY_INLINE Matrices<D> ToMatrices(const Quats<D>& q, const Vec3s<D>& scale) {
  const auto one = hn::Set(D(), 1.0F);
  const auto x2 = q.x + q.x;
  const auto y2 = q.y + q.y;
  const auto z2 = q.z + q.z;
  const Vec3s<D> x{one - (q.y * y2 + q.z * z2), q.x * y2 + q.w * z2, q.x * z2 - q.w * y2};
  const Vec3s<D> y{q.x * y2 - q.w * z2, one - (q.x * x2 + q.z * z2), q.y * z2 + q.w * x2};
  const Vec3s<D> z{q.x * z2 + q.w * y2, q.y * z2 - q.w * x2, one - (q.x * x2 + q.y * y2)};
  return {Times(x, scale.x), Times(y, scale.y), Times(z, scale.z)};
}

template <class D>
HWY_INLINE Vec3s<D> Transformed(const Matrices<D>& m, const Vec3s<D>& v) {
  return Plus(Plus(Times(m.x, v.x), Times(m.y, v.y)), Times(m.z, v.z));
}

}  // namespace posewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
