// The text of an expression. What parses is finite, and gives the same bits once its names are
// replaced by their values, which the parser then folds.

#include <array>
#include <bit>
#include <cmath>

#include "core/base/status.h"
#include "core/compiler/expression/parser.h"
#include "core/compiler/expression/tokens.h"
#include "core/compiler/expression/vocabulary.h"
#include "tests/fuzz/support/promises.h"
#include "tests/fuzz/support/target.h"
#include "tests/fuzz/support/text_mutator.h"

namespace posewire::fuzz {
namespace {

struct NamedValue {
  std::string_view name;
  std::string_view literal;
  Symbol symbol;
};

constexpr std::array<double, 9> kValues = {0, 1, 0.3, 1e300, 1e-300, 65, 3, 4, 1e200};
constexpr auto kNamedValues = std::to_array<NamedValue>({
    {"zero", "0", {0}},
    {"one", "1", {1}},
    {"speed", "0.3", {2}},
    {"huge", "1e300", {3}},
    {"tiny", "1e-300", {4}},
    {"odd", "65", {5}},
    {"aim", "[3, 4, 1e200]", {6, ValueType::kVector}},
});

std::string WithValuesForNames(const std::string& text) {
  const std::vector<ExpressionToken> tokens = TokenizeExpression(text).value();
  std::string written;
  for (const ExpressionToken& token : tokens) {
    const NamedValue* named = FindInVocabulary(kNamedValues, token.text);
    written.append(named != nullptr ? named->literal : token.text) += ' ';
  }
  return written;
}

std::array<uint64_t, 3> BitsOf(const Vec3& v) {
  return {std::bit_cast<uint64_t>(v.x), std::bit_cast<uint64_t>(v.y), std::bit_cast<uint64_t>(v.z)};
}

class ExpressionTarget final : public Target, public ExpressionScope, public Probes {
 public:
  ExpressionTarget() {
    for (const std::string& seed : Seeds()) mutator_.Learn(seed);
    for (const ForeignSpelling& habit : kForeignSpellings) mutator_.Learn(std::string(habit.name));
  }

  std::vector<std::string> Seeds() override {
    std::vector<std::string> seeds = {
        "speed * 1.4", "playing('hit', \"end\") && !(one < .5e1) ? aim * -2 : [zero, odd, huge]",
        "+normalize(aim - [1, tiny, true]).y / max(false, one, speed, playing())"};
    for (const BinaryOperator& op : kBinaryOperators) {
      seeds.push_back("(speed " + std::string(op.name) + " odd) - huge");
    }
    for (const BuiltInFunction& function : kBuiltInFunctions) {
      const std::string operand = function.code <= Opcode::kNormalize ? "aim" : "speed";
      std::string call = std::string(function.name) + "(" + operand;
      for (int i = 1; i < OperandCount(function.code); ++i) call += ", aim";
      seeds.push_back(call + ")");
    }
    return seeds;
  }

  std::string Mutate(std::string input, Dice& dice) override {
    mutator_.Mutate(input, dice);
    return input;
  }

  bool Run(const std::string& input) override {
    const absl::StatusOr<Expression> expression = ParseExpression(input, *this);
    if (!Accepted(expression.status())) return false;
    const Vec3 result = expression->EvaluateVector(kValues.data(), *this);
    Require(std::isfinite(result.x) && std::isfinite(result.y) && std::isfinite(result.z),
            "a result is finite");
    if (expression->type() == ValueType::kNumber) {
      const double number = expression->Evaluate(kValues.data(), *this);
      Require(BitsOf(result) == BitsOf({number, number, number}), "a number is three of itself");
    }
    // The values may take it past the limits on length and depth.
    if (const auto folded = ParseExpression(WithValuesForNames(input), *this); folded.ok()) {
      Require(BitsOf(folded->EvaluateVector(kValues.data(), *this)) == BitsOf(result),
              "folding constants changes no bit");
    }
    return true;
  }

  int quick_runs() const override { return 20'000; }

  absl::StatusOr<Symbol> FindValue(std::string_view name) override {
    if (const NamedValue* named = FindInVocabulary(kNamedValues, name)) return named->symbol;
    return InvalidField("", UnknownName("parameter", name, probe_names_));
  }

  std::span<const std::string> probe_names() const override { return probe_names_; }

  absl::StatusOr<uint32_t> BindProbe(std::string_view /*function*/,
                                     std::span<const std::string> arguments) override {
    if (arguments.size() > 2) return InvalidField("", "takes at most two names");
    return static_cast<uint32_t>(arguments.size());
  }

  double Probe(uint32_t index) const override { return index; }

 private:
  std::vector<std::string> probe_names_ = {"playing"};
  TextMutator mutator_;
};

}  // namespace

std::unique_ptr<Target> MakeTarget() { return std::make_unique<ExpressionTarget>(); }

}  // namespace posewire::fuzz
