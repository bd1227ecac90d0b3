// A .gltf or .glb file.

#include <nlohmann/json.hpp>

#include "client/import/gltf/container.h"
#include "tests/fuzz/assets/import.h"
#include "tests/fuzz/gltf/seeds.h"
#include "tests/fuzz/support/target.h"
#include "tests/fuzz/support/text_mutator.h"
#include "tests/support_assets/gltf_builder.h"

namespace posewire::fuzz {
namespace {

using Json = nlohmann::json;

// Every value inside `value`, by the name of the member that holds it.
using Places = std::map<std::string, std::vector<Json*>>;

void FindPlaces(Json& value, const std::string& name, Places& places) {
  places[name].push_back(&value);
  if (!value.is_structured()) return;
  for (const auto& member : value.items()) {
    FindPlaces(member.value(), value.is_array() ? name + "[]" : member.key(), places);
  }
}

class GltfTarget final : public Target {
 public:
  GltfTarget() {
    Files() = {{kSideFileName, SideFile()}, {"first.glb", GltfSeeds()[0]}};
    for (const std::string& seed : GltfSeeds()) {
      const std::string json = OpenGltf(seed)->json;
      text_.Learn(json);
      seeds_.push_back(Json::parse(json));
    }
    FindPlaces(seeds_, "", donors_);
  }

  std::vector<std::string> Seeds() override { return GltfSeeds(); }

  std::string Mutate(std::string input, Dice& dice) override {
    absl::StatusOr<GltfContainer> file = OpenGltf(input);
    if (!file.ok() || dice.Chance(0.05)) {
      dice.ChangeBytes(input);
      return input;
    }
    std::string binary(file->binary.value_or(""));
    Json root = Json::parse(file->json, nullptr, false);
    if (!binary.empty() && dice.Chance(0.25)) {
      dice.ChangeWord(binary);
    } else if (!root.is_object() || dice.Chance(0.15)) {
      text_.Mutate(file->json, dice);
    } else {
      ChangeSomeValue(root, dice);
      file->json = root.dump(-1, ' ', false, Json::error_handler_t::replace);
    }
    return file->binary ? GlbOf(file->json, binary) : file->json;
  }

  bool Run(const std::string& input) override {
    Files()["input.glb"] = input;
    if (!Import({"input.glb"}, {.meshes = true})) return false;
    if (input.size() % 8 == 0) Import({"first.glb", "input.glb"}, {});
    if (input.size() % 16 == 4) {
      Import({"input.glb", "first.glb"},
             {.metres_per_unit = 100, .up_axis = UpAxis::kZ, .meshes = true});
    }
    return true;
  }

  int quick_runs() const override { return 1000; }

 private:
  void ChangeSomeValue(Json& root, Dice& dice) const {
    Places places;
    FindPlaces(root, "[]", places);
    const auto [name, namesakes] = dice.Pick(places);
    Json& value = *dice.Pick(namesakes);
    const auto [donor_name, donors] = dice.Pick(donors_);
    if (dice.Chance(0.1)) {
      value = dice.Chance(0.5) ? Json() : *dice.Pick(donors);
    } else if (donors_.contains(name) && dice.Chance(0.3)) {
      value = *dice.Pick(donors_.at(name));
    } else if (value.is_object()) {
      value[donor_name] = *dice.Pick(donors);
    } else if (value.is_array() && !value.empty()) {
      value.push_back(Json(value[dice.Index(value.size())]));
    } else if (value.is_number_integer() && dice.Chance(0.6)) {
      value = dice.IntegerFor(value.get<int64_t>());
    } else if (value.is_number()) {
      value = dice.NumberFor(value.get<double>());
    } else if (value.is_string()) {
      text_.Mutate(value.get_ref<std::string&>(), dice);
    }
  }

  Json seeds_;
  Places donors_;
  TextMutator text_;
};

}  // namespace

std::unique_ptr<Target> MakeTarget() { return std::make_unique<GltfTarget>(); }

}  // namespace posewire::fuzz
