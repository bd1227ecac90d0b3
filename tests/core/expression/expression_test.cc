#include "core/compiler/expression/parser.h"

#include <array>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "core/base/names.h"
#include "core/base/status.h"
#include "gmock/gmock.h"
#include "tests/support/near.h"
#include "tests/support/random.h"

namespace posewire::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// The numbers `zero`, `one`, `two` and `huge`, the vector `v`, and the probe `playing`, whose
// answer is ten times its count of arguments.
class ExpressionTest : public testing::Test, public ExpressionScope, public Probes {
 public:
  absl::StatusOr<Symbol> FindValue(std::string_view name) override {
    const std::vector<std::string> names = {"zero", "one", "two", "huge", "v"};
    for (uint32_t i = 0; i < names.size(); ++i) {
      if (names[i] == name) return Symbol{i, name == "v" ? ValueType::kVector : ValueType::kNumber};
    }
    return InvalidField("", UnknownName("parameter", name, names));
  }

  std::span<const std::string> probe_names() const override { return probe_names_; }

  absl::StatusOr<uint32_t> BindProbe(std::string_view /*function*/,
                                     std::span<const std::string> arguments) override {
    bound_.assign(arguments.begin(), arguments.end());
    if (!bound_.empty() && bound_[0] == "nothing") return InvalidField("", "no such montage");
    return static_cast<uint32_t>(arguments.size());
  }

  double Probe(uint32_t index) const override { return 10.0 * index; }

 protected:
  Expression Parsed(const std::string& text) {
    const auto expression = ParseExpression(text, *this);
    EXPECT_TRUE(expression.ok()) << expression.status();
    return expression.value_or(Expression());
  }

  double Number(const std::string& text) {
    const Expression expression = Parsed(text);
    EXPECT_EQ(expression.type(), ValueType::kNumber) << text;
    return expression.Evaluate(values_.data(), *this);
  }

  Vec3 Vector(const std::string& text) {
    const Expression expression = Parsed(text);
    EXPECT_EQ(expression.type(), ValueType::kVector) << text;
    return expression.EvaluateVector(values_.data(), *this);
  }

  std::string Refusal(const std::string& text) {
    const absl::Status status = ParseExpression(text, *this).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << text;
    return std::string(status.message());
  }

  const std::vector<std::string>& bound() const { return bound_; }
  const double* values() const { return values_.data(); }

 private:
  std::array<double, 7> values_{0, 1, 2, std::numeric_limits<double>::infinity(), 3, 4, 12};
  std::vector<std::string> probe_names_{"playing"};
  std::vector<std::string> bound_;
};

std::string Repeated(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

TEST_F(ExpressionTest, ReadsEveryFormOfNumber) {
  EXPECT_EQ(Number("12"), 12);
  EXPECT_EQ(Number(".5"), 0.5);
  EXPECT_EQ(Number("2."), 2);
  EXPECT_EQ(Number("1e-3"), 0.001);
  EXPECT_EQ(Number("1.5E+2"), 150);
  EXPECT_EQ(Number(" true\n+\tfalse "), 1);
  EXPECT_EQ(Number("1/2"), 0.5);
}

TEST_F(ExpressionTest, HasThePrecedenceAndGroupingOfC) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"one + two * 3", 7},
      {"(one + two) * 3", 9},
      {"8 - two - one", 5},
      {"8 / two / two", 2},
      {"7 % 4 * two", 6},
      {"-7.5 % two", -1.5},
      {"-two + 3", 1},
      {"!zero + one", 2},
      {"!!two", 1},
      {"- -two", 2},
      {"+two", 2},
      {"one + one < 3", 1},
      {"3 > two > one", 0},
      {"zero == one > two", 1},
      {"two == two && two", 1},
      {"one || one && zero", 1},
      {"two <= two", 1},
      {"one >= two", 0},
      {"one != two", 1},
      {"zero || one ? 5 : 6", 5},
      {"one ? 5 : zero ? 6 : 7", 5},
      {"one ? zero ? 5 : 6 : 7", 6},
      {"one ? 5 : 6 + 1", 5},
      {"-v.y * two", -8},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(Number(text), expected) << text;
}

