// The numbers behind a glTF file's accessors.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/common/asset_file.h"
#include "client/import/gltf/document.h"

namespace posewire {

// Loads and decodes a buffer only when an accessor in it is read, so that nothing can go wrong with
// data that nobody needs.
class GltfData {
 public:
  // Both must outlive this.
  GltfData(const GltfDocument& document, const AssetFile& file)
      : document_(&document), file_(&file), bytes_read_(file.bytes.size()) {}

  const gltf::Model& model() const { return document_->model; }
  const std::vector<GltfMaterial>& materials() const { return document_->materials; }

  // Every component of the accessor, which must have `width` of them an element. With `normalise`,
  // integers are fractions of their range even if the accessor does not say so.
  absl::StatusOr<std::vector<double>> Read(int accessor, int width, bool normalise = false);

  // The bytes of a buffer view that exists, decoded if they are compressed.
  absl::StatusOr<std::string_view> View(int index);

  // The file of the material's image, shared by all that use it. Null if it cannot be read.
  std::shared_ptr<const std::string> ImageOf(const GltfMaterial& material);

 private:
  // A run of elements in a buffer view.
  struct Run {
    int view = 0;
    size_t offset = 0;
    size_t count = 0;
    size_t width = 1;
    int component_type = 0;
  };

  // Counts them against what the file's size allows.
  absl::Status AllowNumbers(size_t count, const std::string& where);
  absl::StatusOr<std::string_view> Buffer(int index);
  absl::StatusOr<std::string_view> Slice(int buffer, size_t offset, size_t length,
                                         const std::string& where);
  absl::StatusOr<std::vector<double>> ReadRun(const Run& run, const std::string& where);
  absl::Status ApplySparse(const gltf::Accessor& accessor, size_t width, const std::string& where,
                           std::vector<double>& values);
  absl::Status CheckExtensions(const gltf::Json& extensions, const std::string& where) const;

  const GltfDocument* document_;
  const AssetFile* file_;
  std::map<int, std::string> buffers_;
  std::map<int, std::string> decoded_views_;
  std::map<std::pair<int, std::string>, std::shared_ptr<const std::string>> images_;
  size_t bytes_read_;
  size_t numbers_read_ = 0;
};

}  // namespace posewire
