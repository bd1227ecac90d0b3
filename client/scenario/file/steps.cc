#include "client/scenario/file/steps.h"

#include <algorithm>
#include <cmath>

#include "core/base/messages.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr double kLongestDt = 60;

class StepReader {
 public:
  StepReader(const NameTable& graphs, ScenarioFile* file) : graphs_(graphs), file_(*file) {}

  void Read() {
    if (const absl::Status dt = CheckRange("dt", file_.message.dt(), 0, kLongestDt); !dt.ok()) {
      Fail("dt", ToError(dt).message());
    }
    for (int i = 0; i < file_.message.steps_size(); ++i) {
      scenario::v1::Step& step = *file_.message.mutable_steps(i);
      const std::string path = ItemPath("steps", i);
      ReadTiming(path, &step);
      for (int c = 0; c < step.commands_size(); ++c) {
        CheckCommand(step.commands(c), ItemPath(path + ".commands", c));
      }
      for (int q = 0; q < step.queries_size(); ++q) {
        CheckQuery(step.queries(q), ItemPath(path + ".queries", q));
      }
    }
  }

 private:
  void ReadTiming(const std::string& path, scenario::v1::Step* step) {
    const bool timed = file_.source->Has(path + ".dt") || file_.source->Has("dt");
    if (!step->has_dt()) step->set_dt(file_.message.dt());
    if (step->has_seconds()) ReadSeconds(path + ".seconds", step);
    if (!step->has_repeat()) step->set_repeat(1);
    if (step->repeat() == 0) Fail(path + ".repeat", "must be at least 1");
    if (step->repeat() > 1 && !timed) {
      Warn(path + ".repeat", "no time passes: neither this step nor the scenario has a dt");
    }
  }

  void ReadSeconds(const std::string& path, scenario::v1::Step* step) {
    if (step->has_repeat()) {
      Fail(path, "give seconds or repeat, not both");
    } else if (step->seconds() <= 0) {
      Fail(path, "must be above 0");
    } else if (step->dt() <= 0) {
      Fail(path, "needs a dt above 0, in this step or in the scenario");
    } else if (const double steps = std::round(step->seconds() / step->dt()); steps > UINT32_MAX) {
      Fail(path, "comes to more than " + std::to_string(UINT32_MAX) + " steps");
    } else {
      step->set_repeat(static_cast<uint32_t>(std::max(steps, 1.0)));
    }
  }

  // A server might know a graph that the scenario does not, and the run would then depend on it.
  void CheckCommand(const v1::Command& command, const std::string& path) {
    CheckCharacterIsGiven(path);
    const std::string& name =
        command.has_spawn() ? command.spawn().graph() : command.swap_graph().graph();
    if (name.empty() || graphs_.Find(name) || file_.errors.size() > text::kMostErrors) return;
    Fail(path + (command.has_spawn() ? ".spawn.graph" : ".swap_graph.graph"),
         UnknownName("graph", name, graphs_.names()));
  }

  void CheckQuery(const v1::Query& query, const std::string& path) {
    const auto* kind = v1::Query::descriptor()->FindFieldByNumber(query.kind_case());
    if (kind != nullptr && kind->message_type()->FindFieldByName("character") != nullptr) {
      CheckCharacterIsGiven(JoinPath(path, kind->name()));
    }
  }

  void CheckCharacterIsGiven(const std::string& path) {
    if (!file_.source->Has(path + ".character"))
      Warn(path, "it names no character, so it is for character 0");
  }

  void Fail(std::string_view path, std::string_view message) {
    text::AddError(file_.source->Locate(path, message), &file_.errors);
  }

  void Warn(std::string_view path, std::string_view message) {
    file_.warnings.push_back(file_.source->Locate(path, message));
    file_.warnings.back().warning = true;
  }

  const NameTable& graphs_;
  ScenarioFile& file_;
};

}  // namespace

void ReadSteps(const NameTable& graphs, ScenarioFile* file) { StepReader(graphs, file).Read(); }

}  // namespace posewire