TEST_F(ExpressionTest, FunctionsAreExactWhereTheyCanBe) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"min(3, two)", 2},
      {"min(3, two, -1, 5)", -1},
      {"max(one, 7, two)", 7},
      {"abs(-two)", 2},
      {"clamp(5, zero, two)", 2},
      {"clamp(-5, one, two)", 1},
      {"floor(-1.5)", -2},
      {"ceil(-1.5)", -1},
      {"round(2.5)", 3},
      {"round(-2.5)", -3},
      {"sign(-two)", -1},
      {"sign(zero)", 0},
      {"sqrt(9)", 3},
      {"pow(3, two)", 9},
      {"pow(-two, 3)", -8},
      {"pow(two, -2)", .25},
      {"pow(zero, zero)", 1},
      {"pow(9, .5)", 3},
      {"pow(zero, 1.5)", 0},
      {"pow(-one, 101)", -1},
      {"lerp(two, 6, .25)", 3},
      {"exp(zero)", 1},
      {"log(one)", 0},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(Number(text), expected) << text;
}

TEST_F(ExpressionTest, TranscendentalFunctionsAgreeWithTheLibrary) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"sin(two)", std::sin(2)},         {"cos(two)", std::cos(2)},
      {"tan(two)", std::tan(2)},         {"asin(-.3)", std::asin(-.3)},
      {"acos(-.3)", std::acos(-.3)},     {"acos(-one)", kPi},
      {"atan(two)", std::atan(2)},       {"atan2(one, -two)", std::atan2(1, -2)},
      {"exp(two)", std::exp(2)},         {"log(7)", std::log(7)},
      {"pow(7, 1.3)", std::pow(7, 1.3)}, {"pow(1.01, 100)", std::pow(1.01, 100)},
      {"radians(90)", kPi / 2},          {"degrees(atan(one))", 45},
  };
  for (const auto& [text, expected] : cases) EXPECT_NEAR(Number(text), expected, 1e-12) << text;
}

TEST_F(ExpressionTest, OnlyTheResultIsZeroedWhenNotFinite) {
  for (const char* text : {"1/0", "one/zero + 5", "zero/zero", "sqrt(-one)", "log(zero)", "huge",
                           "asin(two)", "one % zero", "pow(-two, .3)", "sign(zero/zero)"}) {
    EXPECT_EQ(Number(text), 0) << text;
  }
  EXPECT_EQ(Number("1/0 > 5"), 1);
  EXPECT_EQ(Number("min(one/zero, 5)"), 5);
  EXPECT_EQ(Number("zero ? one/zero : 3"), 3);
  EXPECT_EQ(Vector("v / [1, zero, 2]"), (Vec3{3, 0, 6}));
  EXPECT_EQ(Expression::Constant(NAN).Evaluate(nullptr, *this), 0);
  EXPECT_FALSE(std::signbit(Number("-zero")));
}

TEST_F(ExpressionTest, NanSpreadsThroughMinAndMaxInEitherOrder) {
  for (const char* text :
       {"min(0/0, 5)", "min(5, 0/0)", "max(0/0, 5)", "max(5, 0/0)", "clamp(0/0, 1, 2)"}) {
    EXPECT_EQ(Number(text), 0) << text;
  }
}

TEST_F(ExpressionTest, WorksOnVectors) {
  EXPECT_EQ(Vector("v"), (Vec3{3, 4, 12}));
  EXPECT_EQ(Vector("[one, two + 1, v.z]"), (Vec3{1, 3, 12}));
  EXPECT_EQ(Vector("v * two - [1, 1, 0]"), (Vec3{5, 7, 24}));
  EXPECT_EQ(Vector("12 / v + one"), (Vec3{5, 4, 2}));
  EXPECT_EQ(Vector("-v * v"), (Vec3{-9, -16, -144}));
  EXPECT_EQ(Vector("zero ? v : two"), (Vec3{2, 2, 2}));
  EXPECT_EQ(Vector("clamp(v, 3.5, [9, 9, 10])"), (Vec3{3.5, 4, 10}));
  EXPECT_EQ(Vector("lerp(v, [1, 0, 0], .5)"), (Vec3{2, 2, 6}));
  EXPECT_THAT(Vector("normalize(v)"), IsNear(Vec3{3, 4, 12} / 13, 1e-15));
  EXPECT_EQ(Vector("normalize(v * zero)"), Vec3{});
  EXPECT_EQ(Number("one + length(v)"), 14);
  EXPECT_EQ(Number("one + dot(v, [1, two, 0])"), 12);
  EXPECT_EQ(Number("(v + one).x + [5, 6, 7].z"), 11);
}

TEST_F(ExpressionTest, ANumberStandsForAllThreeComponents) {
  EXPECT_EQ(Parsed("two").EvaluateVector(values(), *this), (Vec3{2, 2, 2}));
  EXPECT_EQ(Parsed("1 + 2").EvaluateVector(values(), *this), (Vec3{3, 3, 3}));
  EXPECT_EQ(Expression::Constant(4).EvaluateVector(values(), *this), (Vec3{4, 4, 4}));
}

