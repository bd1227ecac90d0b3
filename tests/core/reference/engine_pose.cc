#include "tests/core/reference/engine_pose.h"

#include <cstring>

#include "core/base/messages.h"

namespace posewire::test {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionResult;
using ::testing::AssertionSuccess;

double AxisError(const Affine& a, const Affine& b) {
  return std::max({Length(a.x - b.x), Length(a.y - b.y), Length(a.z - b.z)});
}

}  // namespace

// The fields of queries are fixed, so they are parsed once.
naive::Pose LocalPose(Stage& stage) {
  static const auto query = FromYaml<v1::Query>("{pose: {character: 1, space: local}}");
  const v1::QueryResult result = stage.Ask(query);
  naive::Pose pose;
  for (const v1::NamedTransform& bone : result.pose().bones()) {
    pose.push_back(
        {ToTransform(bone), bone.has_own_scale() ? ToVec3(bone.own_scale()) : kUnitScale});
  }
  return pose;
}

std::vector<Affine> Matrices(Stage& stage) {
  static const auto query = FromYaml<v1::Query>("{packed_poses: {encoding: matrices}}");
  const std::string data = stage.Ask(query).packed_poses().batches().at(0).data();
  std::vector<Affine> matrices;
  for (size_t at = 0; at < data.size(); at += 48) {
    float m[12];
    std::memcpy(m, &data[at], sizeof m);
    matrices.push_back(
        {{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}, {m[9], m[10], m[11]}});
  }
  return matrices;
}

// Layers add up their clips' errors, so these bounds are twice a clip's.
AssertionResult SameLocalPose(const naive::Pose& actual, const naive::Pose& expected) {
  if (actual.size() != expected.size()) return AssertionFailure() << "bones are missing";
  for (size_t i = 0; i < actual.size(); ++i) {
    const Transform& a = actual[i].local;
    const Transform& b = expected[i].local;
    const double degrees = DegreesBetween(a.rotation, b.rotation);
    const double metres = Length(a.position - b.position);
    const double scale = Length(a.scale - b.scale);
    const double own_scale = Length(actual[i].own_scale - expected[i].own_scale);
    const bool close =
        degrees < 2 * kClipDegrees && metres < 2e-3 && scale < 4e-3 && own_scale < 1e-3;
    if (!close) {
      return AssertionFailure() << "bone " << i << " is off by " << degrees << " degrees, "
                                << metres << " m, " << scale << " in scale, " << own_scale
                                << " in own scale";
    }
  }
  return AssertionSuccess();
}

AssertionResult SameMatrices(const std::vector<Affine>& actual,
                             const std::vector<Affine>& expected) {
  for (size_t i = 0; i < expected.size(); ++i) {
    const Affine& m = expected[i];
    const double size = 1 + Length(m.x) + Length(m.y) + Length(m.z) + Length(m.position);
    const double error =
        std::max(AxisError(actual.at(i), m), Length(actual.at(i).position - m.position));
    if (!(error < 1e-5 * size)) return AssertionFailure() << "bone " << i << " is off by " << error;
  }
  return AssertionSuccess();
}

}  // namespace posewire::test
