// Small asset files made by the tests themselves, and ways to look at what they import as.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "client/import/import.h"
#include "tests/support_assets/gltf_builder.h"

namespace posewire {

inline constexpr float kHalfRoot = 0.70710678F;

// The text with the first `from` changed. Fails the test if there is none.
std::string Edited(std::string text, std::string_view from, std::string_view to);

std::string AsUtf16(std::string_view ascii, bool big_endian);

class ImportTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  std::filesystem::path Save(const std::string& name, const std::string& bytes) const;

  // These fail the test if the outcome is the other one.
  ImportedRig Import(const std::vector<std::filesystem::path>& files) const;
  ImportedRig Import(const std::string& name, const std::string& bytes) const;
  std::string Refusal(const std::vector<std::filesystem::path>& files) const;
  std::string Refusal(const std::string& name, const std::string& bytes) const;
  // Without a child process: quicker for hundreds of files, and a crash fails the test.
  absl::Status ReadHere(const std::string& name, const std::string& bytes) const;

  ImportOptions& options() { return options_; }

 private:
  std::filesystem::path folder_;
  ImportOptions options_;
};

std::vector<std::string> BoneNames(const v1::Rig& rig);
std::vector<std::string> ClipNames(const v1::Rig& rig);

// The bone in model space: at rest, or with each track of a clip at its last key up to `time`.
Affine RestOfBone(const v1::Rig& rig, const std::string& bone);
Affine PoseOfBone(const v1::Rig& rig, const std::string& bone, double time, int clip = 0);

// The same between keys, on lines and shortest arcs.
Affine PlayedBone(const v1::Rig& rig, const std::string& bone, double time);

// A vertex of the first mesh, skinned to PoseOfBone().
Vec3 PoseOfVertex(const ImportedRig& imported, size_t vertex, double time);

testing::Matcher<Vec3> IsAt(double x, double y, double z, double within = 1e-5);
testing::Matcher<const std::vector<std::string>&> Says(const std::string& words);
void PrintTo(const Vec3& v, std::ostream* out);

}  // namespace posewire