TEST_F(ExpressionTest, ConstantsFold) {
  EXPECT_TRUE(Parsed("max(1, 2) * length([3, 4, 0])").is_constant());
  EXPECT_EQ(Vector("[1, 2, 3] * 2"), (Vec3{2, 4, 6}));
  EXPECT_FALSE(Parsed("1 + one").is_constant());
  EXPECT_FALSE(Parsed("playing()").is_constant());
}

TEST_F(ExpressionTest, ProbesTakeQuotedNames) {
  EXPECT_EQ(Number("playing() + 1"), 1);
  EXPECT_EQ(Number(R"x(playing('upper body', "it's )"))x"), 20);
  EXPECT_THAT(bound(), ElementsAre("upper body", "it's )"));
}

TEST_F(ExpressionTest, ARefusalNamesTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {" ", "is empty"},
      {"one = 1", R"(write "==" in place of "=")"},
      {"one & two", R"(write "&&")"},
      {"(one | two)", R"(write "||")"},
      {"one and two", R"(write "&&" in place of "and")"},
      {"not one", R"(write "!")"},
      {"two ** 3", "pow(a, b)"},
      {"tow", R"(did you mean "two"?)"},
      {"clmap(1, 2, 3)", R"(no function "clmap"; did you mean "clamp"?)"},
      {"plaiyng()", R"(did you mean "playing"?)"},
      {"playing", "needs brackets"},
      {"playing(hit)", "a name in quotes"},
      {"playing('hit)", "quote is never closed"},
      {"playing('nothing')", "no such montage"},
      {"(one + two", R"("(" is never closed)"},
      {"[1, 2, 3", R"("[" is never closed)"},
      {"one)", "expected an operator, but found \")\""},
      {"one +", "expected a value, but found the end"},
      {"one ? 2", R"(the ":")"},
      {"min(1)", "takes 2 or more arguments, but has 1"},
      {"abs(1, 2)", "takes 1 argument, but has 2"},
      {"1.5f", R"("1.5f" is not a number)"},
      {"1e999", "out of range"},
      {"[1, 2]", "three numbers"},
      {"[v, 1, 2]", "three numbers"},
      {"v.w", "x, y or z"},
      {"one.x", "only a vector"},
      {"v > 1", "needs a number"},
      {"!v", "needs a number"},
      {"v ? 1 : 2", "needs a number"},
      {"length(one)", "needs a vector"},
      {"dot(v, 1)", "needs a vector"},
      {"one × two", R"(found "×")"},
  };
  for (const auto& [text, cause] : cases) EXPECT_THAT(Refusal(text), HasSubstr(cause));
  EXPECT_THAT(Refusal("one + tow"), HasSubstr(R"(at character 7 of "one + tow")"));
}

TEST_F(ExpressionTest, LimitsAreExact) {
  EXPECT_EQ(Number(Repeated("one+(", 64) + "one" + Repeated(")", 64)), 65);
  EXPECT_THAT(Refusal(Repeated("(", 65) + "1" + Repeated(")", 65)), HasSubstr("64 levels"));
  EXPECT_THAT(Refusal(Repeated("-", 4000) + "1"), HasSubstr("64 levels"));
  EXPECT_THAT(Refusal(Repeated("1?1:", 1000) + "1"), HasSubstr("64 levels"));
  EXPECT_EQ(Number(Repeated("one+", 1023) + "one "), 1024);
  EXPECT_THAT(Refusal(Repeated("one+", 1024) + "1"), HasSubstr("the most is 4096"));
  EXPECT_THAT(Refusal(Repeated("v+v*lerp(v,v,", 60) + "v" + Repeated(")", 60)),
              HasSubstr("too many values"));
}

TEST_F(ExpressionTest, AnyStringOfTokensIsRefusedOrGivesAFiniteResult) {
  const std::vector<std::string> tokens = {
      "one", "v", "zero", "1", "(",  ")", "[",    "]",       ",",        "+",   "-", "/",
      "?",   ":", "!",    "<", ".x", "'", "min(", "length(", "playing(", "'a'", "é", " "};
  Random random(1);
  int accepted = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    std::string text;
    for (int i = random.Int(1, 6); i > 0; --i) text += random.Pick(tokens);
    const auto expression = ParseExpression(text, *this);
    if (!expression.ok()) continue;
    ++accepted;
    EXPECT_TRUE(std::isfinite(Length(expression->EvaluateVector(values(), *this)))) << text;
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace posewire::test
