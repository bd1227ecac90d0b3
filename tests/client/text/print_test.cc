#include "client/text/print.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "client/text/parse.h"
#include "client/text/scalars.h"
#include "posewire/v1/graph.pb.h"
#include "posewire/v1/session.pb.h"

namespace posewire::text {
namespace {

template <typename Message>
std::string JsonOf(std::string_view text) {
  return JsonText(ToJson(Parse<Message>(text).value()));
}

TEST(ToJson, KeepsTheZerosThatReadersNeed) {
  EXPECT_EQ(JsonOf<v1::QueryResult>("raycast: {}"), R"({"raycast":{"hits":[]}})");
  EXPECT_EQ(JsonOf<v1::Hit>("{hitbox: head, point: [0, 1.6, 0]}"),
            R"({"character":0,"hitbox":"head","bone":"","tags":[],"point":[0,1.6,0],)"
            R"("distance":0,"windows":[]})");
  EXPECT_EQ(JsonOf<v1::Event>("{character: 18446744073709551615, kind: begin, name: a, node: b}"),
            R"({"character":18446744073709551615,"kind":"begin","name":"a","node":"b",)"
            R"("montage":"","weight":0,"fraction":0})");
}

TEST(ToJson, WritesBonesAndCurvesByName) {
  EXPECT_EQ(JsonOf<v1::Pose>(
                R"(bones: [&asked_twice {name: "a\"\t", rotation: [0, 0, 0, 1]}, *asked_twice])"),
            R"({"bones":{"a\"\t":{"rotation":[0,0,0,1]}}})");
  EXPECT_EQ(JsonOf<v1::CurveValues>("values: {name: blink, value: 0.5}"),
            R"({"values":{"blink":0.5}})");
}

TEST(ToJson, NeverWritesWhatJsonForbids) {
  EXPECT_EQ(JsonText({JsonNumber(NAN), -HUGE_VAL, "caf\xE9"}), "[null,null,\"caf\uFFFD\"]");
}

TEST(ToJson, FloatsReadBackExactly) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int i = 0; i < 20'000; ++i) {
    const auto number = std::bit_cast<float>(static_cast<uint32_t>(random()));
    if (std::isfinite(number)) {
      ASSERT_EQ(ParseFloat(JsonText(JsonNumber(number))).value(), number);
    }
  }
}

TEST(ToYaml, ReadsBackAsTheSameMessage) {
  const std::string yaml = R"(parameters:
  - {name: "on", float: 0}
  - {name: jump, trigger: {}}
hitboxes:
  - {name: "null", bone: "mixamorig:Head", sphere: {center: [0, 0.1, 0], radius: 0.12}}
nodes:
  - {id: "1", clip: {name: walk, loop: false, rate: "2"}}
  - id: machine
    state_machine:
      states: [{name: a, nodes: [{id: ik, two_bone_ik: {target: [1, 2, 3], space: world}}]}]
      transitions: [{from: ["*"], to: a, when: "!ready"}, {when: true}]
output: machine
)";
  EXPECT_EQ(ToYaml(Parse<v1::Graph>(yaml).value()), yaml);
  EXPECT_EQ(ToYaml(Parse<v1::Command>("set: {a: 0, b: false}").value()), "set: {a: 0, b: false}\n");
  EXPECT_EQ(ToYaml(v1::Graph()), "{}\n");
}

}  // namespace
}  // namespace posewire::text
