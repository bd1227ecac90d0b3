// Parameters, variables, and the other names that expressions use.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/compiler/expression/scope.h"
#include "core/compiler/graph/probe_linker.h"
#include "core/compiler/graph/problems.h"
#include "core/runtime/graph/compiled_graph.h"
#include "posewire/v1/graph.pb.h"

namespace posewire {

class Symbols final : public ExpressionScope {
 public:
  // Compiles the graph's parameters and variables.
  Symbols(const v1::Graph& message, ProbeLinker& probes, CompiledGraph& graph, Problems& problems);

  // `machine` is the node that state_time() and time_remaining() mean without an argument, or
  // kNone. Gives nothing after a fault.
  std::optional<Expression> Compile(const std::string& field, const v1::Value& value, int machine);

  // The same for a value that must be a number; 0 after a fault.
  Expression CompileNumber(const std::string& field, const v1::Value& value, int machine);

  // Whether the value is just the name of an angle.
  bool IsAngle(const v1::Value& value) const;

  absl::StatusOr<Symbol> FindValue(std::string_view name) override;
  std::span<const std::string> probe_names() const override { return ProbeLinker::Names(); }
  absl::StatusOr<uint32_t> BindProbe(std::string_view function,
                                     std::span<const std::string> arguments) override {
    return probes_.Add(site_, function, arguments);
  }

 private:
  bool Declare(const std::string& path, const std::string& name);
  void AddParameter(const std::string& path, const v1::Parameter& message);
  void AddVariable(const std::string& path, const v1::Variable& message);
  uint32_t AddFields(const std::string& name, ValueType type, bool is_number, FieldSpec spec,
                     const Vec3& initial);
  std::optional<Expression> Parse(const std::string& field, const std::string& text, int machine);

  ProbeLinker& probes_;
  CompiledGraph& graph_;
  Problems& problems_;
  NameTable names_;
  NameTable angles_;
  // By name. A variable has none until it is compiled or an earlier one reads it.
  std::vector<std::optional<Symbol>> symbols_;
  ProbeSite site_;  // Of the expression being parsed.
};

}  // namespace posewire
