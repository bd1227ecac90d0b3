#include "client/viewer/clip_graph.h"

#include "client/hitboxes/fit.h"
#include "core/base/names.h"

namespace posewire::viewer {

v1::Graph ClipGraph(const ImportedRig& imported) {
  v1::Graph graph;
  for (v1::Hitbox& hitbox : FitHitboxes(imported.rig, imported.meshes).hitboxes) {
    *graph.add_hitboxes() = std::move(hitbox);
  }
  if (imported.rig.clips().empty()) {
    graph.set_output("rest_pose");
    v1::Node& rest = *graph.add_nodes();
    rest.set_id(graph.output());
    rest.mutable_clip()->set_name("rest_pose");
    return graph;
  }

  v1::Parameter& choice = *graph.add_parameters();
  choice.set_name("clip");
  choice.set_int_(0);
  v1::Node selector;
  v1::SelectNode& select = *selector.mutable_select();
  select.mutable_by()->set_expression(choice.name());
  select.set_duration(0.15);
  select.set_restart(true);
  NameTable ids;
  for (const v1::Clip& clip : imported.rig.clips()) {
    v1::Node& node = *graph.add_nodes();
    node.set_id(clip.name());
    node.mutable_clip()->set_name(clip.name());
    select.add_inputs(node.id());
    ids.Add(node.id());
  }
  std::string id = "clips";
  while (ids.Find(id)) id += '_';
  selector.set_id(id);
  graph.set_output(id);
  *graph.add_nodes() = std::move(selector);
  return graph;
}

}  // namespace posewire::viewer
