#include "core/compiler/expression/parser.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "core/base/names.h"
#include "core/base/status.h"
#include "core/compiler/expression/fragment.h"
#include "core/compiler/expression/tokens.h"
#include "core/compiler/expression/vocabulary.h"

namespace posewire {
namespace {

// Recursive descent, with precedence climbing for the binary operators. `depth` counts the
// brackets, calls, branches and unary operators around the present place.
class Parser {
 public:
  Parser(std::string_view text, std::span<const ExpressionToken> tokens, ExpressionScope& scope)
      : text_(text), tokens_(tokens), scope_(scope) {}

  absl::StatusOr<Fragment> Whole() {
    POSEWIRE_ASSIGN_OR_RETURN(Fragment result, Conditional(0));
    if (Next().kind != Kind::kEnd) return Expected("an operator");
    if (result.stack_size() > kExpressionStackSize) {
      return Fail(tokens_[0], "too many values wait on inner brackets; move a part to a variable");
    }
    return result;
  }

 private:
  using Token = ExpressionToken;
  using Kind = Token::Kind;
  using Result = absl::StatusOr<Fragment>;

  Result Conditional(int depth) {
    POSEWIRE_ASSIGN_OR_RETURN(Fragment condition, Binary(1, depth));
    const Token& mark = Next();
    if (!Accept("?")) return condition;
    POSEWIRE_ASSIGN_OR_RETURN(Fragment yes, Conditional(depth + 1));
    if (!Accept(":")) return Expected(R"(the ":" of a "?")");
    POSEWIRE_ASSIGN_OR_RETURN(Fragment no, Conditional(depth + 1));
    return Apply(mark, Opcode::kSelect,
                 std::array{std::move(condition), std::move(yes), std::move(no)});
  }

  Result Binary(int least_precedence, int depth) {
    POSEWIRE_ASSIGN_OR_RETURN(Fragment left, Unary(depth));
    while (const BinaryOperator* op = FindInVocabulary(kBinaryOperators, Next().text)) {
      if (op->precedence < least_precedence) break;
      const Token& symbol = Take();
      POSEWIRE_ASSIGN_OR_RETURN(Fragment right, Binary(op->precedence + 1, depth));
      const std::array operands{std::move(left), std::move(right)};
      POSEWIRE_ASSIGN_OR_RETURN(left, Apply(symbol, op->code, operands));
    }
    return left;
  }

  Result Unary(int depth) {
    const Token& symbol = Next();
    if (depth > kDeepestExpression) {
      return Fail(symbol, "nested more than " + std::to_string(kDeepestExpression) +
                              " levels deep; move a part to a variable");
    }
    if (Accept("+")) return Unary(depth + 1);
    if (!Accept("-") && !Accept("!")) return Postfix(depth);
    POSEWIRE_ASSIGN_OR_RETURN(const Fragment operand, Unary(depth + 1));
    return Apply(symbol, symbol.text == "-" ? Opcode::kNegate : Opcode::kNot, {&operand, 1});
  }

  Result Postfix(int depth) {
    POSEWIRE_ASSIGN_OR_RETURN(Fragment value, Primary(depth));
    while (Accept(".")) {
      if (!value.is_vector()) return Fail(Next(), "only a vector has components");
      const std::string_view axis = Next().text;
      if (axis != "x" && axis != "y" && axis != "z") return Expected("x, y or z");
      value = Fragment::Component(value, Take().text[0] - 'x');
    }
    return value;
  }

  Result Primary(int depth) {
    const Token& token = Next();
    if (token.kind == Kind::kNumber) return Fragment::Number(Take().number);
    if (Accept("true")) return Fragment::Number(1);
    if (Accept("false")) return Fragment::Number(0);
    if (token.kind == Kind::kName) {
      Take();
      return Next().text == "(" ? Call(token, depth) : Name(token);
    }
    if (token.text == "[") return VectorLiteral(depth);
    if (!Accept("(")) return Expected("a value");
    POSEWIRE_ASSIGN_OR_RETURN(Fragment inner, Conditional(depth + 1));
    POSEWIRE_RETURN_IF_ERROR(Close(token, ")"));
    return inner;
  }

  Result Name(const Token& name) {
    const absl::StatusOr<Symbol> symbol = scope_.FindValue(name.text);
    if (symbol.ok()) return Fragment::Load(*symbol);
    POSEWIRE_RETURN_IF_ERROR(RefuseForeign(name));
    if (IsProbe(name) || FindInVocabulary(kBuiltInFunctions, name.text) != nullptr) {
      return Fail(name, Quoted(name.text) + " is a function, and needs brackets after it");
    }
    return Fail(name, ToError(symbol.status()).message());
  }

  Result VectorLiteral(int depth) {
    const Token& open = Next();
    POSEWIRE_ASSIGN_OR_RETURN(const std::vector<Fragment> components, List("]", depth));
    if (components.size() != 3 || std::ranges::any_of(components, &Fragment::is_vector)) {
      return Fail(open, "a vector is three numbers, as in [0, 1, 0]");
    }
    return Fragment::Vector(components);
  }

