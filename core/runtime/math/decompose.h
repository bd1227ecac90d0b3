// Matrices as position, rotation and scale.
#pragma once

#include <optional>
#include <span>

#include "core/runtime/math/transform.h"

namespace posewire {

// From 16 numbers in column order; the bottom row is ignored.
Affine FromColumns(std::span<const double> numbers);

// Exact unless the matrix has shear. A mirror becomes a negative X scale.
Transform Decompose(const Affine& matrix);

// Two transforms whose product, `outer * inner`, is a matrix.
struct ShearedTransform {
  Transform outer;
  Transform inner;
};

// Nothing if the matrix has no more shear than rounding leaves, so that Decompose serves.
std::optional<ShearedTransform> DecomposeSheared(const Affine& matrix);

}  // namespace posewire
