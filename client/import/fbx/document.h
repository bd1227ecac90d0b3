// An FBX file's objects, with their properties and the connections between them.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "client/import/fbx/records.h"
#include "core/runtime/math/vec3.h"

namespace posewire {

struct FbxObject {
  // A connection, as one of its ends sees the other.
  struct Link {
    const FbxObject* object = nullptr;
    // Of the object that the connection leads into. Empty if it leads into the object as a whole.
    std::string_view property;
  };

  // Such as "Model" or "AnimationCurve".
  std::string_view kind() const { return record->name; }
  // Such as "LimbNode" or "Cluster".
  std::string_view subclass() const { return record->Text(1); }

  // A property of its own, or else of its kind's template. Null if neither has it.
  const FbxRecord* Find(std::string_view property) const;
  double Number(std::string_view property, double otherwise) const;
  Vec3 Vector(std::string_view property, const Vec3& otherwise) const;

  // The objects of that kind that are connected into it as a whole, in the file's order.
  std::vector<const FbxObject*> Members(std::string_view member_kind) const;

  const FbxRecord* record = nullptr;
  std::string name;
  // Of a property that is stated twice, the last.
  std::map<std::string_view, const FbxRecord*> properties;
  const FbxObject* defaults = nullptr;
  // What is connected into it, and what it is connected into.
  std::vector<Link> sources;
  std::vector<Link> targets;
  // Its properties that take their values from other properties.
  std::map<std::string_view, Link> drivers;
};

class FbxDocument {
 public:
  // Refers to the records.
  explicit FbxDocument(const FbxRecord& root);
  FbxDocument(const FbxDocument&) = delete;
  FbxDocument& operator=(const FbxDocument&) = delete;

  const FbxRecord& root() const { return root_; }
  const std::deque<FbxObject>& objects() const { return objects_; }
  // The parent of the topmost nodes. Its properties are the file's global settings.
  const FbxObject& scene() const { return scene_; }

  double ticks_per_second() const { return ticks_per_second_; }
  double FrameSeconds() const;

 private:
  const FbxRecord& root_;
  double ticks_per_second_;
  FbxObject scene_;
  std::map<std::string_view, FbxObject> templates_;
  std::deque<FbxObject> objects_;
};

}  // namespace posewire
