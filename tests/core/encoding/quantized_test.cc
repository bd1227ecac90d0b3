#include "core/messages/encoding/quantized.h"

#include <cmath>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "gmock/gmock.h"
#include "tests/support/near.h"
#include "tests/support/random.h"

namespace posewire::test {
namespace {

using ::testing::ElementsAre;
using Bones = std::vector<Transform>;

v1::PoseBatch Encode(const std::vector<Bones>& characters) {
  v1::PoseBatch batch;
  batch.set_bone_size(kQuantizedBoneSize);
  for (const Bones& bones : characters) {
    std::vector<float> floats;
    for (const auto& [p, q, s] : bones) {
      for (const double x : {p.x, p.y, p.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z}) {
        floats.push_back(static_cast<float>(x));
      }
    }
    batch.add_characters(batch.characters_size());
    batch.set_bone_count(bones.size());
    AppendQuantized(floats, &batch);
  }
  return batch;
}

Bones Decode(const v1::PoseBatch& batch) {
  const std::vector<float> floats = DecodeQuantized(batch).value();
  Bones bones;
  for (size_t i = 0; i < floats.size(); i += 10) {
    const float* f = &floats[i];
    bones.push_back({{f[0], f[1], f[2]}, {f[3], f[4], f[5], f[6]}, {f[7], f[8], f[9]}});
  }
  return bones;
}

TEST(QuantizedTest, StaysWithinAMillimetreAndATenthOfADegree) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 place = random.Vector(-500, 500);
    const double half_span = random.Pick({1.0, 262.0});
    Bones bones;
    for (int i = 0; i < 100; ++i) {
      // The error is greatest where all four components are alike.
      const Quat even = Normalized(Quat{1, -1, 1, -1} + random.Rotation() * 0.02);
      bones.push_back({place + random.Vector(-half_span, half_span),
                       random.Chance(0.5) ? even : random.Rotation()});
    }
    const v1::PoseBatch batch = Encode({bones});
    ASSERT_EQ(batch.data().size(), 12 * bones.size());
    const Bones decoded = Decode(batch);
    for (size_t i = 0; i < bones.size(); ++i) {
      ASSERT_LT(Length(decoded[i].position - bones[i].position), 0.001);
      ASSERT_LT(DegreesBetween(decoded[i].rotation, bones[i].rotation), 0.1);
    }
  }
}

TEST(QuantizedTest, LaysOutBitsAsDocumented) {
  const v1::PoseBatch batch =
      Encode({{{{1, 2, 3}}, {{1.001, 2.002, 3.003}, {0, -1, 0, 0}, {2, 1, 1}}}});
  EXPECT_THAT(batch.quantization().grids(), ElementsAre(1, 2, 3, 0.001F));
  const auto field = [&](int first, int count) {
    int value = 0;
    for (int i = 0; i < count; ++i) {
      value |= (batch.data()[12 + (first + i) / 8] >> (first + i) % 8 & 1) << i;
    }
    return value;
  };
  EXPECT_THAT((std::vector{field(0, 19), field(19, 19), field(38, 19), field(57, 12), field(69, 12),
                           field(81, 12), field(93, 2), field(95, 1)}),
              ElementsAre(1, 2, 3, 2047, 2047, 2047, 1, 1));
}

TEST(QuantizedTest, EachCharacterHasItsOwnGridAndOnlyScaledBonesSendAScale) {
  const v1::PoseBatch batch = Encode({{{{}, {}, {1.000001, 1, 1}}, {{}, {}, {-1, 2, 0}}},
                                      {{{9000, 0, 0}, {}, {1, 1, 3}}, {{9001, 0, 0}}}});
  EXPECT_THAT(batch.quantization().scales(), ElementsAre(-1, 2, 0, 1, 1, 3));
  const Bones bones = Decode(batch);
  EXPECT_EQ(bones[0].scale, kUnitScale);
  EXPECT_EQ(bones[1].scale, (Vec3{-1, 2, 0}));
  EXPECT_EQ(bones[2].scale, (Vec3{1, 1, 3}));
  EXPECT_THAT(bones[3].position, IsNear({9001, 0, 0}));
}

TEST(QuantizedTest, TheUnitGrowsForAVeryWidePose) {
  const Bones bones = Decode(Encode({{{{0, 0, 0}}, {{0, 5240, 0}}, {{0, 1234.567, 0}}}}));
  EXPECT_THAT(bones[1].position, IsNear({0, 5240, 0}, 0.005));
  EXPECT_THAT(bones[2].position, IsNear({0, 1234.567, 0}, 0.005));
}

TEST(QuantizedTest, ValuesThatAreNotFiniteBecomeZero) {
  const Bones bones = Decode(Encode({{{{NAN, INFINITY, 2}, {NAN, 0, 0, NAN}, {1, NAN, 1}}}}));
  EXPECT_EQ(bones[0].position, (Vec3{0, 0, 2}));
  EXPECT_EQ(bones[0].rotation, Quat{});
  EXPECT_EQ(bones[0].scale, (Vec3{1, 0, 1}));
}

TEST(QuantizedTest, RefusesABatchWhoseSizesDisagree) {
  const auto field_at_fault = [](void (*damage)(v1::PoseBatch&)) {
    v1::PoseBatch batch = Encode({{{{}, {}, {2, 2, 2}}}});
    damage(batch);
    return ToError(DecodeQuantized(batch).status()).field();
  };
  EXPECT_EQ(field_at_fault([](auto& b) { b.mutable_data()->pop_back(); }), "data");
  EXPECT_EQ(field_at_fault([](auto& b) { b.set_bone_count(1U << 31); }), "data");
  EXPECT_EQ(field_at_fault([](auto& b) { b.set_bone_size(40); }), "bone_size");
  EXPECT_EQ(field_at_fault([](auto& b) { b.add_characters(9); }), "quantization.grids");
  EXPECT_EQ(field_at_fault([](auto& b) { b.mutable_quantization()->clear_scales(); }),
            "quantization.scales");
}

}  // namespace
}  // namespace posewire::test
