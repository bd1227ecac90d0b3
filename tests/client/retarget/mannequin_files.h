// Writes rigs as asset files, and looks at what they import as.
#pragma once

#include <filesystem>
#include <string>

#include "client/import/import.h"
#include "gmock/gmock.h"
#include "tests/client/retarget/mannequin.h"
#include "tests/support/near.h"
#include "tests/support/test_rig.h"

namespace posewire::test {

// `more` is further top-level members, each with a leading comma.
std::string GltfText(const v1::Rig& rig, const std::string& more = "");
// The mannequin must have plain axes, a T-pose and no root.
std::string BvhText(const v1::Rig& rig);

// A bone, by its name or role, at a time of the rig's last clip.
Transform InModel(const v1::Rig& rig, const std::string& bone, double seconds);

class MannequinTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  std::filesystem::path Save(const std::string& name, const std::string& bytes) const;
  // From the files body.gltf and clips.gltf.
  absl::StatusOr<ImportedRig> Fit(const v1::Rig& body, const v1::Rig& clips) const;

  ImportOptions& options() { return options_; }

 private:
  std::filesystem::path folder_;
  ImportOptions options_;
};

}  // namespace posewire::test