  Result Call(const Token& name, int depth) {
    if (IsProbe(name)) return ProbeCall(name);
    const BuiltInFunction* function = FindInVocabulary(kBuiltInFunctions, name.text);
    if (function == nullptr) return UnknownFunction(name);
    POSEWIRE_ASSIGN_OR_RETURN(const std::vector<Fragment> arguments, List(")", depth));

    const size_t wanted = OperandCount(function->code);
    const bool takes_more = function->code == Opcode::kMin || function->code == Opcode::kMax;
    if (arguments.size() < wanted || (arguments.size() > wanted && !takes_more)) {
      return Fail(name, Quoted(name.text) + " takes " + std::to_string(wanted) +
                            (takes_more ? " or more" : "") +
                            (wanted == 1 ? " argument" : " arguments") + ", but has " +
                            std::to_string(arguments.size()));
    }
    Result result = Apply(name, function->code, std::span(arguments).first(wanted));
    for (size_t i = wanted; i < arguments.size() && result.ok(); ++i) {
      result = Apply(name, function->code, std::array{*std::move(result), arguments[i]});
    }
    return result;
  }

  Result ProbeCall(const Token& name) {
    const Token& open = Take();
    std::vector<std::string> arguments;
    if (Next().text != ")") {
      do {
        if (Next().kind != Kind::kQuoted) return Expected("a name in quotes");
        const std::string_view quoted = Take().text;
        arguments.emplace_back(quoted.substr(1, quoted.size() - 2));
      } while (Accept(","));
    }
    POSEWIRE_RETURN_IF_ERROR(Close(open, ")"));
    const absl::StatusOr<uint32_t> index = scope_.BindProbe(name.text, arguments);
    if (!index.ok()) return Fail(name, ToError(index.status()).message());
    return Fragment::Probe(*index);
  }

  // The items between the bracket that comes next and `close`.
  absl::StatusOr<std::vector<Fragment>> List(std::string_view close, int depth) {
    const Token& open = Take();
    std::vector<Fragment> items;
    if (Accept(close)) return items;
    do {
      POSEWIRE_ASSIGN_OR_RETURN(items.emplace_back(), Conditional(depth + 1));
    } while (Accept(","));
    POSEWIRE_RETURN_IF_ERROR(Close(open, close));
    return items;
  }

  absl::Status Close(const Token& open, std::string_view close) {
    if (Accept(close)) return absl::OkStatus();
    if (Next().kind == Kind::kEnd) return Fail(open, Quoted(open.text) + " is never closed");
    return Expected("an operator or " + Quoted(close));
  }

  Result Apply(const Token& where, Opcode code, std::span<const Fragment> operands) const {
    if (auto result = Fragment::Apply(code, operands)) return *std::move(result);
    const bool has_vector = std::ranges::any_of(operands, &Fragment::is_vector);
    return Fail(where, Quoted(where.text) +
                           (has_vector && code != Opcode::kDot
                                ? " needs a number, not a vector; use length() or a component"
                                : " needs a vector, not a number"));
  }

  absl::Status UnknownFunction(const Token& name) const {
    POSEWIRE_RETURN_IF_ERROR(RefuseForeign(name));
    std::vector<std::string> known(scope_.probe_names().begin(), scope_.probe_names().end());
    for (const BuiltInFunction& function : kBuiltInFunctions) known.emplace_back(function.name);
    return Fail(name, UnknownName("function", name.text, known));
  }

  absl::Status RefuseForeign(const Token& token) const {
    const ForeignSpelling* foreign = FindInVocabulary(kForeignSpellings, token.text);
    if (foreign == nullptr) return absl::OkStatus();
    return Fail(token, "write " + Quoted(foreign->ours) + " in place of " + Quoted(token.text));
  }

  absl::Status Expected(const std::string& what) const {
    POSEWIRE_RETURN_IF_ERROR(RefuseForeign(Next()));
    const std::string found = Next().kind == Kind::kEnd ? "the end" : Quoted(Next().text);
    return Fail(Next(), "expected " + what + ", but found " + found);
  }

  absl::Status Fail(const Token& where, std::string_view cause) const {
    return ExpressionError(text_, where.text, cause);
  }

  bool IsProbe(const Token& name) const {
    return std::ranges::count(scope_.probe_names(), name.text) != 0;
  }

  const Token& Next() const { return tokens_[position_]; }
  const Token& Take() { return tokens_[position_++]; }

  bool Accept(std::string_view text) {
    if (Next().text != text) return false;
    ++position_;
    return true;
  }

  std::string_view text_;
  std::span<const Token> tokens_;
  ExpressionScope& scope_;
  size_t position_ = 0;
};

}  // namespace

absl::StatusOr<Expression> ParseExpression(std::string_view text, ExpressionScope& scope) {
  if (text.size() > kLongestExpression) {
    return InvalidField("", "the expression has " + std::to_string(text.size()) +
                                " characters, and the most is " +
                                std::to_string(kLongestExpression));
  }
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<ExpressionToken> tokens, TokenizeExpression(text));
  if (tokens.size() == 1) return InvalidField("", "the expression is empty");
  POSEWIRE_ASSIGN_OR_RETURN(const Fragment whole, Parser(text, tokens, scope).Whole());
  if (!whole.is_constant()) return Expression::FromProgram(whole.code(), whole.type());
  const Vec3 constant = Execute(whole.code(), nullptr, nullptr);
  return whole.is_vector() ? Expression::Constant(constant) : Expression::Constant(constant.x);
}

}  // namespace posewire
